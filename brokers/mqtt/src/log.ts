import { BridgeError, type Entry, type Log, type Page, type PageQuery } from "@bridge-harness/core";
import { endOfHour, hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { entriesOf, readHours, readSegments } from "./log-index.ts";
import { decodeEntry } from "./stored.ts";
import { topics } from "./topics.ts";

const segmentsAtOnce = { count: 100, bytes: 128 * 1024 };

export function createLog(connection: Connection): Log {
  return {
    page: (query) => page(connection, query),
    size: async () => (await readSegments(connection.reader, "+")).reduce((sum, { bytes }) => sum + bytes, 0),
    async follow(onEntry) {
      await connection.feed.listen(topics.logEntry("+", "+", "+"), ({ topic, payload }) => {
        const entry = decodeEntry(topic, payload);
        if (entry?.body !== undefined) onEntry({ id: entry.id, body: entry.body });
      });
    },
  };
}

/** Merges segments from the newest back. The cursor is the latest stamp that the next page may hold. */
async function page({ reader, retention }: Connection, { before, limit }: PageQuery): Promise<Page> {
  const latest = before === undefined ? Number.POSITIVE_INFINITY : Number(before);
  if (Number.isNaN(latest)) {
    throw new BridgeError("INVALID_INPUT", "that history cursor is not from this broker. Start from the newest page.");
  }
  // Trimming is hourly, so entries that are too old may still be stored.
  const earliest = retention.earliestStamp();
  const found = new Map<string, Entry & { stamp: number }>();
  const laterThan = (stamp: number) =>
    [...found.values()]
      .filter((entry) => entry.stamp > Math.max(stamp, earliest))
      .sort((a, b) => b.stamp - a.stamp)
      .map(({ id, body }) => ({ id, body }));

  const hours = (await readHours(reader)).filter((hour) => hour >= hourOf(earliest) && hour <= hourOf(latest));
  for (const [index, hour] of hours.entries()) {
    const segments = (await readSegments(reader, hour)).filter(({ first }) => first <= latest);
    while (segments.length > 0) {
      let bytes = 0;
      const over = segments.findIndex((segment, count) => {
        bytes += segment.bytes;
        return count > 0 && (count === segmentsAtOnce.count || bytes > segmentsAtOnce.bytes);
      });
      for (const [topic, payload] of await reader.read(segments.splice(0, over < 0 ? Infinity : over).map(entriesOf))) {
        const entry = decodeEntry(topic, payload);
        if (entry?.body !== undefined && entry.stamp <= latest) found.set(entry.id, { ...entry, body: entry.body });
      }
      const olderHour = hours[index + 1];
      // No segment that is yet to be fetched has a later entry than this.
      const rest = segments[0]?.last ?? (olderHour === undefined ? undefined : endOfHour(olderHour));
      if (rest === undefined) break;
      const entries = laterThan(rest);
      if (entries.length >= Math.max(1, limit)) return { entries, next: String(rest) };
    }
  }
  return { entries: laterThan(0) };
}
