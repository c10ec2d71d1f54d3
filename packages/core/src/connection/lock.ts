import { setTimeout as sleep } from "node:timers/promises";
import type { Broker, Key } from "../broker.ts";

const patienceMs = 20_000;

/** Runs `work` while this connection holds `lock`, which ends with it. Throws `busy` if others keep the lock. */
export async function withLock<T>(broker: Broker, lock: Key, busy: Error, work: () => Promise<T>): Promise<T> {
  for (const deadline = performance.now() + patienceMs; !(await takeLock(broker, lock)); ) {
    if (performance.now() > deadline) throw busy;
    await sleep(5 + Math.random() * 25);
  }
  try {
    return await work();
  } finally {
    await broker.claims.release(lock);
  }
}

/** For its holder: false if the broker has since given the lock to another. */
export function takeLock(broker: Broker, lock: Key): Promise<boolean> {
  return broker.claims.claim(lock, "locked");
}
