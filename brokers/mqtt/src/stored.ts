import { type infer as Infer, safeParse, type ZodMiniType } from "zod/mini";
import { lastLevel, topics } from "./topics.ts";

/** An entry as a mailbox or the log keeps it. A mailbox keeps a long body in a topic of its own. */
export interface Stored {
  readonly id: string;
  readonly stamp: number;
  readonly body: string | undefined;
}

export function encodeEntry(stamp: number, body?: string): string {
  return body === undefined ? `${stamp}` : `${stamp}\n${body}`;
}

/** Undefined for a foreign client's garbage. */
export function decodeEntry(topic: string, payload: string): Stored | undefined {
  const id = lastLevel(topic);
  const head = /^(\d{15,16})(\n|$)/.exec(payload);
  if (!head || !/^[a-z0-9-]{1,64}$/.test(id)) return undefined;
  return { id, stamp: Number(head[1]), body: head[2] ? payload.slice(head[0].length) : undefined };
}

/** Undefined for a foreign client's garbage. */
export function decodeJson<Schema extends ZodMiniType>(schema: Schema, payload = ""): Infer<Schema> | undefined {
  try {
    return safeParse(schema, JSON.parse(payload)).data;
  } catch {
    return undefined;
  }
}

/** Undefined for anything that does not belong in this mailbox. */
export function decodeLetter(mailbox: string, topic: string, payload: string): Stored | undefined {
  const letter = decodeEntry(topic, payload);
  return letter && topic === topics.letter(mailbox, letter.id) ? letter : undefined;
}
