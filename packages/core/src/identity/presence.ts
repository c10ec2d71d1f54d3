import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import { compiledOnUse, decode } from "../protocol/codec.ts";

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
  readonly status: Status;
  /** Why mail would not wake it now. Absent if it would. */
  readonly obstacle?: string;
  readonly hopLimit: number;
  /** How many messages the loop limit holds back. */
  readonly held: number;
  readonly asking: readonly Wait[];
}

export interface Wait {
  readonly agent: string;
  readonly question: string;
}

const presence: z.ZodMiniType<Presence> = compiledOnUse(() =>
  z.object({
    id: z.string().check(z.minLength(1)),
    name: z.string(),
    run: z.string(),
    status: z.enum(["idle", "busy", "waiting"]),
    obstacle: z.optional(z.string()),
    hopLimit: z.number(),
    held: z.number(),
    asking: z.array(z.object({ agent: z.string(), question: z.string() })),
  }),
);

/**
 * A sender may go on using a presence for this long. So an agent that takes a name, or leaves, waits this long before
 * it says that it has: no send that starts after that is misdirected or told that it is online.
 */
export const presenceLeaseMs = 20;

export const idKey = (id: string): Key => ["id", id];
export const nameKey = (name: string): Key => ["name", name];

export async function presences(broker: Broker, keys: readonly Key[]): Promise<(Presence | undefined)[]> {
  return (await broker.claims.notes(keys)).map((note) => {
    const value = note && decode(presence, note);
    return typeof value === "object" ? value : undefined;
  });
}

export async function presenceOf(broker: Broker, key: Key): Promise<Presence | undefined> {
  return (await presences(broker, [key]))[0];
}
