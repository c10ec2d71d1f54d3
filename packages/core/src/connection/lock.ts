import { setTimeout as sleep } from "node:timers/promises";
import type { Broker, Key } from "../broker.ts";

const defaultPatienceMs = 20_000;
const longestPauseMs = 100;

/** Runs `work` while this connection holds `lock`, which ends with it. Throws `busy` if others keep the lock. */
export async function withLock<T>(
  broker: Broker,
  lock: Key,
  busy: Error,
  work: () => Promise<T>,
  { patienceMs = defaultPatienceMs, fencing }: { readonly patienceMs?: number; readonly fencing?: boolean } = {},
): Promise<T> {
  // Only pauses count, so a process that was suspended does not give up as it wakes.
  for (let waitedMs = 0; !(await takeLock(broker, lock, fencing)); ) {
    if (waitedMs > patienceMs) throw busy;
    const pauseMs = Math.min(2 + waitedMs / 2, longestPauseMs) * (0.5 + Math.random());
    await sleep(pauseMs);
    waitedMs += pauseMs;
  }
  try {
    return await work();
  } finally {
    // This fails only with the connection, which frees the claim too.
    await Promise.allSettled([broker.claims.release(lock)]);
  }
}

/** For its holder: false if the broker has since given the lock to another. */
export function takeLock(broker: Broker, lock: Key, fencing?: boolean): Promise<boolean> {
  return broker.claims.claim(lock, "locked", { fencing });
}
