// A killed agent cannot say when it went, and a broker does not keep the time at which a claim ended. So whoever first
// finds the agent gone notes the time for all.
import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import { dayMs } from "../limits.ts";
import { Table } from "../protocol/table.ts";
import { heartbeatMs, type Profile } from "./profiles.ts";

export interface Departure {
  readonly id: string;
  /** Its profile's at the time. An agent that has been back since has another. */
  readonly seenAt: number;
  readonly at: number;
  /** By then, minutes no longer matter. */
  readonly expiresAt: number;
}

/** By id. */
export const departures: Table<Departure> = new Table(
  "departure",
  z.object({ id: z.string().check(z.minLength(1)), seenAt: z.number(), at: z.number(), expiresAt: z.number() }),
);

/** When each of these offline agents went, by its id. One that left by itself is absent: its `seenAt` says when. */
export async function departureTimes(broker: Broker, offline: readonly Profile[]): Promise<Map<string, number>> {
  const killed = offline.filter(({ running, seenAt }) => running && Date.now() - seenAt < dayMs);
  const noted = new Map((killed.length > 0 ? await departures.list(broker) : []).map((each) => [each.id, each]));
  const unnoted = killed.filter(({ id, seenAt }) => noted.get(id)?.seenAt !== seenAt);
  const now = (unnoted.length > 0 && (await broker.time?.())) || Date.now();
  // The roster is still of use when the broker has no room for these.
  await Promise.allSettled(
    unnoted.map(({ id, seenAt }) => {
      const departure = { id, seenAt, at: Math.min(now, seenAt + heartbeatMs), expiresAt: seenAt + 2 * dayMs };
      noted.set(id, departure);
      return departures.put(broker, [id], departure);
    }),
  );
  return new Map(killed.map(({ id, seenAt }) => [id, noted.get(id)?.at ?? seenAt]));
}
