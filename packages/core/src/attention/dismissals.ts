import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { dayMs } from "../limits.ts";
import { Table } from "../protocol/table.ts";

/** Longer than unread mail is kept by default. A need that outlasts this is told once more. */
export const rememberedMs: number = 8 * dayMs;

/** That a person wants to hear no more of one need. */
export interface Dismissal {
  readonly person: string;
  readonly need: string;
  readonly expiresAt: number;
}

/** By person and need. */
export const dismissals: Table<Dismissal> = new Table(
  "dismissed",
  z.object({ person: z.string().check(z.minLength(1)), need: z.string().check(z.minLength(1)), expiresAt: z.number() }),
);

export function dismiss(broker: Broker, link: Link, person: string, need: string): Promise<void> {
  return dismissals.put(broker, [person, need], { person, need, expiresAt: link.clock.latest + rememberedMs });
}
