import { setTimeout as sleep } from "node:timers/promises";

export interface PollOptions {
  readonly withinMs: number;
  /** Default 50. */
  readonly everyMs?: number;
  /** Ends the wait early, as if the time were up. */
  readonly signal?: AbortSignal;
}

/** The first truthy result of `look`, or undefined once the time is up. It looks at least once. */
export async function poll<T>(
  look: () => T | Promise<T>,
  { withinMs, everyMs = 50, signal }: PollOptions,
): Promise<Exclude<T, false> | undefined> {
  for (const left = countdown(withinMs); ; await sleep(everyMs)) {
    const found = await look();
    if (found) return found as Exclude<T, false>;
    if (left() <= 0 || signal?.aborted) return undefined;
  }
}

/** The result of `work`, or undefined if that takes longer. The work goes on, and the wait keeps no process alive. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}

/** Returns a function that gives the milliseconds that are left. Setting the wall clock does not change them. */
export function countdown(ms: number): () => number {
  const end = performance.now() + ms;
  return () => end - performance.now();
}

/** The pause before another try. It doubles with each failure. */
export class Backoff {
  readonly #firstMs: number;
  readonly #longestMs: number;
  #failures = 0;

  constructor(firstMs: number, longestMs: number) {
    this.#firstMs = firstMs;
    this.#longestMs = longestMs;
  }

  get failures(): number {
    return this.#failures;
  }

  /** Counts a failure, and gives the milliseconds to wait. */
  next(): number {
    return Math.min(this.#firstMs * 2 ** this.#failures++, this.#longestMs);
  }

  reset(): void {
    this.#failures = 0;
  }
}
