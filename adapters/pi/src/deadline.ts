import { setTimeout as sleep } from "node:timers/promises";

/**
 * For what the host waits on. A bridge that is slow or broken must not hold up a prompt or an edit, so this gives
 * `undefined` then. The status line already shows the cause.
 */
export function ifPrompt<T>(work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(2000, undefined, { ref: false })]);
}
