import * as z from "zod/mini";
import type { Key } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { dayMs } from "../limits.ts";
import { Table } from "../protocol/table.ts";

/** A stretch of time in which an agent could not work. The report adds these up. */
export interface Delay {
  readonly kind: "restart" | "limit" | "dialog";
  readonly agent: { readonly id: string; readonly name: string };
  readonly since: number;
  /** Absent while it lasts, and for ever if the agent was killed meanwhile. */
  readonly until?: number;
  readonly cause?: string;
}

/** As long as a finished task. */
const keptMs = 7 * dayMs;

export const delays: Table<Delay & { readonly expiresAt: number }> = new Table(
  "delay",
  z.object({
    kind: z.enum(["restart", "limit", "dialog"]),
    agent: z.object({ id: z.string().check(z.minLength(1)), name: z.string() }),
    since: z.number(),
    until: z.optional(z.number()),
    cause: z.optional(z.string()),
    expiresAt: z.number(),
  }),
);

export function keyOf({ agent, kind, since }: Delay): Key {
  return [agent.id, kind, `${since}`];
}

/** Noting the same agent, kind and start again replaces the note, which is how a delay gets its end. */
export function noteDelay(link: Link, { kind, agent: { id, name }, since, until, cause }: Delay): Promise<void> {
  const delay = { kind, agent: { id, name }, since, until, cause };
  return link.call((broker) => delays.put(broker, keyOf(delay), { ...delay, expiresAt: link.clock.latest + keptMs }));
}

/** Oldest first. */
export async function readDelays(link: Link): Promise<Delay[]> {
  const stored = await link.call((broker) => delays.list(broker));
  return stored.map(({ expiresAt, ...delay }) => delay).sort((a, b) => a.since - b.since);
}
