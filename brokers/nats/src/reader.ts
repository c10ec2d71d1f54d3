import type { Entry, Key, Records } from "@bridge-harness/core";
import type { Connection } from "./connection.ts";
import { openFeed, type Receiver } from "./feed.ts";
import { entryOf } from "./log.ts";
import { deleteMessage, type Stream } from "./streams.ts";
import { inWaves, Turns } from "./turns.ts";

/** What this connection has been sent of a mailbox: everything in it up to `last`, with no gap. */
interface Seen {
  last: number;
  /** Ids by sequence, oldest first, until they are removed from the stream. */
  readonly stored: Map<number, string>;
  /** Those that were acknowledged, and wait for the next removal. */
  readonly done: Set<string>;
  /** The latest that were deleted one by one. */
  deleted: readonly string[];
}

/** A purge outlasts a crash of the server, but a message deleted by itself can come back. So those are noted too. */
const deletedKey = (mailbox: string): Key => ["nats-deleted", mailbox];
const deletionsNoted = 256;
/** Flow control lets the server run 32 MB ahead. What comes past this many characters is dropped, and fetched again. */
const mostQueued = 4 * 1024 ** 2;

/**
 * A mailbox is one subject of a stream, and acknowledging removes from it. A durable consumer would hold a dead
 * reader's mail back until its timeout, and then hand it over out of order.
 */
export class Reader {
  readonly #connection: Connection;
  readonly #stream: Stream;
  readonly #records: Records;
  readonly #seen = new Map<string, Seen>();
  readonly #turns = new Turns();
  readonly #waiting = new Set<() => void>();

  constructor(connection: Connection, stream: Stream, records: Records) {
    this.#records = records;
    this.#connection = connection;
    this.#stream = stream;
    void connection.closed.then(() => {
      for (const wake of this.#waiting) wake();
    });
  }

  async *consume(mailbox: string, signal: AbortSignal): AsyncGenerator<readonly Entry[]> {
    if (signal.aborted) return;
    const connection = this.#connection;
    const deleted = (await this.#records.get(deletedKey(mailbox)))?.split(" ") ?? [];
    const seen: Seen = this.#seen.get(mailbox) ?? { last: 0, stored: new Map(), done: new Set(), deleted };
    this.#seen.set(mailbox, seen);
    const entries: Entry[] = [];
    const resumes: (() => void)[] = [];
    let queued = 0;
    let next = 1;
    let overflowed = false;
    let arrived = (): void => {};
    const wake = (): void => arrived();
    const receiver: Receiver = {
      message: (message, sequence) => {
        overflowed ||= queued > mostQueued;
        if (overflowed) return;
        if (next === 1) forgetBefore(seen, sequence);
        next = sequence + 1;
        const entry = entryOf(message, message.headers, sequence);
        if (sequence > seen.last) seen.stored.set(sequence, entry.id);
        seen.last = Math.max(seen.last, sequence);
        if (deleted.includes(entry.id)) this.ack(mailbox, [entry.id]).catch((error: unknown) => connection.end(error));
        else {
          entries.push(entry);
          queued += entry.body.length;
        }
        wake();
      },
      pause(resume) {
        resumes.push(resume);
        wake();
      },
    };
    const open = (): Promise<() => void> =>
      connection.call(() => openFeed(connection, this.#stream, this.#stream.subject([mailbox]), next, receiver));
    let close = await open();
    this.#waiting.add(wake);
    signal.addEventListener("abort", wake);
    try {
      while (!signal.aborted) {
        if (connection.cause) throw connection.cause;
        if (entries.length > 0) {
          const batch = entries.splice(0, 1000);
          for (const { body } of batch) queued -= body.length;
          yield batch;
        } else if (overflowed) {
          close();
          overflowed = false;
          close = await open();
        } else {
          for (const resume of resumes.splice(0)) resume();
          await new Promise<void>((resolve) => {
            arrived = resolve;
          });
        }
      }
    } finally {
      this.#waiting.delete(wake);
      signal.removeEventListener("abort", wake);
      close();
    }
  }

  /** Acknowledgements that come while a removal is under way share the next one. */
  ack(mailbox: string, ids: readonly string[]): Promise<void> {
    const seen = this.#seen.get(mailbox);
    for (const id of ids) seen?.done.add(id);
    return this.#turns.take([mailbox], () => this.#connection.call(async () => seen && this.#remove(mailbox, seen)));
  }

  async #remove(mailbox: string, seen: Seen): Promise<void> {
    const { stored, done } = seen;
    if (done.size === 0) return;
    await this.#connection.gather();
    const leading: number[] = [];
    const scattered: number[] = [];
    // Never purge on a cluster: when nats-server 2.9.10 replays a purge after a restart, it empties every mailbox.
    let purging = !this.#connection.clustered;
    for (const [sequence, id] of stored) {
      if (done.size === 0) break;
      if (done.delete(id)) (purging ? leading : scattered).push(sequence);
      else purging = false;
    }
    done.clear();
    const last = leading.at(-1);
    if (last !== undefined) {
      const filter = this.#stream.subject([mailbox]);
      await this.#connection.manager.streams.purge(this.#stream.name, { filter, seq: last + 1 });
    }
    if (scattered.length > 0) {
      seen.deleted = [...seen.deleted.slice(-deletionsNoted), ...scattered.flatMap((each) => stored.get(each) ?? [])];
      await this.#records.put(deletedKey(mailbox), seen.deleted.join(" "));
    }
    await inWaves(scattered, (sequence) => deleteMessage(this.#connection, this.#stream, sequence));
    for (const sequence of [...leading, ...scattered]) stored.delete(sequence);
  }
}

/** Others have acknowledged these. A client that only ever looks at a mailbox must not collect them. */
function forgetBefore({ stored }: Seen, first: number): void {
  for (const sequence of stored.keys()) if (sequence < first) stored.delete(sequence);
}
