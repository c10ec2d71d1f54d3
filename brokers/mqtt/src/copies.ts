import QuickLRU from "quick-lru";
import type { Feed } from "./feed.ts";
import type { Link, Message } from "./link.ts";
import type { Reader, Retained } from "./reader.ts";

const idleMs = 8_000;

/** Retained messages that live ones keep up to date. */
interface Copy {
  readonly messages: Retained;
  stop(): void;
}

/**
 * Reads like {@link Reader}, but keeps a copy of what is read again and again, so that a client that polls is sent only
 * what changes. A copy that goes unused is dropped. Unlike a `Mirror`, it may be of any size.
 */
export class Copies {
  readonly #link: Link;
  readonly #feed: Feed;
  readonly #reader: Reader;
  readonly #readLately = new QuickLRU<string, true>({ maxSize: 100, maxAge: idleMs });
  readonly #kept = new Map<string, { copy: Promise<Copy>; idle: NodeJS.Timeout; readers: number }>();

  constructor(link: Link, feed: Feed, reader: Reader) {
    this.#link = link;
    this.#feed = feed;
    this.#reader = reader;
    void link.closed.then(() => {
      for (const { idle } of this.#kept.values()) clearTimeout(idle);
    });
  }

  /** Sees every write that was confirmed before the call. */
  async read(filters: readonly string[]): Promise<Retained> {
    const key = filters.toSorted().join("\n");
    if (filters.length === 0 || !(this.#kept.has(key) || this.#readLately.has(key))) {
      this.#readLately.set(key, true);
      return this.#reader.read(filters);
    }
    const kept = this.#kept.get(key) ?? this.#keep(key, filters);
    kept.readers++;
    try {
      const [{ messages }] = await Promise.all([kept.copy, this.#link.barrier()]);
      return new Map(messages);
    } finally {
      kept.readers--;
      kept.idle.refresh();
    }
  }

  /**
   * Gives `apply` each retained message, and from then on each live one. Resolves, with the way to stop, once it has
   * been given everything that is stored.
   */
  async follow(filters: readonly string[], apply: (topic: string, payload: string) => void): Promise<() => void> {
    let early: Message[] | undefined = [];
    const receive = (message: Message) => (early ? early.push(message) : apply(message.topic, message.payload));
    const stops = await Promise.all(filters.map((filter) => this.#feed.listen(filter, receive)));
    for (const [topic, payload] of await this.#reader.read(filters)) apply(topic, payload);
    // What was published during the replay is at least as new as it, so it is laid over it.
    await this.#link.barrier();
    for (const { topic, payload } of early) apply(topic, payload);
    early = undefined;
    return () => {
      for (const stop of stops) stop();
    };
  }

  async #open(filters: readonly string[]): Promise<Copy> {
    const messages: Retained = new Map();
    const stop = await this.follow(filters, (topic, payload) =>
      payload ? messages.set(topic, payload) : messages.delete(topic),
    );
    return { messages, stop };
  }

  #keep(key: string, filters: readonly string[]) {
    const copy = this.#open(filters);
    const idle = setTimeout(() => {
      if (kept.readers > 0) return;
      this.#kept.delete(key);
      this.#link.background(copy.then(({ stop }) => stop()));
    }, idleMs).unref();
    const kept = { copy, idle, readers: 0 };
    this.#kept.set(key, kept);
    return kept;
  }
}
