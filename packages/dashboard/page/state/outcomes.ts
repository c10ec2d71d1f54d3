import { signal } from "@preact/signals";
import type { Calls } from "../../src/protocol.ts";
import { call, causeOf } from "./server.ts";

/** How something that the person did went. It belongs to the page, and so outlasts the view in which it began. */
export interface Outcome {
  /** What it is the outcome of. A newer one for the same subject replaces it. */
  readonly subject: string;
  readonly state: "pending" | "note" | "failed";
  readonly text: string;
  /** Where the draft is that it concerns. */
  readonly draft?: string;
}

export const outcomes = signal<readonly Outcome[]>([]);
/** How many of the person's actions have ended, well or not. */
export const actions = signal(0);

/** A failure stays until it is dismissed or tried again. A note goes with the next outcome. */
export function report(outcome: Outcome): void {
  const kept = outcomes.value.filter(({ subject, state }) => subject !== outcome.subject && state !== "note");
  outcomes.value = [...kept, outcome];
}

export function clear(subject: string): void {
  outcomes.value = outcomes.value.filter((outcome) => outcome.subject !== subject);
}

export const outcomeOf = (subject: string): Outcome | undefined =>
  outcomes.value.find((outcome) => outcome.subject === subject);

export const isPending = (subject: string): boolean => outcomeOf(subject)?.state === "pending";

/** `what` is the action as its button names it. Resolves with whether it was done. */
export async function act<Name extends keyof Calls>(
  what: string,
  name: Name,
  input: Calls[Name]["input"],
  note?: string,
): Promise<boolean> {
  if (isPending(what)) return false;
  report({ subject: what, state: "pending", text: `${what}…` });
  try {
    const output = await call(name, input);
    const text = ("caveat" in output && output.caveat) || note;
    if (text) report({ subject: what, state: "note", text });
    else clear(what);
    return true;
  } catch (error) {
    report({ subject: what, state: "failed", text: `${what}: ${causeOf(error)}` });
    return false;
  } finally {
    actions.value++;
  }
}
