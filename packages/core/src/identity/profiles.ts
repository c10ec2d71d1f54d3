import * as z from "zod/mini";
import { Table } from "../protocol/table.ts";

/** What lasts of an agent while it is away. Only the holder of the id writes it. */
export interface Profile {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
  readonly rooms: readonly string[];
  readonly cwd: string;
  readonly role?: string;
  /** The features that it can read. Absent for an agent from before there were any, which shows only plain text. */
  readonly understands?: readonly string[];
  /** Exact to ten minutes for an agent that was killed. */
  readonly seenAt: number;
}

/** Who last took a name. It outlasts the claim, so that mail reaches an offline or renamed agent. */
export interface NameHolder {
  readonly name: string;
  readonly id: string;
}

export interface Seat {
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
    rooms: z.array(text),
    cwd: z.string(),
    role: z.optional(z.string()),
    understands: z.optional(z.array(z.string())),
    seenAt: z.number(),
  }),
);

/** By name. */
export const nameHolders: Table<NameHolder> = new Table("name", z.object({ name: text, id: text }));

/** By folded project, room and id. */
export const members: Table<Seat> = new Table("member", z.object({ room: text, id: text }));
