import { setTimeout as sleep } from "node:timers/promises";
import type { Reservation } from "./reservations.ts";

/** What a call asked for. */
export interface Wish {
  readonly reason: string | undefined;
  readonly minutes: number;
  readonly askedAt: number;
}

/** One call's reservations, which run out together. */
export interface Term extends Wish {
  /** Those that were neither released nor reserved again. */
  readonly paths: Set<string>;
  readonly expiresAt: number;
}

/** Calls `onDue` again and again from just before a term runs out, until it has no path left. */
export class Terms {
  readonly #open = new Set<Term>();
  readonly #onDue: (term: Term) => Promise<void>;
  readonly #closed: AbortSignal;

  constructor(onDue: (term: Term) => Promise<void>, closed: AbortSignal) {
    this.#onDue = onDue;
    this.#closed = closed;
  }

  begin(reservations: readonly Reservation[], wish: Wish): void {
    this.end(reservations);
    const paths = new Set(reservations.map(({ path }) => path));
    void this.#watch({ ...wish, paths, expiresAt: reservations[0]?.expiresAt ?? 0 });
  }

  end(reservations: readonly Reservation[]): void {
    for (const { paths } of this.#open) for (const { path } of reservations) paths.delete(path);
  }

  async #watch(term: Term): Promise<void> {
    const stepMs = Math.min((term.minutes * 60_000) / 4, 5000);
    this.#open.add(term);
    do {
      if (Date.now() >= term.expiresAt - 2 * stepMs) await this.#onDue(term);
      // One long wait would stand still while the machine sleeps.
      await sleep(stepMs, undefined, { ref: false });
    } while (term.paths.size > 0 && !this.#closed.aborted);
    this.#open.delete(term);
  }
}
