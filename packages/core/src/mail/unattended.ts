import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import { profiles } from "../identity/profiles.ts";
import type { Header } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";

/** What the sweep found in a mailbox, so that it need not download the same mail again. */
export interface Contents {
  readonly openedAt: number;
  readonly count: number;
  /** When the first of it expires. */
  readonly dueAt: number;
  /** Whether any was written to this agent alone, by someone other than the bridge. */
  readonly hasDirect: boolean;
  /** Its agent's `seenAt` at the time. One that has been back since may have as much mail, but other mail. */
  readonly seenAt?: number;
}

/** A mailbox that nobody is reading. No broker can list mailboxes, so one with no profile is found only by this. */
export interface Unattended {
  readonly id: string;
  readonly contents?: Contents;
}

/** By the mailbox's name. */
export const unattended: Table<Unattended> = new Table(
  "mailbox",
  z.object({
    id: z.string().check(z.minLength(1)),
    contents: z.optional(
      z.object({
        openedAt: z.number(),
        count: z.number(),
        dueAt: z.number(),
        hasDirect: z.boolean(),
        seenAt: z.optional(z.number()),
      }),
    ),
  }),
);

/** Call it after storing mail for an id that was not looked up: it may be retired, or may never have joined. */
export async function noteIfOwnerless(broker: Broker, id: string): Promise<void> {
  if (!(await profiles.look(broker, [id]))) await unattended.put(broker, [id], { id });
}

/** Call it after storing direct mail for an offline agent. Its mailbox is not opened while the note denies any. */
export async function noteDirectMail(broker: Broker, id: string): Promise<void> {
  const contents = (await unattended.find(broker, [id]))?.contents;
  if (contents?.hasDirect === false)
    await unattended.put(broker, [id], { id, contents: { ...contents, hasDirect: true } });
}

export function nothingYet(openedAt: number, seenAt: number | undefined): Contents {
  return { openedAt, count: 0, dueAt: Number.MAX_SAFE_INTEGER, hasDirect: false, seenAt };
}

export function including(contents: Contents, { kind, to, expiresAt }: Header): Contents {
  return {
    ...contents,
    count: contents.count + 1,
    dueAt: Math.min(contents.dueAt, expiresAt),
    hasDirect: contents.hasDirect || (to.type === "agent" && kind !== "notice"),
  };
}
