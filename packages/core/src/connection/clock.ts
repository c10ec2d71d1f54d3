import type { Broker } from "../broker.ts";

/** Brokers tell the time only this exactly. */
const toleranceMs = 5000;

/**
 * This machine's clock and the bridge's. Where they disagree there is no knowing which is right, so each use takes
 * the one that cannot lose anything.
 */
export class Clock {
  /** The bridge's time at `performance.now()` zero. */
  #origin: number | undefined;

  /** To judge whether something has run out: it has only if both clocks say so. */
  get earliest(): number {
    return Math.min(Date.now(), this.#bridgeTime());
  }

  /** To count a lifetime from, so that it runs out early on neither clock. */
  get latest(): number {
    return Math.max(Date.now(), this.#bridgeTime());
  }

  /** To compare with what other clients wrote, where nothing is deleted by the result. */
  get shared(): number {
    return this.#bridgeTime();
  }

  async set(broker: Broker): Promise<void> {
    const time = await broker.time?.();
    this.#origin = time === undefined ? undefined : time - performance.now();
  }

  #bridgeTime(): number {
    const own = Date.now();
    const bridge = this.#origin === undefined ? own : Math.round(this.#origin + performance.now());
    return Math.abs(bridge - own) > toleranceMs ? bridge : own;
  }
}
