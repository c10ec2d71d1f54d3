import { randomBytes } from "node:crypto";
import type { Entry } from "@bridge-harness/core";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { encodeSegment, type Segment } from "./log-index.ts";
import { encodeEntry } from "./stored.ts";
import { topics } from "./topics.ts";
import type { Trimmer } from "./trimmer.ts";

const fullSegment = { entries: 250, bytes: 1024 * 1024 };

/** Writes this connection's segments. A segment is in the index before any of its entries is stored. */
export class LogWriter {
  readonly #connection: Connection;
  readonly #trimmer: Trimmer;
  #open: (Segment & { entries: number; indexedBytes: number }) | undefined;
  #hour: number | undefined;

  constructor(connection: Connection, trimmer: Trimmer) {
    this.#connection = connection;
    this.#trimmer = trimmer;
  }

  /** Filters that find this entry if it was logged lately. */
  traces(id: string): string[] {
    return this.#connection.clock.recentHours().map((hour) => topics.logEntry(hour, "+", id));
  }

  write({ id, body }: Entry, stamp: number): Promise<unknown> {
    const { link, retention } = this.#connection;
    const hour = hourOf(stamp);
    const bytes = Buffer.byteLength(body);
    const writes: Promise<void>[] = [];
    if (hour !== this.#hour) {
      this.#hour = hour;
      writes.push(this.seal(), link.put(topics.hour(hour), "1"));
      this.#trimmer.trimIfDue();
    }

    this.#open ??= {
      id: randomBytes(8).toString("hex"),
      hour,
      first: stamp,
      last: stamp,
      bytes: 0,
      entries: 0,
      indexedBytes: -1,
    };
    const segment = this.#open;
    segment.last = stamp;
    segment.bytes += bytes;
    segment.entries++;
    // The index is rewritten whenever the size has doubled, so it knows at least half of it even if we are killed.
    if (segment.bytes > 2 * segment.indexedBytes) {
      segment.indexedBytes = segment.bytes;
      writes.push(link.put(topics.segment(hour, segment.id), encodeSegment(segment, false)));
    }
    // It gets no expiry, which could not be lengthened when the retention is.
    writes.push(link.put(topics.logEntry(hour, segment.id, id), encodeEntry(stamp, body)));

    const mostBytes = Math.min(fullSegment.bytes, retention.current.historyBytes / 16);
    if (segment.entries >= fullSegment.entries || segment.bytes >= mostBytes) writes.push(this.seal());
    const written = Promise.all(writes);
    this.#trimmer.grew(bytes, written);
    return written;
  }

  /** Tells readers exactly where the open segment ends, so that they can skip it. */
  async seal(): Promise<void> {
    const segment = this.#open;
    this.#open = undefined;
    if (segment)
      await this.#connection.link.put(topics.segment(segment.hour, segment.id), encodeSegment(segment, true));
  }
}
