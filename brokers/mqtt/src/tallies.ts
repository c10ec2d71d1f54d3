import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import type { Reader, Retained } from "./reader.ts";
import { decodeJson, decodeLetter } from "./stored.ts";
import { lastLevel, topics } from "./topics.ts";

/** How long after the letters were last counted one by one a tally is believed. */
export const trustedHours: number = 6 * 24;
const expiry = { seconds: (trustedHours + 24) * 3_600 };
/** A *tombstone* says that a letter was acknowledged, so that a sender's retry does not store it again. */
export const tombstoneSeconds = 300;
/** Version 0.1 writes `1` in a tombstone, and leaves the tallies as they are. */
export const talliedTombstone = "2";
const outdated = "outdated";
const unknown = "?";

const Stored = z.object({ count: z.number(), newest: z.number(), since: z.number(), readAt: z.number() });

export interface Tally {
  readonly count: number;
  /** No letter has a later stamp. */
  readonly newest: number;
  /** The hour from which a client that keeps no tallies may have changed the mailbox unseen. */
  readonly since: number;
  /** A client that keeps tallies last acknowledged a letter no later than this stamp. */
  readonly readAt: number;
  /** Absent if this tally is not stored. */
  readonly topic?: string;
}

interface Candidate {
  readonly mailbox: string;
  readonly tally: Tally;
}

type Source = Pick<Reader, "read">;

/**
 * MQTT can count messages only by downloading them, so each mailbox has a retained *tally* of its letters. It is a
 * cache: whenever it is in doubt, the letters are counted again.
 *
 * There is no compare-and-swap, so every new tally has a topic of its own, and its writer clears only those that it
 * took into account. Writers that race thus leave several, and a tally is believed only while it is the only one.
 */
export class Tallies {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Includes every confirmed append and acknowledgement. */
  async read(mailboxes: readonly string[], source: Source): Promise<Map<string, Tally>> {
    const { clock } = this.#connection;
    const stored = await readEach(source, mailboxes, (mailbox) => topics.tally(mailbox, "+"));
    const oldest = hourOf(clock.now()) - trustedHours;
    const sole = [...stored].flatMap(([mailbox, found]) => {
      const [[topic, payload] = [], rival] = found;
      const tally = decodeJson(Stored, payload);
      return tally && !rival && tally.since >= oldest ? [{ mailbox, tally: { ...tally, topic } }] : [];
    });
    const untalliedHour = await this.#lastUntalliedHour(sole, source);
    const unchanged = sole.filter(({ tally }) => tally.since > untalliedHour);
    const believed = await this.#withoutUntalliedAcks(unchanged, source);
    const tallies = new Map<string, Tally>(believed.map(({ mailbox, tally }) => [mailbox, tally]));

    const doubted = new Map([...stored].filter(([mailbox]) => !tallies.has(mailbox)));
    // While a client that keeps no tallies is at work, a new tally would not be believed either. It is stored only to
    // replace several, which would otherwise pile up.
    const worthStoring = untalliedHour < this.#since() || [...doubted.values()].some(({ size }) => size > 1);
    const recounted = worthStoring ? this.#recount(doubted, source) : this.#download(doubted, source);
    for (const [mailbox, tally] of await recounted) tallies.set(mailbox, tally);
    for (const { newest } of tallies.values()) clock.observe(newest);
    return tallies;
  }

  /** Stores `count` letters through `write`, and then the tally that follows from `before`. */
  add(
    mailbox: string,
    before: Tally,
    count: number,
    write: () => Promise<unknown>,
  ): { after: Tally; written: Promise<unknown> } {
    const { link, clock } = this.#connection;
    const topic = newTopic(mailbox);
    const after = { count: before.count + count, newest: clock.now(), since: before.since, readAt: before.readAt };
    const written = Promise.all([
      // If we are killed between two letters, this is left beside the old tally.
      count > 1 && link.put(topic, unknown, expiry),
      write(),
      link.put(topic, JSON.stringify(after), expiry),
      before.topic && link.put(before.topic, ""),
    ]);
    return { after: { ...after, topic }, written };
  }

  /** To be called after any other change to a mailbox. It puts a second record beside the tally. */
  outdate(mailbox: string): Promise<void> {
    return this.#connection.link.put(topics.tally(mailbox, outdated), unknown, expiry);
  }

  /** Clients that keep no tallies log every send and every delivery, which shows in the list of hours. */
  async #lastUntalliedHour(candidates: readonly Candidate[], source: Source): Promise<number> {
    const first = candidates.reduce((hour, { tally }) => Math.min(hour, tally.since), this.#since());
    const last = Math.max(...this.#connection.clock.recentHours());
    const hours = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    const found = await source.read(hours.map(topics.untalliedHour));
    return hours.findLast((hour) => found.has(topics.untalliedHour(hour))) ?? Number.NEGATIVE_INFINITY;
  }

  /**
   * What they acknowledge without logging a receipt shows only in its tombstone. A mailbox that another client has just
   * read is not checked, as it may have thousands.
   */
  async #withoutUntalliedAcks(candidates: readonly Candidate[], source: Source): Promise<Candidate[]> {
    const { clock } = this.#connection;
    const filtersOf = ({ mailbox }: Candidate) => clock.recentHours().map((hour) => topics.tombstones(hour, mailbox));
    const quiet = candidates.filter(
      ({ tally }) => tally.count > 0 && clock.now() - tally.readAt > tombstoneSeconds * 1e6,
    );
    const tombstones = [...(await source.read(quiet.flatMap(filtersOf)))];
    const folders = new Set(tombstones.flatMap(([topic, text]) => (text === talliedTombstone ? [] : folderOf(topic))));
    return candidates.filter((candidate) => !filtersOf(candidate).some((filter) => folders.has(folderOf(filter))));
  }

  /** The old tallies are cleared before the download, so a change that it misses leaves a record of its own. */
  async #recount(doubted: ReadonlyMap<string, Retained>, source: Source): Promise<Map<string, Tally>> {
    const { link } = this.#connection;
    const places = new Map<string, string>();
    const clearing = [...doubted].flatMap(([mailbox, old]) => {
      if (old.size === 0) return [];
      const topic = newTopic(mailbox);
      places.set(mailbox, topic);
      // With no record at all, a writer that still goes by an old tally would be believed.
      return [link.put(topic, unknown, expiry), ...[...old.keys()].map((each) => link.put(each, ""))];
    });
    await Promise.all(clearing);
    const tallies = await this.#download(doubted, source);
    const storing = [...tallies].flatMap(([mailbox, tally]) => {
      if (tally.count === 0 && !places.has(mailbox)) return [];
      const topic = places.get(mailbox) ?? newTopic(mailbox);
      tallies.set(mailbox, { ...tally, topic });
      return link.put(topic, JSON.stringify(tally), expiry);
    });
    await Promise.all(storing);
    return tallies;
  }

  /** `doubted` holds each mailbox's old tallies. */
  async #download(doubted: ReadonlyMap<string, Retained>, source: Source): Promise<Map<string, Tally>> {
    const [since, now] = [this.#since(), this.#connection.clock.now()];
    const tallies = new Map<string, Tally>();
    for (const [mailbox, found] of await readEach(source, [...doubted.keys()], topics.letters)) {
      const stamps = [...found].flatMap(([topic, payload]) => decodeLetter(mailbox, topic, payload)?.stamp ?? []);
      const reads = [...(doubted.get(mailbox)?.values() ?? [])].map((old) => decodeJson(Stored, old)?.readAt ?? now);
      tallies.set(mailbox, { count: stamps.length, newest: latest(stamps), since, readAt: latest(reads) });
    }
    return tallies;
  }

  #since(): number {
    return Math.min(...this.#connection.clock.recentHours());
  }
}

const newTopic = (mailbox: string) => topics.tally(mailbox, randomUUID().slice(-12));
const latest = (stamps: readonly number[]) => stamps.reduce((a, b) => Math.max(a, b), 0);
const folderOf = (topic: string) => topic.slice(0, -lastLevel(topic).length - 1);

/** What a filter finds for each mailbox. Its second level must be the mailbox. */
async function readEach(source: Source, mailboxes: readonly string[], filterOf: (mailbox: string) => string) {
  const owner = (topic: string) => topic.split("/")[1];
  const found = new Map<string, Retained>(mailboxes.map((mailbox) => [mailbox, new Map()]));
  const byOwner = new Map([...found].map(([mailbox, messages]) => [owner(filterOf(mailbox)), messages]));
  for (const [topic, payload] of await source.read(mailboxes.map(filterOf)))
    byOwner.get(owner(topic))?.set(topic, payload);
  return found;
}
