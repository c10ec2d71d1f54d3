import pLimit from "p-limit";
import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { heartbeatMs } from "../identity/profiles.ts";
import { dayMs, type Limits } from "../limits.ts";
import { Table } from "../protocol/table.ts";
import { choresForAbsent } from "./absent.ts";
import { type Chore, expiringTables } from "./expiring.ts";

const sweeps = new Table("swept", z.object({ at: z.number() }));
/** The time by which the last whole sweep judged. A slow clock writes an old one, and so puts nobody else off. */
const finished = ["finished"];
const lock = ["sweeping"];

/** Few, so that the agent's own mail never queues behind them. */
const choresAtOnce = 4;
/** How long a client that is closing goes on with its sweep. */
const partingMs = 500;

/** How often an agent shows that it is there and looks for mail to expire. */
export function upkeepMs(limits: Limits): number {
  return Math.max(100, Math.min(heartbeatMs, (limits.unreadDays * dayMs) / 4));
}

/**
 * Removes what has run out: mail, agents and records. No server runs our code, so clients take turns at it. A sweep
 * that is cut short keeps what it did, and the next client to connect goes on from there.
 */
export async function sweep(broker: Broker, link: Link, closing: AbortSignal): Promise<void> {
  const now = link.clock.earliest;
  const last = await sweeps.look(broker, finished);
  if (last === "newer" || (last && Math.abs(now - last.at) < 0.9 * upkeepMs(link.limits))) return;
  if (!(await broker.claims.claim(lock, "held"))) return;
  try {
    const searches = [
      choresForAbsent(broker, link, now, 6 * upkeepMs(link.limits)),
      ...expiringTables.map((find) => find(broker, now)),
      [...link.chores].map((chore) => () => chore(now)),
    ];
    const lists = await Promise.allSettled(searches);
    const chores = lists.flatMap((list) =>
      list.status === "fulfilled" ? list.value : () => Promise.reject(list.reason),
    );
    const { skipped, failures } = await runAll(chores, closing);
    if (!skipped) await sweeps.put(broker, finished, { at: now });
    if (failures.length > 0) throw failures[0];
  } finally {
    await broker.claims.release(lock);
  }
}

async function runAll(
  chores: readonly Chore[],
  closing: AbortSignal,
): Promise<{ skipped: boolean; failures: unknown[] }> {
  const failures: unknown[] = [];
  let stopAt = Infinity;
  let skipped = false;
  await pLimit(choresAtOnce).map(chores, async (chore) => {
    if (closing.aborted) stopAt = Math.min(stopAt, performance.now() + partingMs);
    skipped ||= performance.now() > stopAt;
    if (!skipped) await chore().catch((error: unknown) => failures.push(error));
  });
  return { skipped, failures };
}
