import type { Entry } from "@bridge-harness/core";
import { hourOf } from "./clock.ts";
import type { Connection } from "./connection.ts";
import type { Message } from "./link.ts";
import { decodeEntry, encodeEntry, type Stored } from "./stored.ts";
import { lastLevel, topics } from "./topics.ts";

/** A longer body has its own topic, so that counting or opening a mailbox does not download it. */
const inlineCharacters = 2_048;
const batch = { letters: 256, longBodies: 8 };
const tombstoneSeconds = 300;

/** A letter is one retained message, cleared when it is acknowledged. MQTT's own sessions would lose mail. */
export class Mailboxes {
  readonly #connection: Connection;
  /** The letters that `ack` may remove, and whether each has a long body. */
  readonly #yielded = new Map<string, boolean>();
  /** The ids in each mailbox that is being consumed. */
  readonly #followed = new Map<string, ReadonlySet<string>>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  write(mailbox: string, { id, body }: Entry, stamp: number): Promise<unknown> {
    const { link } = this.#connection;
    const topic = topics.letter(mailbox, id);
    if (body.length <= inlineCharacters) return link.put(topic, encodeEntry(stamp, body));
    return Promise.all([link.put(topics.body(mailbox, id), body), link.put(topic, encodeEntry(stamp))]);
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
    const counts = new Map<string | undefined, number>();
    const owner = (topic: string) => topic.split("/")[1];
    const mailboxOf = new Map(mailboxes.map((mailbox) => [owner(topics.letters(mailbox)), mailbox]));
    for (const [topic, payload] of await this.#connection.reader.read(mailboxes.map(topics.letters))) {
      const mailbox = mailboxOf.get(owner(topic)) ?? "";
      if (this.#decode(mailbox, topic, payload)) counts.set(mailbox, (counts.get(mailbox) ?? 0) + 1);
    }
    return mailboxes.map((mailbox) => counts.get(mailbox) ?? 0);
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
    await (writes.length > 0 ? Promise.all(writes) : link.barrier());
  }

  async *consume(mailbox: string, signal: AbortSignal): AsyncGenerator<readonly Entry[]> {
    const { link, feed, reader } = this.#connection;
    let due = new Map<string, Stored>();
    const known = new Set<string>();
    const apply = ({ topic, payload }: Pick<Message, "topic" | "payload">) => {
      const id = lastLevel(topic);
      const letter = this.#decode(mailbox, topic, payload);
      if (letter && !known.has(id)) {
        known.add(id);
        due.set(id, letter);
      } else if (payload === "" && topic === topics.letter(mailbox, id)) {
        known.delete(id);
        due.delete(id);
        this.#yielded.delete(topic);
      }
    };
    let early: Message[] | undefined = [];
    let wake = () => {};
    const onWake = () => wake();
    const stop = await feed.listen(topics.letters(mailbox), (message) => {
      if (early) early.push(message);
      else apply(message);
      wake();
    });
    signal.addEventListener("abort", onWake);
    link.ended.addEventListener("abort", onWake);
    try {
      for (const [topic, payload] of await reader.read([topics.letters(mailbox)])) apply({ topic, payload });
      // What happened during the replay is laid over it. Only then is no earlier letter still on its way.
      await link.barrier();
      early.forEach(apply);
      early = undefined;
      this.#followed.set(mailbox, known);
      const backlog = [...due.values()].sort((a, b) => a.stamp - b.stamp);
      due.clear();
      for (const letter of backlog) due.set(letter.id, letter);

      while (!signal.aborted) {
        link.ended.throwIfAborted();
        if (due.size === 0) {
          // A new map lets the letters be collected young, as in `Link`.
          due = new Map();
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
          continue;
        }
        const entries = await this.#open(mailbox, takeBatch(due));
        if (entries.length > 0 && !signal.aborted) yield entries;
      }
    } finally {
      signal.removeEventListener("abort", onWake);
      link.ended.removeEventListener("abort", onWake);
      if (this.#followed.get(mailbox) === known) this.#followed.delete(mailbox);
      stop();
    }
  }

  async #open(mailbox: string, letters: Stored[]): Promise<Entry[]> {
    const { link, reader } = this.#connection;
    const long = letters.filter(({ body }) => body === undefined);
    const bodies = await reader.read(long.map(({ id }) => topics.body(mailbox, id)));
    return letters.flatMap(({ id, body: inline }) => {
      const body = inline ?? bodies.get(topics.body(mailbox, id));
      if (body === undefined) {
        // Either another reader has just acknowledged it, or it is garbage that would count against the limit for ever.
        link.background(link.put(topics.letter(mailbox, id), ""));
        return [];
      }
      this.#yielded.set(topics.letter(mailbox, id), inline === undefined);
      return [{ id, body }];
    });
  }

  #decode(mailbox: string, topic: string, payload: string): Stored | undefined {
    const letter = decodeEntry(topic, payload);
    if (!letter || topic !== topics.letter(mailbox, letter.id)) return undefined;
    this.#connection.clock.observe(letter.stamp);
    return letter;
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
