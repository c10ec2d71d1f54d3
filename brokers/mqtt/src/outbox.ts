import type { Entry, NewEntry } from "@bridge-harness/core";
import { pushableV } from "it-pushable";
import type { Connection } from "./connection.ts";
import type { LogWriter } from "./log-writer.ts";
import type { Mailboxes } from "./mailboxes.ts";
import type { Tallies, Tally } from "./tallies.ts";
import { lastLevel, topics } from "./topics.ts";

const appendsAtOnce = 250;
const countLastsMs = 10_000;

interface Append {
  readonly entry: NewEntry;
  readonly mailboxes: readonly string[];
  resolve(result: { full: string[] }): void;
  reject(error: unknown): void;
}

/** What an append has to store. */
interface Plan {
  readonly append: Append;
  readonly full: string[];
  /** By mailbox. */
  readonly letters: ReadonlyMap<string, Entry>;
  /** Absent if there is nothing to store. */
  readonly stamp?: number;
}

/** The space that a mailbox had when it was last counted, and how much of it we have used since. */
interface Space {
  readonly free: number;
  readonly countedAt: number;
  used: number;
  /** As we last read or stored it. */
  tally: Tally;
}

/** Appends in the order of the calls. The server checks nothing, so repeats and full mailboxes are found here. */
export class Outbox {
  readonly #connection: Connection;
  readonly #mailboxes: Mailboxes;
  readonly #tallies: Tallies;
  readonly #log: LogWriter;
  readonly #queue = pushableV<Append>({ objectMode: true });
  readonly #space = new Map<string, Space>();
  /** Settles once the server has answered every write so far. */
  #answered: Promise<unknown> = Promise.resolve();

  constructor(connection: Connection, mailboxes: Mailboxes, tallies: Tallies, log: LogWriter) {
    this.#connection = connection;
    this.#mailboxes = mailboxes;
    this.#tallies = tallies;
    this.#log = log;
    void this.#drain();
  }

  append(entry: NewEntry, mailboxes: readonly string[]): Promise<{ full: string[] }> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ entry, mailboxes: [...new Set(mailboxes)], resolve, reject });
    });
  }

  async #drain(): Promise<void> {
    for await (const waiting of this.#queue) {
      while (waiting.length > 0) {
        const appends = waiting.splice(0, appendsAtOnce);
        try {
          const traces = await this.#survey(appends);
          const plans = appends.map((append) => this.#plan(append, traces));
          this.#write(await this.#writeBodies(plans));
        } catch (error) {
          for (const append of appends) append.reject(error);
        }
      }
    }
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
  async #survey(appends: Append[]): Promise<Set<string>> {
    const { reader, limits } = this.#connection;
    const retries = appends.filter(({ entry }) => !entry.fresh);
    const uncounted = this.#uncounted(appends);
    if (retries.length + uncounted.length === 0) return new Set();
    await this.#answered;
    const found = await reader.read(
      retries.flatMap(({ entry, mailboxes }) => [
        ...this.#log.traces(entry.id),
        ...mailboxes.flatMap((name) => this.#mailboxes.traces(name, entry.id)),
      ]),
    );
    const tallies = await this.#tallies.read(uncounted, reader);
    const countedAt = performance.now();
    for (const [name, space] of this.#space) {
      // Only long after they have run out, since this batch may rely on a count that ran out while we were reading.
      if (countedAt - space.countedAt > 60 * countLastsMs) this.#space.delete(name);
    }
    for (const [name, tally] of tallies) {
      this.#space.set(name, { free: limits.unreadMessages - tally.count, countedAt, used: 0, tally });
    }
    return new Set([...found.keys()].map((topic) => (topic.startsWith("log/") ? lastLevel(topic) : topic)));
  }

  /** Adds what it plans to `traces`, so that a repeat in the same batch adds nothing. */
  #plan(append: Append, traces: Set<string>): Plan {
    const { entry, mailboxes } = append;
    const letters = new Map<string, Entry>();
    const lacking = mailboxes.filter(
      (name) => entry.fresh || !this.#mailboxes.traces(name, entry.id).some((topic) => traces.has(topic)),
    );
    // The log is written last, so an entry that is there was finished, and a mailbox that lacks it was full.
    if (traces.has(entry.id)) return { append, letters, full: lacking };

    const full: string[] = [];
    const brief = new Set(entry.brief?.mailboxes);
    for (const name of lacking) {
      const space = this.#space.get(name);
      if (space && space.used >= space.free) {
        full.push(name);
        continue;
      }
      if (space) space.used++;
      traces.add(topics.letter(name, entry.id));
      letters.set(name, { id: entry.id, body: entry.brief && brief.has(name) ? entry.brief.body : entry.body });
    }
    if (full.length > 0 && full.length === mailboxes.length) return { append, letters, full };
    traces.add(entry.id);
    return { append, letters, full, stamp: this.#connection.clock.next() };
  }

  /** Returns the plans whose long bodies are all stored, and rejects the others. */
  async #writeBodies(plans: Plan[]): Promise<Plan[]> {
    const stored = plans.map(async (plan) => {
      try {
        await Promise.all([...plan.letters].map(([name, letter]) => this.#mailboxes.writeBody(name, letter)));
        return [plan];
      } catch (error) {
        plan.append.reject(error);
        return [];
      }
    });
    return (await Promise.all(stored)).flat();
  }

  /** Goes mailbox by mailbox, so that each one's tally directly follows its letters. The log comes last. */
  #write(plans: Plan[]): void {
    const byMailbox = new Map<string, Plan[]>();
    for (const plan of plans) {
      for (const name of plan.append.mailboxes) {
        if (!byMailbox.get(name)?.push(plan)) byMailbox.set(name, [plan]);
      }
    }
    const filled = [...byMailbox].map(([name, itsPlans]) => this.#fill(name, itsPlans));
    const logged = plans.map(
      ({ append: { entry, reject }, stamp }) => stamp && this.#log.write(entry, stamp).catch(reject),
    );
    // A repeat stores nothing, but must not be confirmed before its first try is.
    this.#answered = Promise.all([this.#answered, ...filled, ...logged]).then(() => {
      const { ended } = this.#connection.link;
      for (const { append, full } of plans) {
        if (ended.aborted) append.reject(ended.reason);
        else append.resolve({ full });
      }
    });
  }

  /** Stores one mailbox's letters and its tally. It rejects the plans whose letters are refused, and never itself. */
  async #fill(name: string, plans: Plan[]): Promise<void> {
    const space = this.#space.get(name);
    const count = plans.filter(({ letters }) => letters.has(name)).length;
    // An earlier try may have stored its letter and no tally.
    let inDoubt = plans.some(({ append, letters, stamp }) => !append.entry.fresh && stamp && !letters.has(name));
    const writeLetters = () =>
      Promise.all(
        plans.map(async ({ append, letters, stamp }) => {
          const letter = letters.get(name);
          if (!letter || !stamp) return;
          await this.#mailboxes.writeLetter(name, letter, stamp).catch((error: unknown) => {
            inDoubt = true;
            append.reject(error);
          });
        }),
      );
    try {
      if (space && count > 0) {
        const { after, written } = this.#tallies.add(name, space.tally, count, writeLetters);
        space.tally = after;
        await written;
      }
      if (inDoubt) await this.#tallies.outdate(name);
    } catch (error) {
      for (const { append } of plans) append.reject(error);
    }
  }
}
