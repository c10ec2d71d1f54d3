import { performance } from "node:perf_hooks";
import type { Broker } from "../broker.ts";

/** Brokers tell the time only this exactly. */
const toleranceMs = 5000;

const ownOrigin = (): number => Date.now() - performance.now();

/**
 * This machine's clock and the bridge's. Where they disagree there is no knowing which is right, so each use takes
 * the one that cannot lose anything.
 */
export class Clock {
  /** The bridge's time at `performance.now()` zero. */
  #origin: number | undefined;
  /** This machine's time at `performance.now()` zero, as it was when the bridge's was taken. */
  #ownOrigin = ownOrigin();

  /**
   * The monotonic clock stands still while a laptop sleeps, and does not follow a clock that is set. Only the bridge
   * can tell which of the two has happened.
   */
  get hasJumped(): boolean {
    return Math.abs(ownOrigin() - this.#ownOrigin) > toleranceMs;
  }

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
    // Until the bridge has been asked again, sleep is the likelier cause of a jump.
    return this.#bridgeTime(this.hasJumped ? ownOrigin() - this.#ownOrigin : 0);
  }

  async set(broker: Broker): Promise<void> {
    this.#ownOrigin = ownOrigin();
    const time = await broker.time?.();
    this.#origin = time === undefined ? undefined : time - performance.now();
  }

  #bridgeTime(sleptMs = 0): number {
    const own = Date.now();
    const bridge = this.#origin === undefined ? own : Math.round(this.#origin + performance.now() + sleptMs);
    return Math.abs(bridge - own) > toleranceMs ? bridge : own;
  }
}
