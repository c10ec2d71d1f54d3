import { setTimeout as sleep } from "node:timers/promises";

/** Runs a job again and again, never two at once, and rests longer after a slow run so that a broker is not kept busy. */
export class Repeater {
  readonly #job: () => Promise<void>;
  readonly #restMs: number;
  #wanted = false;
  #rest: AbortController | undefined;

  /** `job` must not reject. */
  constructor(restMs: number, job: () => Promise<void>) {
    this.#restMs = restMs;
    this.#job = job;
  }

  /** Starts it, or cuts its rest short. Either way a run begins after this call. */
  runSoon(): void {
    this.#wanted = true;
    if (this.#rest) this.#rest.abort();
    else void this.#repeat();
  }

  stop(): void {
    this.#wanted = false;
    this.#rest?.abort();
  }

  async #repeat(): Promise<void> {
    while (this.#wanted) {
      this.#rest = new AbortController();
      const { signal } = this.#rest;
      const started = performance.now();
      await this.#job();
      const restMs = Math.min(this.#restMs + 4 * (performance.now() - started), 5 * this.#restMs);
      // It rejects only when it is cut short.
      await Promise.allSettled([sleep(restMs, undefined, { signal })]);
    }
    this.#rest = undefined;
  }
}
