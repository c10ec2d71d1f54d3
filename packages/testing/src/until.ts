import { setTimeout as sleep } from "node:timers/promises";

/**
 * Resolves with the first truthy value of `check`. The deadline only ends a test that has already failed, and a check
 * that hangs is given up a minute after it.
 */
export async function until<T>(
  what: string | (() => string | Promise<string>),
  check: () => T | Promise<T>,
  timeoutMs = 90_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  const hung = sleep(timeoutMs + 60_000, undefined, { ref: false });
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 200)) {
    const value = await Promise.race([check(), hung]);
    if (value) return value;
    if (Date.now() > deadline) {
      throw new Error(`Waited ${timeoutMs / 1000} s for ${typeof what === "string" ? what : await what()}`);
    }
    await sleep(pause);
  }
}
