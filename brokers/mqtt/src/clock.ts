import { BridgeError } from "@bridge-harness/core";
import * as z from "zod/mini";
import type { Link, Message } from "./link.ts";
import { decodeJson } from "./stored.ts";
import { topics } from "./topics.ts";

const version = 1;
const Format = z.object({ version: z.number(), since: z.optional(z.number()) });
/** Within what a signed 32-bit number holds. */
export const longestExpirySeconds = 2_000_000_000;
export const secondsPerDay = 86_400;

const minute = 60_000_000;
export const hourOf = (stamp: number): number => Math.floor(stamp / (60 * minute));
export const endOfHour = (hour: number): number => (hour + 1) * 60 * minute - 1;

/** The newest stamp on each server, so that this process's stamps rise across its connections. */
const newestStamps = new Map<number, { stamp: number }>();

/**
 * Microseconds that all clients agree on to within seconds, whatever their own clocks say. They order a replay.
 * MQTT does not tell the time, but it does count down a message's expiry, so the age of the format record is a clock.
 */
export class Clock {
  /** Added to the monotonic clock, so that setting this machine's clock changes nothing. */
  readonly #originMs: number;
  readonly #newest: { stamp: number };

  private constructor(since: number, ageMs: number) {
    const offsetMs = since + ageMs - Date.now();
    // The server counts whole seconds: a clock that agrees with it is the more exact one.
    this.#originMs = Date.now() + (Math.abs(offsetMs) < 3_000 ? 0 : offsetMs) - performance.now();
    this.#newest = newestStamps.get(since) ?? { stamp: 0 };
    newestStamps.set(since, this.#newest);
  }

  /** Reads the format record, or writes the first. Refuses a newer format. */
  static async open(link: Link): Promise<Clock> {
    const seen: Message[] = [];
    const [unsubscribe] = await Promise.all([
      link.subscribe([topics.format], true, (message) => seen.push(message)),
      link.barrier(),
    ]);
    unsubscribe();
    const record = seen.at(-1);
    const format = decodeJson(Format, record?.payload);
    if (format && format.version > version) {
      throw new BridgeError(
        "UNSUPPORTED_VERSION",
        `the MQTT server holds mail in format ${format.version}, and this client knows format ${version}. Upgrade bridge-harness.`,
      );
    }
    if (format?.since && record?.secondsLeft) {
      const ageMs = (longestExpirySeconds - record.secondsLeft) * 1_000;
      // A server that shortens expiries gives no usable age.
      return new Clock(format.since, record.secondsLeft > longestExpirySeconds / 2 ? ageMs : Date.now() - format.since);
    }
    const since = Date.now();
    await link.put(topics.format, JSON.stringify({ version, since }), { seconds: longestExpirySeconds });
    return new Clock(since, 0);
  }

  now(): number {
    return Math.max(this.#wall(), this.#newest.stamp);
  }

  /** Later than every stamp that this process has made or seen. */
  next(): number {
    this.#newest.stamp = this.now() + 1;
    return this.#newest.stamp;
  }

  /** Puts an answer after its question. A stamp from the far future is not believed. */
  observe(stamp: number): void {
    if (stamp > this.#newest.stamp && stamp < this.#wall() + minute) this.#newest.stamp = stamp;
  }

  /** The one or two hours in which anyone's last five minutes fall. */
  recentHours(): number[] {
    return [...new Set([hourOf(this.now() - 5 * minute), hourOf(this.now() + minute)])];
  }

  #wall(): number {
    return Math.round((this.#originMs + performance.now()) * 1_000);
  }
}
