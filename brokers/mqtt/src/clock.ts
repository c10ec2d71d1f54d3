import { BridgeError } from "@bridge-harness/core";
import * as z from "zod/mini";
import { type Link, longestExpirySeconds, type Message } from "./link.ts";
import { newestOnly } from "./replays.ts";
import { decodeJson } from "./stored.ts";
import { topics } from "./topics.ts";

const version = 2;
const Format = z.object({ version: z.number(), since: z.optional(z.number()) });
export const secondsPerDay = 86_400;

const minute = 60_000_000;
export const hourOf = (stamp: number): number => Math.floor(stamp / (60 * minute));
export const endOfHour = (hour: number): number => (hour + 1) * 60 * minute - 1;

/** The newest stamp on each server, so that this process's stamps rise across its connections. */
const newestStamps = new Map<number, { stamp: number }>();

/**
 * Makes *stamps*: times in microseconds that all clients agree on to within seconds, whatever their own clocks say.
 * MQTT does not tell the time, but it does count down a message's expiry. So the format record says when it was
 * written, and the expiry that it has left says how long ago that was.
 */
export class Clock {
  readonly #link: Link;
  /** Added to the monotonic clock, so that setting this machine's clock changes nothing. */
  #originMs = Date.now() - performance.now();
  #newest = { stamp: 0 };
  #source: "none" | "machine" | "server" = "none";

  constructor(link: Link) {
    this.#link = link;
  }

  /** False on a new bridge, which has no format record yet. */
  get started(): boolean {
    return this.#source !== "none";
  }

  /** False on a server that shortens expiries. The time is then this machine's, and nothing may be deleted by it. */
  get shared(): boolean {
    return this.#source === "server";
  }

  /** Keeps following the record: of two clients that start a bridge at once, both must go by the one that is kept. */
  async follow(): Promise<void> {
    await this.#link.subscribe(
      [topics.format],
      true,
      newestOnly((record) => this.#adopt(record)),
    );
  }

  async start(): Promise<void> {
    const format = JSON.stringify({ version, since: Date.now() });
    await Promise.all([this.#link.put(topics.format, format, { seconds: longestExpirySeconds }), this.#link.barrier()]);
  }

  now(): number {
    return Math.max(this.#wall(), this.#newest.stamp);
  }

  /** Later than every stamp that this process has made or seen. */
  next(): number {
    this.#newest.stamp = this.now() + 1;
    return this.#newest.stamp;
  }

  /** Makes our later stamps follow this one, unless it is over a minute ahead. */
  observe(stamp: number): void {
    if (stamp > this.#newest.stamp && stamp < this.#wall() + minute) this.#newest.stamp = stamp;
  }

  /** The one or two hours in which anyone's last five minutes fall. */
  recentHours(): number[] {
    return [...new Set([hourOf(this.now() - 5 * minute), hourOf(this.now() + minute)])];
  }

  #adopt({ payload, secondsLeft = 0 }: Message): void {
    const format = decodeJson(Format, payload);
    if (format && format.version > version) {
      const detail = `the MQTT server holds mail in format ${format.version}, and this client knows format ${version}. Upgrade bridge-harness.`;
      this.#link.end(new BridgeError("UNSUPPORTED_VERSION", detail));
    }
    if (!format?.since) return;
    if (format.version < version) {
      // Clients of the earlier format leave when they see this. With the expiry that is left, the clock runs on.
      const upgraded = JSON.stringify({ ...format, version });
      this.#link.background(
        this.#link.put(topics.format, upgraded, secondsLeft ? { seconds: secondsLeft } : undefined),
      );
    }
    this.#source = secondsLeft > longestExpirySeconds / 2 ? "server" : "machine";
    const offsetMs = this.shared ? format.since + (longestExpirySeconds - secondsLeft) * 1_000 - Date.now() : 0;
    // The server counts whole seconds: a clock that agrees with it is the more exact one.
    this.#originMs = Date.now() + (Math.abs(offsetMs) < 3_000 ? 0 : offsetMs) - performance.now();
    this.#newest = newestStamps.get(format.since) ?? { stamp: 0 };
    newestStamps.set(format.since, this.#newest);
  }

  #wall(): number {
    return Math.round((this.#originMs + performance.now()) * 1_000);
  }
}
