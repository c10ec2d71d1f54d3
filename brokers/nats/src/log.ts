import { BridgeError, type Entry, type Log, type Page, type PageQuery } from "@bridge-harness/core";
import { type Connection, textOf } from "./connection.ts";
import { follow } from "./feed.ts";
import type { Stream } from "./streams.ts";

/** So many of the largest entries still fit in what a server will queue for one client. */
const wave = 32;
const pageCharacters = 8 * 1024 ** 2;

/** A stream drops a repeated message id whatever its subject, so the id of a mailbox's copy names the mailbox too. */
export function messageId(id: string, subject: string): string {
  return `${id} ${subject}`;
}

/** What a foreign client published gets an id of its own, by which it can be acknowledged. */
export function entryOf(
  message: { data: Uint8Array },
  headers: { get(name: string): string } | undefined,
  sequence: number,
): Entry {
  const id = /^([a-z0-9-]{1,64}) /.exec(headers?.get("Nats-Msg-Id") ?? "")?.[1];
  return { id: id ?? `foreign-${sequence}`, body: textOf(message) };
}

export function createLog(connection: Connection, stream: Stream): Log {
  const { streams } = connection.manager;

  async function read(seq: number): Promise<Entry | undefined> {
    const message = await streams.getMessage(stream.name, { seq });
    return message ? entryOf(message, message.header, seq) : undefined;
  }

  async function page({ before, limit }: PageQuery): Promise<Page> {
    if (before !== undefined && !/^\d{1,15}$/.test(before)) {
      throw new BridgeError("INVALID_INPUT", "that is no history cursor of this broker. Start again without one.");
    }
    const { state } = await streams.info(stream.name);
    const first = Math.max(state.first_seq, 1);
    let end = Math.min(Number(before ?? Infinity), state.last_seq + 1);
    const start = Math.max(first, end - limit);
    const entries: Entry[] = [];
    for (let characters = 0; end > start && characters < pageCharacters; ) {
      const sequences = Array.from({ length: Math.min(wave, end - start) }, (_, index) => end - 1 - index);
      for (const entry of await Promise.all(sequences.map(read))) {
        if (entry) entries.push(entry);
        characters += entry?.body.length ?? 0;
      }
      end -= sequences.length;
    }
    return { entries, next: end > first ? String(end) : undefined };
  }

  return {
    page: (query) => connection.call(() => page(query)),
    size: () => connection.call(async () => (await streams.info(stream.name)).state.bytes),
    follow: (onEntry) =>
      follow(connection, stream, stream.below([]), (message, sequence) =>
        onEntry(entryOf(message, message.headers, sequence)),
      ),
  };
}
