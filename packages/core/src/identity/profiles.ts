import * as z from "zod/mini";
import { origin } from "../protocol/envelope.ts";
import type { Origin } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";
import { type Failure, failureSchema } from "./failure.ts";

/**
 * What an agent was started for. One that is to `work` is woken for any task. One that is to `lead` a team, or only to
 * `read`, is woken for the tasks of its name or role.
 */
export type Duty = (typeof duties)[number];
export const duties = ["work", "lead", "read"] as const;

/** A running agent saves its profile at least this often. */
export const heartbeatMs: number = 10 * 60 * 1000;

/** What lasts of an agent while it is away. Only the holder of the id writes it. */
export interface Profile {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
  /** Its project was asked for by name, and is not just that of its folder. */
  readonly choseProject?: boolean;
  readonly rooms: readonly string[];
  readonly cwd: string;
  /** A key that all worktrees and clones of one repository share. A stored profile may lack it. */
  readonly repository?: string;
  /** Absent outside git, and for a detached `HEAD`. */
  readonly branch?: string;
  readonly role?: string;
  readonly duty?: Duty;
  /** The name of the team that it belongs to. */
  readonly team?: string;
  /** It is a worker, which runs only while the supervisor does. */
  readonly supervised?: boolean;
  /** Its spawner has made its mailbox, and it has yet to join. */
  readonly starting?: boolean;
  /** The features that it can read. A stored profile may lack it. */
  readonly understands?: readonly string[];
  /** Why its last turn failed. It stands until a turn succeeds, or until it has been waited out. */
  readonly failure?: Failure;
  /** Exact to ten minutes for an agent that was killed. */
  readonly seenAt: number;
  /** It had not left when it saved this. If it is offline, it was killed or cut off. */
  readonly running?: boolean;
  /** Its own `limits.unreadDays`: how long it may be away. A stored profile may lack it. */
  readonly unreadDays?: number;
  /** It is retired when it leaves, and is never suggested for a mistyped name. */
  readonly temporary?: boolean;
  /** Of a command that found its id in use: that id, whose mailbox gets its direct mail once it has ended. */
  readonly heir?: string;
  /** Present for a stand-in, which only its name or id addresses. */
  readonly origin?: Origin;
  /** It is joining many rooms, and may have seats that `rooms` does not list yet. */
  readonly joining?: boolean;
}

/** Who last took a name. It outlasts the claim, so that mail reaches an offline or renamed agent. */
export interface NameHolder {
  readonly name: string;
  readonly id: string;
}

/** With all that a sender needs to know of an offline member. A stored one may have only the room and the id. */
export interface Seat extends Partial<Pick<Profile, "name" | "understands">> {
  readonly room: string;
  readonly id: string;
}

const text = z.string().check(z.minLength(1));

/** By id. */
export const profiles: Table<Profile> = new Table(
  "agent",
  z.object({
    id: text,
    name: text,
    host: text,
    project: text,
    choseProject: z.optional(z.boolean()),
    rooms: z.array(text),
    cwd: z.string(),
    repository: z.optional(text),
    branch: z.optional(text),
    role: z.optional(z.string()),
    duty: z.optional(z.enum(duties)),
    team: z.optional(z.string()),
    supervised: z.optional(z.boolean()),
    starting: z.optional(z.boolean()),
    understands: z.optional(z.array(z.string())),
    failure: z.optional(failureSchema),
    seenAt: z.number(),
    running: z.optional(z.boolean()),
    unreadDays: z.optional(z.number()),
    temporary: z.optional(z.boolean()),
    heir: z.optional(text),
    origin: z.optional(origin),
    joining: z.optional(z.boolean()),
  }),
);

/** By name. */
export const nameHolders: Table<NameHolder> = new Table("name", z.object({ name: text, id: text }));

/** By folded project, room and id. */
export const members: Table<Seat> = new Table(
  "member",
  z.object({
    room: text,
    id: text,
    name: z.optional(text),
    understands: z.optional(z.array(z.string())),
    // Stored seats with this field are in a namesake's project, and must get none of its mail.
    visitor: z.optional(z.never()),
  }),
);
