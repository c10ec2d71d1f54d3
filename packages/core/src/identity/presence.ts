import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import { Format } from "../protocol/codec.ts";
import { idPattern } from "../protocol/ids.ts";
import type { Cause } from "../protocol/message.ts";

/** `waiting` is for its human, at a dialog. */
export type Status = "idle" | "busy" | "waiting";

/**
 * The note on an agent's claims to its id and its name. It lives and dies with the connection, so nothing stored can
 * say "online" about a dead agent, and a change of status is sent to nobody.
 */
export interface Presence {
  readonly id: string;
  readonly name: string;
  /** Differs each time a process takes the id. */
  readonly run: string;
  /** These two are as in its profile, so that a sender need not read that too. */
  readonly host?: string;
  readonly understands?: readonly string[];
  readonly status: Status;
  /** When it came into that status. */
  readonly since?: number;
  /** When a long turn last showed that it is at work, exact to a minute. */
  readonly activeAt?: number;
  /** Its host says how each turn ended. */
  readonly reportsTurns?: boolean;
  /** Its host can be made to stop a turn. */
  readonly interruptible?: boolean;
  /** What came of the latest interrupts. */
  readonly interrupts?: readonly InterruptOutcome[];
  /** The ids of its open dialogs, oldest first. */
  readonly dialogs?: readonly string[];
  /** What came of the latest answers to them. */
  readonly answers?: readonly AnswerOutcome[];
  /** What its present turn writes on the mail that it sends. Absent straight after a prompt. */
  readonly cause?: Cause;
  /** Why mail would not wake it now. Absent if it would. */
  readonly obstacle?: string;
  readonly hopLimit: number;
  /** How many messages the loop limit holds back. */
  readonly held: number;
  readonly asking: readonly Wait[];
  /** It leaves some answers unread until those of the others that it asked have come. */
  readonly gathers?: boolean;
}

export interface InterruptOutcome {
  readonly id: string;
  readonly wasRunning: boolean;
  readonly problem?: string;
}

export interface AnswerOutcome {
  readonly id: string;
  /** The dialog was over by then. */
  readonly late?: boolean;
  readonly problem?: string;
  /** The model has not been given the reason of a refusal. */
  readonly reasonAsMail?: boolean;
}

export interface Wait {
  readonly agent: string;
  readonly question: string;
}

const format = new Format<Presence>(
  1,
  z.object({
    id: z.string().check(z.minLength(1)),
    name: z.string(),
    run: z.string(),
    understands: z.optional(z.array(z.string())),
    status: z.enum(["idle", "busy", "waiting"]),
    host: z.optional(z.string()),
    since: z.optional(z.number()),
    activeAt: z.optional(z.number()),
    reportsTurns: z.optional(z.boolean()),
    interruptible: z.optional(z.boolean()),
    interrupts: z.optional(
      z.array(z.object({ id: z.string(), wasRunning: z.boolean(), problem: z.optional(z.string()) })),
    ),
    dialogs: z.optional(z.array(z.string().check(z.regex(idPattern)))),
    answers: z.optional(
      z.array(
        z.object({
          id: z.string(),
          late: z.optional(z.boolean()),
          problem: z.optional(z.string()),
          reasonAsMail: z.optional(z.boolean()),
        }),
      ),
    ),
    cause: z.optional(
      z.object({
        hops: z.int().check(z.gte(1)),
        chain: z.optional(z.string().check(z.regex(idPattern))),
        job: z.optional(z.boolean()),
      }),
    ),
    obstacle: z.optional(z.string()),
    hopLimit: z.number(),
    held: z.number(),
    gathers: z.optional(z.boolean()),
    asking: z.array(z.object({ agent: z.string(), question: z.string() })),
  }),
);

/**
 * A sender may go on using a presence for this long. So an agent that takes a name, or leaves, waits this long before
 * it says that it has: no send that starts after that is misdirected or told that it is online.
 */
export const presenceLeaseMs = 20;

/** The `run` of a stand-in that passes requests on. They end when the far side says so, whatever becomes of it. */
export const elsewhere = "elsewhere";

export function encodePresence(presence: Presence): string {
  return format.encode(presence);
}

export const idKey = (id: string): Key => ["id", id];
export const nameKey = (name: string): Key => ["name", name];

export async function presences(broker: Broker, keys: readonly Key[]): Promise<(Presence | undefined)[]> {
  return (await broker.claims.notes(keys)).map((note) => (note ? format.decode(note).value : undefined));
}

export async function presenceOf(broker: Broker, key: Key): Promise<Presence | undefined> {
  return (await presences(broker, [key]))[0];
}
