import { hourOf, secondsPerDay } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { entriesOf, readHours, readSegments } from "./log-index.ts";
import { topics } from "./topics.ts";

/** The server runs no code of ours, so writers remove old history: one of them each hour, and any that wrote much. */
export class Retention {
  readonly #connection: Connection;
  #bytesSinceSweep = 0;
  #turn: Promise<void> = Promise.resolve();
  #waiting = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  sweepIfDue(): void {
    const { link, reader, clock } = this.#connection;
    const hour = String(hourOf(clock.now()));
    const reading = reader.read([topics.swept]);
    link.background(reading.then((swept) => (swept.get(topics.swept) === hour ? undefined : this.#sweepSoon())));
  }

  grew(bytes: number, written: Promise<unknown>): void {
    const { link, limits } = this.#connection;
    this.#bytesSinceSweep += bytes;
    if (this.#bytesSinceSweep < limits.historyBytes / 16) return;
    this.#bytesSinceSweep = 0;
    link.background(Promise.allSettled([written]).then(() => this.#sweepSoon()));
  }

  async #sweepSoon(): Promise<void> {
    if (this.#waiting) return;
    this.#waiting = true;
    this.#turn = this.#turn.then(() => {
      this.#waiting = false;
      return this.#sweep();
    });
    await this.#turn;
  }

  async #sweep(): Promise<void> {
    const { link, reader, clock, limits } = this.#connection;
    const now = clock.now();
    const hoursKept = new Set([hourOf(now) + 1, hourOf(now), hourOf(now) - 1]);
    let bytes = 0;
    for (const segment of await readSegments(reader, "+")) {
      bytes += segment.bytes;
      // The rest of the cap is for what is written before the next sweep.
      const fits = bytes <= limits.historyBytes * 0.85 || bytes === segment.bytes;
      if (fits && segment.last > now - limits.historyDays * secondsPerDay * 1e6) {
        hoursKept.add(segment.hour);
        continue;
      }
      const entries = [...(await reader.read([entriesOf(segment)])).keys()];
      await Promise.all([...entries, topics.segment(segment.hour, segment.id)].map((topic) => link.put(topic, "")));
    }
    const emptyHours = (await readHours(reader)).filter((hour) => hour < hourOf(now) && !hoursKept.has(hour));
    await Promise.all(emptyHours.map((hour) => link.put(topics.hour(hour), "")));
    // Mosquitto frees an expired message only when a subscription meets it, and a restart can take its expiry off.
    const oldTombstones = Array.from({ length: 21 }, (_, index) => topics.tombstones(hourOf(now) + 2 + index));
    await Promise.all([...(await reader.read(oldTombstones)).keys()].map((topic) => link.put(topic, "")));
    await link.put(topics.swept, String(hourOf(now)));
  }
}
