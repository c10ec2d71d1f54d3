import type { Party } from "../../src/protocol.ts";
import { labelOf } from "../format.ts";
import { kept } from "./kept.ts";
import { clear, isPending, report } from "./outcomes.ts";
import { call, causeOf, newId } from "./server.ts";

/** What is being written in one place. It has its own recipient, so nothing that changes around it can redirect it. */
export interface Draft {
  readonly text: string;
  readonly to?: Party;
  readonly replyTo?: string;
  /** How the message begins that the person chose to reply to. */
  readonly quoted?: string;
  /** The person chose its recipient from the list. */
  readonly isPicked?: boolean;
  /** The id under which it has been sent, with no word yet that it was stored. */
  readonly sentAs?: string;
}

export type Addressing = Pick<Draft, "to" | "replyTo">;

/** Both by place. */
const drafts = kept<Record<string, Draft>>("drafts", {});
export const lastSent = kept<Record<string, Addressing>>("last-sent", {});

const patienceMs = 15_000;

export const draftAt = (place: string): Draft => drafts.value[place] ?? { text: "" };

function put(place: string, draft: Draft): void {
  drafts.value = { ...drafts.value, [place]: draft };
}

/** A draft that is changed is another message. One that is on its way stays as it is. */
export function edit(place: string, change: Partial<Draft>): void {
  if (isPending(place)) return;
  const draft = { ...draftAt(place), ...change, sentAs: undefined };
  put(place, draft.text || draft.quoted || draft.isPicked ? draft : { text: "" });
}

/** Whoever comes back to a place where nothing is written writes to its own recipient. */
export function dropIfEmpty(place: string): void {
  if (draftAt(place).text.trim() === "") put(place, { text: "" });
}

export async function send(place: string): Promise<void> {
  const draft = draftAt(place);
  const { text, to, replyTo, sentAs } = draft;
  if (isPending(place) || text.trim() === "") return;
  const about = { subject: place, draft: place };
  if (!to) return report({ ...about, state: "note", text: "Choose whom to write to." });
  const id = sentAs ?? newId();
  put(place, { ...draft, sentAs: id });
  report({ ...about, state: "pending", text: `Sending to ${labelOf(to)}…` });
  try {
    const { caveat } = await call("send", { to, text, replyTo, id, again: sentAs !== undefined }, patienceMs);
    stored(id);
    if (caveat) report({ subject: id, state: "note", text: caveat });
  } catch (error) {
    if (draftAt(place).sentAs !== id) return;
    report({ ...about, state: "failed", text: `Sending to ${labelOf(to)} failed. ${causeOf(error)}` });
  }
}

/** Ends the draft that was sent under this id. The message may be seen before its sending is confirmed, or instead. */
export function stored(id: string): void {
  const [place, draft] = Object.entries(drafts.value).find(([, { sentAs }]) => sentAs === id) ?? [];
  if (!place || !draft) return;
  lastSent.value = { ...lastSent.value, [place]: { to: draft.to, replyTo: draft.replyTo } };
  put(place, { text: "" });
  clear(place);
}
