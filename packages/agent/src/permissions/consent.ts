import type { DialogAnswer, DialogRequest, Dialogs } from "@bridge-harness/kit";
import type { Ask } from "../events.ts";
import type { Gate } from "./gate.ts";
import type { Need } from "./needs.ts";

export interface Request {
  readonly title: string;
  readonly detail: string;
  readonly needs: readonly Need[];
  /** As it is shown outside the terminal. */
  readonly shown: DialogRequest;
}

/** Resolves with the person's answer to a call. */
export type Consent = (request: Request, signal: AbortSignal) => Promise<DialogAnswer>;

/** Asks, and offers to stop asking: for edits by changing the mode, and otherwise with rules that `keep` stores. */
export function consentThrough(ask: Ask, gate: Gate, keep: (rules: string[]) => Promise<void>): Consent {
  return async ({ title, detail, needs }, signal) => {
    const rules = [...new Set(needs.map(ruleFor))];
    const onlyEdits = needs.length > 0 && needs.every(({ effect }) => effect === "edit");
    const keepable = rules.length > 0 && rules.every((rule) => rule !== undefined);
    const always = onlyEdits
      ? "Yes, and accept edits from now on"
      : keepable && `Yes, and always allow ${rules.join(", ")} in this project`;
    const options = ["Yes", ...(always ? [always] : []), "No"];
    const answer = options[await ask({ title, detail, options }, signal)];
    if (answer === always && onlyEdits) gate.access = "accept-edits";
    else if (answer === always && keepable) await keep(rules);
    return { decision: answer === "No" ? "deny" : "allow" };
  };
}

/** Puts the request before the person outside the terminal too. The first answer wins, and closes the other dialog. */
export function alsoOutside(here: Consent, dialogs: () => Dialogs | undefined): Consent {
  return (request, signal) => {
    const over = new AbortController();
    const open = AbortSignal.any([signal, over.signal]);
    const inTerminal = here(request, open);
    const outside = dialogs()?.ask(request.shown, open);
    return Promise.race([inTerminal, outside?.then((answer) => answer ?? inTerminal) ?? inTerminal]).finally(() =>
      over.abort(),
    );
  };
}

/** A rule that allows this need and no other, if one can be written. */
function ruleFor({ tool, subject }: Need): string | undefined {
  if (tool === "WebFetch") return `WebFetch(domain:${subject})`;
  if (tool === "Bash")
    return subject && subject.length <= 200 && !/[*\n]/.test(subject) ? `Bash(${subject})` : undefined;
  return subject === undefined ? tool : undefined;
}
