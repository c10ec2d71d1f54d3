import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "@bridge-harness/core";
import { pushable } from "it-pushable";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { decodeLetter, encodeEntry, type Stored } from "./stored.ts";
import { type Tallies, tombstoneSeconds } from "./tallies.ts";
import { lastLevel, topics } from "./topics.ts";

/** A longer body has its own topic, so that opening a mailbox does not download it. */
const inlineCharacters = 2_048;
const batch = { letters: 256, longBodies: 8 };
/** Later mail waits through these pauses for a body that has not come. After them it goes ahead. */
const bodyPausesMs = [20, 100, 400, 1_500];
const lookAgainMs = 30_000;

/** A letter is one retained message, cleared when it is acknowledged. MQTT's own sessions would lose mail. */
export class Mailboxes {
  readonly #connection: Connection;
  readonly #tallies: Tallies;
  /** The letters that `ack` may remove, and whether each has a long body. */
  readonly #yielded = new Map<string, boolean>();
  /** The ids in each mailbox that is being consumed. */
  readonly #followed = new Map<string, ReadonlySet<string>>();

  constructor(connection: Connection, tallies: Tallies) {
    this.#connection = connection;
    this.#tallies = tallies;
  }

  /** Stores a body that is too long for its letter. Await it first, so that a refused body leaves no letter. */
  writeBody(mailbox: string, { id, body }: Entry): Promise<void> | undefined {
    return body.length > inlineCharacters ? this.#connection.link.put(topics.body(mailbox, id), body) : undefined;
  }

  writeLetter(mailbox: string, { id, body }: Entry, stamp: number): Promise<void> {
    const inline = body.length > inlineCharacters ? undefined : body;
    return this.#connection.link.put(topics.letter(mailbox, id), encodeEntry(stamp, inline));
  }

  /** The topics, any of which shows that a mailbox has or lately had this letter. Read them in this order. */
  traces(mailbox: string, id: string): string[] {
    const tombstones = this.#connection.clock.recentHours().map((hour) => topics.tombstone(hour, mailbox, id));
    return [topics.letter(mailbox, id), ...tombstones];
  }

  async count(mailboxes: readonly string[]): Promise<number[]> {
    // Every `read` counts its own mailbox. Replaying that would make draining a backlog quadratic.
    const followed = mailboxes.length === 1 ? this.#followed.get(mailboxes[0] ?? "") : undefined;
    if (followed) {
      await this.#connection.link.barrier();
      if (this.#followed.get(mailboxes[0] ?? "") === followed) return [followed.size];
    }
    const tallies = await this.#tallies.read(mailboxes, this.#connection.copies);
    return mailboxes.map((mailbox) => tallies.get(mailbox)?.count ?? 0);
  }

  async ack(mailbox: string, ids: readonly string[]): Promise<void> {
    const { link, clock } = this.#connection;
    const writes: Promise<void>[] = [];
    for (const id of ids) {
      const topic = topics.letter(mailbox, id);
      const long = this.#yielded.get(topic);
      if (!this.#yielded.delete(topic)) continue;
      // The tombstone comes first: a sender that retries finds either it or the letter.
      writes.push(link.put(topics.tombstone(hourOf(clock.now()), mailbox, id), "1", { seconds: tombstoneSeconds }));
      writes.push(link.put(topic, ""));
      if (long) writes.push(link.put(topics.body(mailbox, id), ""));
    }
    await (writes.length > 0 ? Promise.all([...writes, this.#tallies.outdate(mailbox)]) : link.barrier());
  }

  async *consume(mailbox: string, signal: AbortSignal): AsyncGenerator<readonly Entry[]> {
    const { link, copies, clock } = this.#connection;
    const known = new Set<string>();
    /** The letters that are yet to be yielded, in order. */
    const due = new Map<string, Stored>();
    const wakes = pushable<true>({ objectMode: true });
    const wake = () => wakes.readableLength === 0 && wakes.push(true);
    const stop = await copies.follow([topics.letters(mailbox)], (topic, payload) => {
      const id = lastLevel(topic);
      const letter = decodeLetter(mailbox, topic, payload);
      if (letter && !known.has(id)) {
        clock.observe(letter.stamp);
        known.add(id);
        due.set(id, letter);
        wake();
      } else if (payload === "" && topic === topics.letter(mailbox, id)) {
        known.delete(id);
        due.delete(id);
        this.#yielded.delete(topic);
      }
    });
    // A replay comes in no order.
    for (const letter of [...due.values()].sort((a, b) => a.stamp - b.stamp)) {
      due.delete(letter.id);
      due.set(letter.id, letter);
    }
    /** Letters whose bodies have not come. They stay stored. */
    const bodiless = new Map<string, Stored>();
    const lookAgain = setInterval(() => {
      for (const [id, letter] of bodiless) {
        if (known.has(id)) due.set(id, letter);
        else bodiless.delete(id);
      }
      wake();
    }, lookAgainMs).unref();
    this.#followed.set(mailbox, known);
    signal.addEventListener("abort", wake);
    link.ended.addEventListener("abort", wake);
    wake();
    try {
      for await (const _ of wakes) {
        while (!signal.aborted && !link.ended.aborted && due.size > 0) {
          const letters = takeBatch(due);
          const awaited = (id: string) => known.has(id) && !bodiless.has(id) && !signal.aborted;
          const bodies = await this.#readBodies(mailbox, letters, awaited);
          const entries: Entry[] = [];
          for (const letter of letters) {
            const { id, body = bodies.get(id) } = letter;
            if (body === undefined) {
              bodiless.set(id, letter);
              continue;
            }
            bodiless.delete(id);
            this.#yielded.set(topics.letter(mailbox, id), letter.body === undefined);
            entries.push({ id, body });
          }
          if (entries.length > 0 && !signal.aborted) yield entries;
        }
        if (signal.aborted) return;
        link.ended.throwIfAborted();
      }
    } finally {
      clearInterval(lookAgain);
      signal.removeEventListener("abort", wake);
      link.ended.removeEventListener("abort", wake);
      if (this.#followed.get(mailbox) === known) this.#followed.delete(mailbox);
      stop();
    }
  }

  /** The long bodies of these letters, by id. One that is missing is asked for again while it is `awaited`. */
  async #readBodies(
    mailbox: string,
    letters: Stored[],
    awaited: (id: string) => boolean,
  ): Promise<Map<string, string>> {
    const bodies = new Map<string, string>();
    let missing = letters.filter(({ body }) => body === undefined).map(({ id }) => id);
    for (const pauseMs of [0, ...bodyPausesMs]) {
      if (missing.length === 0) break;
      if (pauseMs > 0) await sleep(pauseMs);
      const found = await this.#connection.reader.read(missing.map((id) => topics.body(mailbox, id)));
      for (const [topic, body] of found) bodies.set(lastLevel(topic), body);
      missing = missing.filter((id) => !bodies.has(id) && awaited(id));
    }
    return bodies;
  }
}

function takeBatch(due: Map<string, Stored>): Stored[] {
  const letters: Stored[] = [];
  let longBodies = 0;
  for (const letter of due.values()) {
    due.delete(letter.id);
    letters.push(letter);
    if (letter.body === undefined) longBodies++;
    if (letters.length === batch.letters || longBodies === batch.longBodies) break;
  }
  return letters;
}
