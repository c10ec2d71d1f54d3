import { setTimeout as sleep } from "node:timers/promises";
import type { Batch, Waker } from "@bridge-harness/core";

/** For what a host waits on. A bridge that is slow or broken must not hold up a prompt or an edit. */
export function promptly<T>(work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(2000, undefined, { ref: false })]);
}

/** `take` for a hook that the host waits on. It gives up after two seconds and never rejects; the mail stays unread. */
export async function takePromptly(waker: Waker, options?: { readonly all?: boolean }): Promise<Batch | undefined> {
  const taking = waker.take(options);
  const batch = await promptly(taking);
  if (!batch) void promptly(taking.then((late) => late?.release()));
  return batch;
}
