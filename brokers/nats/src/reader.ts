import { addAbortListener } from "node:events";
import type { Entry, Key, Records } from "@bridge-harness/core";
import { KeyedQueue } from "@bridge-harness/system";
import { pushableV } from "it-pushable";
import type { Connection } from "./connection.ts";
import { Exposed, exposedBy, fetchThrough } from "./exposed.ts";
import { openFeed, type Receiver } from "./feed.ts";
import { requestAll } from "./in-flight.ts";
import { entryOf } from "./log.ts";
import { deleteMessage, type Stream } from "./streams.ts";

/** What this connection has been sent of a mailbox: everything in it up to `last`, with no gap. */
interface Seen {
  last: number;
  /** Ids by sequence, oldest first, until they are removed from the stream. */
  readonly stored: Map<number, string>;
  /** Those that were acknowledged, and wait for the next removal. */
  readonly done: Set<string>;
  /** The latest that were deleted one by one. */
  deleted: readonly string[];
  readonly exposed: Exposed;
}

type Accept = (entry: Entry, sequence: number) => boolean;

/** A purge outlasts a crash of the server, but a message deleted by itself can come back. So those are noted too. */
const deletedKey = (mailbox: string): Key => ["nats-deleted", mailbox];
const deletionsNoted = 256;
/** Flow control lets the server run 32 MB ahead. What comes past this many characters is dropped, and fetched again. */
const mostQueued = 4 * 1024 ** 2;
const fetchedAtOnce = 64;

/**
 * A mailbox is one subject of a stream, and acknowledging removes from it. A durable consumer would hold a dead
 * reader's mail back until its timeout, and then hand it over out of order.
 */
export class Reader {
  readonly #connection: Connection;
  readonly #stream: Stream;
  readonly #records: Records;
  readonly #seen = new Map<string, Seen>();
  readonly #queue = new KeyedQueue();

  constructor(connection: Connection, stream: Stream, records: Records) {
    this.#records = records;
    this.#connection = connection;
    this.#stream = stream;
  }

  async *consume(mailbox: string, signal: AbortSignal): AsyncGenerator<readonly Entry[]> {
    if (signal.aborted) return;
    const exposed = this.#seen.get(mailbox)?.exposed ?? new Exposed(this.#records, mailbox);
    const [note, atRisk] = await Promise.all([this.#records.get(deletedKey(mailbox)), exposed.read()]);
    const deleted = note?.split(" ") ?? [];
    const seen: Seen = this.#seen.get(mailbox) ?? { last: 0, stored: new Map(), done: new Set(), deleted, exposed };
    this.#seen.set(mailbox, seen);
    let next = 1;
    const accept = (entry: Entry, sequence: number): boolean => {
      if (next === 1) forgetBefore(seen, sequence);
      next = sequence + 1;
      if (sequence > seen.last) seen.stored.set(sequence, entry.id);
      seen.last = Math.max(seen.last, sequence);
      if (!deleted.includes(entry.id)) return true;
      this.ack(mailbox, [entry.id]).catch((error: unknown) => this.#connection.end(error));
      return false;
    };
    yield* this.#fetch(mailbox, atRisk, accept, signal);
    while (!signal.aborted) yield* this.#feed(mailbox, next, accept, signal);
  }

  /** Yields the entries that `accept` lets through, up to the last that a feed could miss. */
  async *#fetch(
    mailbox: string,
    atRisk: readonly number[],
    accept: Accept,
    signal: AbortSignal,
  ): AsyncGenerator<readonly Entry[]> {
    const batch: Entry[] = [];
    for await (const message of fetchThrough(this.#connection, this.#stream, this.#stream.subject([mailbox]), atRisk)) {
      if (signal.aborted) return;
      const entry = entryOf(message, message.header, message.seq);
      if (accept(entry, message.seq) && batch.push(entry) === fetchedAtOnce) yield batch.splice(0);
    }
    if (batch.length > 0) yield batch;
  }

  /** Yields the entries that `accept` lets through. Ends on `signal`, or after the last that fitted in the queue. */
  async *#feed(mailbox: string, from: number, accept: Accept, signal: AbortSignal): AsyncGenerator<readonly Entry[]> {
    const connection = this.#connection;
    const queue = pushableV<Entry>({ objectMode: true });
    let characters = 0;
    let overflowed = false;
    const receiver: Receiver = {
      message(message, sequence) {
        overflowed ||= characters > mostQueued;
        if (overflowed) return;
        const entry = entryOf(message, message.headers, sequence);
        if (!accept(entry, sequence)) return;
        characters += entry.body.length;
        queue.push(entry);
      },
      pause: (resume) => void queue.onEmpty().then(resume),
    };
    const subject = this.#stream.subject([mailbox]);
    const close = await connection.call(() => openFeed(connection, this.#stream, subject, from, receiver));
    const forget = connection.onEnd((cause) => queue.end(cause));
    const aborting = addAbortListener(signal, () => queue.end());
    try {
      for await (const batch of queue) {
        for (const { body } of batch) characters -= body.length;
        yield batch;
        if (overflowed && queue.readableLength === 0) return;
      }
    } finally {
      aborting[Symbol.dispose]();
      forget();
      close();
    }
  }

  /** Acknowledgements that come while a removal is under way share the next one. */
  ack(mailbox: string, ids: readonly string[]): Promise<void> {
    const seen = this.#seen.get(mailbox);
    for (const id of ids) seen?.done.add(id);
    return this.#queue.run([mailbox], () => this.#connection.call(async () => seen && this.#remove(mailbox, seen)));
  }

  async #remove(mailbox: string, seen: Seen): Promise<void> {
    const { stored, done } = seen;
    if (done.size === 0) return;
    const leading: number[] = [];
    const scattered: number[] = [];
    // Never purge on a cluster: when nats-server 2.9.10 replays a purge after a restart, it empties every mailbox.
    let purging = !this.#connection.severalServers;
    for (const [sequence, id] of stored) {
      if (done.size === 0) break;
      if (done.delete(id)) (purging ? leading : scattered).push(sequence);
      else purging = false;
    }
    done.clear();
    const last = leading.at(-1);
    if (last !== undefined) {
      const filter = this.#stream.subject([mailbox]);
      const { purged } = await this.#connection.manager.streams.purge(this.#stream.name, { filter, seq: last + 1 });
      // A purge passes over what the server has lost sight of.
      if (purged < leading.length) scattered.unshift(...leading);
    }
    if (scattered.length > 0) {
      await seen.exposed.add(exposedBy(new Set([...leading, ...scattered]), stored.keys()));
      seen.deleted = [...seen.deleted.slice(-deletionsNoted), ...scattered.flatMap((each) => stored.get(each) ?? [])];
      await this.#records.put(deletedKey(mailbox), seen.deleted.join(" "));
    }
    await requestAll(scattered, (sequence) => deleteMessage(this.#connection, this.#stream, sequence));
    for (const sequence of [...leading, ...scattered]) stored.delete(sequence);
    await seen.exposed.forget((sequence) => sequence <= seen.last && !stored.has(sequence));
  }
}

/** Entries before the first that the server sends were acknowledged by another client, and need no remembering. */
function forgetBefore({ stored }: Seen, first: number): void {
  for (const sequence of stored.keys()) if (sequence < first) stored.delete(sequence);
}
