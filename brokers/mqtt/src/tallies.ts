import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import type { Reader, Retained } from "./reader.ts";
import { decodeJson, decodeLetter } from "./stored.ts";
import { topics } from "./topics.ts";

/** How long after the letters were last counted one by one a tally is believed. */
const trustedHours = 6 * 24;
const expiry = { seconds: (trustedHours + 24) * 3_600 };
/** A *tombstone* says that a letter was acknowledged, so that a sender's retry does not store it again. */
export const tombstoneSeconds = 300;
const outdated = "outdated";
const unknown = "?";

const Stored = z.object({ count: z.number(), newest: z.number(), countedIn: z.number() });

export interface Tally {
  readonly count: number;
  /** No letter has a later stamp. */
  readonly newest: number;
  /** The hour in which its letters were last counted one by one. */
  readonly countedIn: number;
  /** Absent if this tally is not stored. */
  readonly topic?: string;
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
    const tallies = new Map<string, Tally>();
    for (const [mailbox, [[topic, payload] = [], rival]] of stored) {
      const tally = decodeJson(Stored, payload);
      if (tally && !rival && tally.countedIn >= oldest) tallies.set(mailbox, { ...tally, topic });
    }
    const doubted = new Map([...stored].filter(([mailbox]) => !tallies.has(mailbox)));
    for (const [mailbox, tally] of await this.#recount(doubted, source)) tallies.set(mailbox, tally);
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
    const after = { count: before.count + count, newest: clock.now(), countedIn: before.countedIn };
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
    const tallies = await this.#download([...doubted.keys()], source);
    const storing = [...tallies].flatMap(([mailbox, tally]) => {
      if (tally.count === 0 && !places.has(mailbox)) return [];
      const topic = places.get(mailbox) ?? newTopic(mailbox);
      tallies.set(mailbox, { ...tally, topic });
      return link.put(topic, JSON.stringify(tally), expiry);
    });
    await Promise.all(storing);
    return tallies;
  }

  async #download(mailboxes: readonly string[], source: Source): Promise<Map<string, Tally>> {
    const countedIn = hourOf(this.#connection.clock.now());
    const tallies = new Map<string, Tally>();
    for (const [mailbox, found] of await readEach(source, mailboxes, topics.letters)) {
      const stamps = [...found].flatMap(([topic, payload]) => decodeLetter(mailbox, topic, payload)?.stamp ?? []);
      tallies.set(mailbox, { count: stamps.length, newest: latest(stamps), countedIn });
    }
    return tallies;
  }
}

const newTopic = (mailbox: string) => topics.tally(mailbox, randomUUID().slice(-12));
const latest = (stamps: readonly number[]) => stamps.reduce((a, b) => Math.max(a, b), 0);

/** What a filter finds for each mailbox. Its second level must be the mailbox. */
async function readEach(source: Source, mailboxes: readonly string[], filterOf: (mailbox: string) => string) {
  const owner = (topic: string) => topic.split("/")[1];
  const found = new Map<string, Retained>(mailboxes.map((mailbox) => [mailbox, new Map()]));
  const byOwner = new Map([...found].map(([mailbox, messages]) => [owner(filterOf(mailbox)), messages]));
  for (const [topic, payload] of await source.read(mailboxes.map(filterOf)))
    byOwner.get(owner(topic))?.set(topic, payload);
  return found;
}
