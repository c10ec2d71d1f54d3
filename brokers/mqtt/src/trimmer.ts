import pLimit from "p-limit";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { entriesOf, readSegments } from "./log-index.ts";
import { keptShare } from "./retention.ts";
import { lastLevel, topics } from "./topics.ts";

/** The server runs no code of ours, so writers remove old history: one of them each hour, and any that wrote much. */
export class Trimmer {
  readonly #connection: Connection;
  readonly #oneAtATime = pLimit(1);
  #bytesSinceTrim = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  trimIfDue(): void {
    const { link, reader, clock } = this.#connection;
    const hour = String(hourOf(clock.now()));
    link.background(reader.read([topics.swept]).then((swept) => swept.get(topics.swept) === hour || this.trimSoon()));
  }

  grew(bytes: number, written: Promise<unknown>): void {
    this.#bytesSinceTrim += bytes;
    if (this.#bytesSinceTrim < this.#connection.retention.current.historyBytes / 16) return;
    this.#bytesSinceTrim = 0;
    void Promise.allSettled([written]).then(() => this.trimSoon());
  }

  trimSoon(): void {
    if (this.#oneAtATime.pendingCount === 0) this.#connection.link.background(this.#oneAtATime(() => this.#trim()));
  }

  async #trim(): Promise<void> {
    const { link, clock } = this.#connection;
    const thisHour = hourOf(clock.now());
    const hoursInUse = await this.#trimSegments();
    if (clock.shared) await Promise.all([this.#trimHours(thisHour, hoursInUse), this.#trimTombstones(thisHour)]);
    await link.put(topics.swept, String(thisHour));
  }

  /** Returns the hours of the segments that stay. */
  async #trimSegments(): Promise<Set<number>> {
    const { reader, retention } = this.#connection;
    const { historyBytes } = await retention.get();
    const hours = new Set<number>();
    let bytes = 0;
    for (const segment of await readSegments(reader, "+")) {
      const isNewest = bytes === 0;
      bytes += segment.bytes;
      if ((isNewest || bytes <= historyBytes * keptShare) && segment.last > retention.earliestStamp()) {
        hours.add(segment.hour);
      } else {
        const entries = await reader.read([entriesOf(segment)]);
        await this.#clear([...entries.keys(), topics.segment(segment.hour, segment.id)]);
      }
    }
    return hours;
  }

  async #trimHours(thisHour: number, inUse: ReadonlySet<number>): Promise<void> {
    const listed = [...(await this.#connection.reader.read([topics.hours])).keys()];
    // A writer may have listed the last hour or this one, and not yet its segment.
    const isUnused = (hour: number): boolean => hour < thisHour - 1 && !inUse.has(hour);
    await this.#clear(listed.filter((topic) => isUnused(Number(lastLevel(topic)))));
  }

  /** Mosquitto frees an expired message only when a subscription meets it, and a restart can take its expiry off. */
  async #trimTombstones(thisHour: number): Promise<void> {
    // They are filed by the hour of the day. These are all such hours but the last, this and the next.
    const old = Array.from({ length: 21 }, (_, index) => topics.tombstones(thisHour + 2 + index));
    await this.#clear([...(await this.#connection.reader.read(old)).keys()]);
  }

  async #clear(retained: readonly string[]): Promise<void> {
    await Promise.all(retained.map((topic) => this.#connection.link.put(topic, "")));
  }
}
