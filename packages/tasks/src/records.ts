import { type Attachment, attachmentSchema, type Origin, type Sender } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import type { TaskState } from "./task.ts";
import { type Step, stepSchema, type Way, type Whereabouts, waySchema, whereaboutsSchema } from "./way.ts";

export interface Party extends Sender {
  readonly origin?: Origin;
}

/** What the loop limit goes by. */
export interface Cause {
  readonly hops: number;
  readonly chain?: string;
  readonly job?: boolean;
}

/** Whom a task is for. With neither, it is for anyone but its author. */
export interface Audience {
  readonly agent?: string;
  readonly role?: string;
  readonly author: string;
}

/** A failed or cancelled `task`, and the one in `after` through which it holds this one up. */
export interface Obstacle {
  readonly via: string;
  readonly task: string;
  readonly state: TaskState;
  readonly author: string;
}

/** By repository and id. Only a board's journal writes it. */
export interface StoredTask {
  readonly id: string;
  /** That of the board when this was last written. */
  readonly revision: number;
  readonly number: number;
  /** Tells a repeat of the call that added it from another, and holds its attachments. */
  readonly token: string;
  readonly title: string;
  readonly details?: string;
  readonly attachments?: readonly Attachment[];
  readonly author: Party;
  /** Its lead may change the task. */
  readonly team?: string;
  /** Its author leads a team, and is not woken for what goes well. */
  readonly isLeads?: boolean;
  /** As it is shown. */
  readonly to?: string;
  readonly audience: Audience;
  readonly after: readonly string[];
  /** Those of `after` that are not done. */
  readonly waitingFor: readonly string[];
  readonly obstacles: readonly Obstacle[];
  readonly dependents: readonly string[];
  readonly state: TaskState;
  readonly holder?: Party;
  readonly result?: string;
  readonly resultAttachments?: readonly Attachment[];
  readonly cancelledBy?: string;
  readonly attempts: number;
  /** How many of those ended with a usage limit or the like, and do not count. */
  readonly spared?: number;
  readonly mostAttempts: number;
  readonly graceMs: number;
  readonly note?: string;
  /** The id of the turn after which its holder was reminded of it. */
  readonly reminded?: string;
  /** Why its holder has stopped working on it. */
  readonly stalled?: string;
  /** What its holder has added since it took this. */
  readonly subtasks?: readonly string[];
  /** Present if its holder works in a steward's folder. */
  readonly way?: Way;
  readonly landed?: boolean;
  /** Where its work is, and where that of the attempt before is. */
  readonly where?: Whereabouts;
  readonly earlier?: Whereabouts;
  /** The thread of its mail, and the id of the message that first hands it over. A retry starts another. */
  readonly thread: string;
  readonly cause: Cause;
  readonly createdAt: number;
  readonly since: number;
  /** When it fails if it is unfinished, and is removed otherwise. */
  readonly expiresAt: number;
  /** Its neighbours in its queue, while it is open. */
  readonly previous?: string;
  readonly next?: string;
}

/** The open tasks for one audience, as a list that is linked through their records. */
export interface Queue {
  readonly audience: Audience;
  readonly first: string;
  readonly last: string;
}

/** One attempt at a task. */
export interface Hold {
  readonly task: string;
  readonly agent: string;
  /** The id of the message that handed it over, which differs for each attempt. */
  readonly handover: string;
  readonly audience: Audience;
  readonly since: number;
  /** Absent if being offline says nothing about this holder. */
  readonly graceMs?: number;
  /** As in its task's way. */
  readonly queue?: string;
  readonly step?: Step;
  /** That of the board when its task's way last changed. */
  readonly revision?: number;
  /** Its task has had to wait for the person, and its agent may hold another. */
  readonly isAside?: boolean;
}

export interface Mail extends Cause {
  readonly id: string;
  /** Absent for the bridge's own. */
  readonly from?: Party;
  readonly to: Party;
  readonly content: string;
  readonly wake: boolean;
  readonly gather?: boolean;
  readonly thread?: string;
  readonly replyTo?: string;
  readonly expectsReply?: boolean;
  readonly attachments?: readonly Attachment[];
  readonly part: Part;
}

/** What mail about a task says to programs. With `handover`, it asks its recipient to work on the task. */
export interface Part {
  readonly id: string;
  readonly repository: string;
  readonly state: TaskState;
  readonly handover?: string;
  /** The handover that no longer holds. */
  readonly withdraws?: string;
  readonly since?: number;
  /** It asks its recipient for a verdict. `request` is the message's id, and `checkout` a folder to read. */
  readonly review?: { readonly request: string; readonly checkout: string };
}

/** What a change has yet to do outside the board's own record. Anyone can do it, and doing it twice does no harm. */
export interface Journal {
  /** In `set`, null removes a field. Without `set`, the task is removed. */
  readonly writes: readonly { readonly id: string; readonly set?: Readonly<Record<string, unknown>> }[];
  readonly mail: readonly Mail[];
  /** The tasks that have begun or ceased to need the person. */
  readonly flags: readonly string[];
  /** Who should look at the board again. */
  readonly nudges: readonly Audience[];
}

/** By repository. A change takes effect with the one write of this record, whose size does not follow the tasks'. */
export interface Board {
  readonly repository: string;
  readonly revision: number;
  /** How many tasks there have been, there are, and are unfinished. */
  readonly added: number;
  readonly stored: number;
  readonly unfinished: number;
  readonly queues: readonly Queue[];
  readonly holds: readonly Hold[];
  /** The tasks whose dependents, from this index on, have yet to learn of a change. */
  readonly news: readonly { readonly id: string; readonly from: number }[];
  /** The agents whose mailboxes were full, and for which mail is kept. */
  readonly owed?: readonly string[];
  /** No task expires before this. */
  readonly sweepAt: number;
  readonly journal?: Journal;
}

const text = z.string().check(z.minLength(1));
const maybeText = z.optional(z.string());
const flag = z.optional(z.boolean());
const ids = z.array(text);
const files = z.optional(z.array(attachmentSchema));
const state = z.enum(["open", "blocked", "working", "done", "failed", "cancelled"]);
const origin = z.object({ kind: z.enum(["member", "outside"]), name: text });
const party = z.object({ id: text, name: text, host: text, project: text, origin: z.optional(origin) });
const cause = z.object({ hops: z.int(), chain: maybeText, job: flag });
const audience = z.object({ agent: maybeText, role: maybeText, author: text });

export const audienceSchema: z.ZodMiniType<Audience> = audience;

export const partSchema: z.ZodMiniType<Part> = z.object({
  id: text,
  repository: text,
  state,
  handover: maybeText,
  withdraws: maybeText,
  since: z.optional(z.number()),
  review: z.optional(z.object({ request: text, checkout: text })),
});

export const taskSchema: z.ZodMiniType<StoredTask> = z.object({
  id: text,
  revision: z.int(),
  number: z.int(),
  token: text,
  title: text,
  details: maybeText,
  attachments: files,
  author: party,
  team: maybeText,
  isLeads: flag,
  to: maybeText,
  audience,
  after: ids,
  waitingFor: ids,
  obstacles: z.array(z.object({ via: text, task: text, state, author: text })),
  dependents: ids,
  state,
  holder: z.optional(party),
  result: maybeText,
  resultAttachments: files,
  cancelledBy: maybeText,
  attempts: z.int(),
  spared: z.optional(z.int()),
  mostAttempts: z.number(),
  graceMs: z.number(),
  note: maybeText,
  reminded: maybeText,
  stalled: maybeText,
  subtasks: z.optional(ids),
  way: z.optional(waySchema),
  landed: flag,
  where: z.optional(whereaboutsSchema),
  earlier: z.optional(whereaboutsSchema),
  thread: text,
  cause,
  createdAt: z.number(),
  since: z.number(),
  expiresAt: z.number(),
  previous: maybeText,
  next: maybeText,
});

export const mailSchema: z.ZodMiniType<Mail> = z.extend(cause, {
  id: text,
  from: z.optional(party),
  to: party,
  content: text,
  wake: z.boolean(),
  gather: flag,
  thread: maybeText,
  replyTo: maybeText,
  expectsReply: flag,
  attachments: files,
  part: partSchema,
});

export const boardSchema: z.ZodMiniType<Board> = z.object({
  repository: text,
  revision: z.int(),
  added: z.int(),
  stored: z.int(),
  unfinished: z.int(),
  queues: z.array(z.object({ audience, first: text, last: text })),
  holds: z.array(
    z.object({
      task: text,
      agent: text,
      handover: text,
      audience,
      since: z.number(),
      graceMs: z.optional(z.number()),
      queue: maybeText,
      step: z.optional(stepSchema),
      revision: z.optional(z.int()),
      isAside: flag,
    }),
  ),
  news: z.array(z.object({ id: text, from: z.int() })),
  owed: z.optional(ids),
  sweepAt: z.number(),
  journal: z.optional(
    z.object({
      writes: z.array(z.object({ id: text, set: z.optional(z.record(z.string(), z.unknown())) })),
      mail: z.array(mailSchema),
      flags: ids,
      nudges: z.array(audience),
    }),
  ),
});

export const dayMs: number = 24 * 60 * 60 * 1000;
export const unfinishedKeptMs: number = 30 * dayMs;
export const finishedKeptMs: number = 7 * dayMs;

export function isFinished({ state }: Pick<StoredTask, "state">): boolean {
  return state === "done" || state === "failed" || state === "cancelled";
}

/** A task as one write of the journal leaves it. The write is skipped if the record is already as new. */
export function written(
  task: StoredTask | undefined,
  set: object | undefined,
  revision: number,
): StoredTask | undefined {
  if (task && task.revision >= revision) return task;
  const fields = Object.entries({ ...task, ...set, revision }).filter(([, value]) => value !== null);
  return set && taskSchema.safeParse(Object.fromEntries(fields)).data;
}
