import { setTimeout as sleep } from "node:timers/promises";

/** Resolves with the first truthy value of `check`. The deadline only ends a test that has already failed. */
export async function until<T>(
  what: string | (() => string | Promise<string>),
  check: () => T | Promise<T>,
  timeoutMs = 90_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 200)) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) {
      throw new Error(`Waited ${timeoutMs / 1000} s for ${typeof what === "string" ? what : await what()}`);
    }
    await sleep(pause);
  }
}
