import type { NewEntry } from "@bridge-harness/core";
import type { Connection } from "./connection.ts";
import type { LogWriter } from "./log-writer.ts";
import type { Mailboxes } from "./mailboxes.ts";
import { lastLevel, topics } from "./topics.ts";

const appendsAtOnce = 250;
const countLastsMs = 10_000;

interface Append {
  readonly entry: NewEntry;
  readonly mailboxes: readonly string[];
  resolve(result: Promise<{ full: string[] }>): void;
  reject(error: unknown): void;
}

/** The space that a mailbox had when it was last counted, and how much of it we have used since. */
interface Space {
  readonly free: number;
  readonly countedAt: number;
  used: number;
}

/** Appends in the order of the calls. The server checks nothing, so repeats and full mailboxes are found here. */
export class Outbox {
  readonly #connection: Connection;
  readonly #mailboxes: Mailboxes;
  readonly #log: LogWriter;
  readonly #queue: Append[] = [];
  readonly #space = new Map<string, Space>();
  #lastWrite: Promise<unknown> = Promise.resolve();
  #draining = false;

  constructor(connection: Connection, mailboxes: Mailboxes, log: LogWriter) {
    this.#connection = connection;
    this.#mailboxes = mailboxes;
    this.#log = log;
  }

  append(entry: NewEntry, mailboxes: readonly string[]): Promise<{ full: string[] }> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ entry, mailboxes: [...new Set(mailboxes)], resolve, reject });
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    while (this.#queue.length > 0) {
      const appends = this.#queue.splice(0, appendsAtOnce);
      try {
        const doubtful = appends.filter(({ entry }) => !entry.fresh);
        const uncounted = this.#uncounted(appends);
        const mustRead = doubtful.length + uncounted.length > 0;
        const traces = mustRead ? await this.#survey(doubtful, uncounted) : new Set<string>();
        for (const append of appends) append.resolve(this.#write(append, traces));
      } catch (error) {
        for (const append of appends) append.reject(error);
      }
    }
    this.#draining = false;
  }

  /** A count is trusted for half of the space that it found. The other half is left for other senders. */
  #uncounted(appends: Append[]): string[] {
    const wanted = new Map<string, number>();
    for (const { mailboxes } of appends) for (const name of mailboxes) wanted.set(name, (wanted.get(name) ?? 0) + 1);
    return [...wanted].flatMap(([name, letters]) => {
      const space = this.#space.get(name);
      const recent = space && performance.now() - space.countedAt < countLastsMs;
      return recent && space.used + letters <= space.free / 2 ? [] : [name];
    });
  }

  /** Counts mailboxes, and returns what earlier tries left: topics of letters and tombstones, and ids in the log. */
  async #survey(doubtful: Append[], uncounted: string[]): Promise<Set<string>> {
    const { reader, limits } = this.#connection;
    await Promise.allSettled([this.#lastWrite]);
    const found = await reader.read(
      doubtful.flatMap(({ entry, mailboxes }) => [
        ...this.#log.traces(entry.id),
        ...mailboxes.flatMap((name) => this.#mailboxes.traces(name, entry.id)),
      ]),
    );
    const counts = await this.#mailboxes.count(uncounted);
    const countedAt = performance.now();
    for (const [name, space] of this.#space) {
      // The margin keeps the counts that this batch relies on.
      if (countedAt - space.countedAt > 60 * countLastsMs) this.#space.delete(name);
    }
    uncounted.forEach((name, index) => {
      this.#space.set(name, { free: limits.unreadMessages - (counts[index] ?? 0), countedAt, used: 0 });
    });
    return new Set([...found.keys()].map((topic) => (topic.startsWith("log/") ? lastLevel(topic) : topic)));
  }

  async #write({ entry, mailboxes }: Append, traces: Set<string>): Promise<{ full: string[] }> {
    const lacking = entry.fresh
      ? mailboxes
      : mailboxes.filter((name) => !this.#mailboxes.traces(name, entry.id).some((topic) => traces.has(topic)));
    const isFull = (name: string) => {
      const space = this.#space.get(name);
      return space !== undefined && space.used >= space.free;
    };
    // The log is written last, so an entry that is there was finished, and a mailbox that lacks it was full.
    if (traces.has(entry.id)) {
      await this.#lastWrite;
      return { full: [...lacking] };
    }
    const full = lacking.filter(isFull);
    if (full.length > 0 && full.length === mailboxes.length) return { full };

    const stamp = this.#connection.clock.next();
    const letters = lacking
      .filter((name) => !isFull(name))
      .map((name) => {
        const space = this.#space.get(name);
        if (space) space.used++;
        traces.add(topics.letter(name, entry.id));
        const body = entry.brief?.mailboxes.includes(name) ? entry.brief.body : entry.body;
        return this.#mailboxes.write(name, { id: entry.id, body }, stamp);
      });
    traces.add(entry.id);
    this.#lastWrite = Promise.all([...letters, this.#log.write(entry, stamp)]);
    await this.#lastWrite;
    return { full };
  }
}
