import pLimit from "p-limit";
import type { Link } from "./link.ts";
import type { Replays } from "./replays.ts";
import { shardLevel } from "./topics.ts";

/** Payloads by topic. */
export type Retained = Map<string, string>;

const filtersAtOnce = 250;
const attempts = 10;

/**
 * Reads retained messages, however many there are. A default Mosquitto silently cuts a replay short once 1,000
 * messages are queued, so one that lost anything is read again in parts. Such an overflow would take live messages with
 * it, which is why the reader has a connection of its own.
 */
export class Reader {
  readonly #link: Link;
  readonly #replays: Replays;
  readonly #oneAtATime = pLimit(1);

  constructor(link: Link, replays: Replays) {
    this.#link = link;
    this.#replays = replays;
  }

  /** Sees every write that was confirmed before the call. Filters are read in their order. */
  async read(filters: readonly string[]): Promise<Retained> {
    const found: Retained = new Map();
    const distinct = [...new Set(filters)];
    for (let start = 0; start < distinct.length; start += filtersAtOnce) {
      await this.#collect(distinct.slice(start, start + filtersAtOnce), found, attempts);
    }
    return found;
  }

  async #collect(filters: string[], found: Retained, attemptsLeft: number): Promise<void> {
    const { messages, complete } = await this.#oneAtATime(() => this.#replay(filters));
    if (complete) {
      for (const [topic, payload] of messages) found.set(topic, payload);
      return;
    }
    if (attemptsLeft === 0) throw this.#link.lose("it keeps discarding messages, so raise its max_queued_messages");
    const parts = messages.size > 1 ? split(filters) : [filters];
    for (const part of parts) await this.#collect(part, found, parts.length > 1 ? attempts : attemptsLeft - 1);
  }

  async #replay(filters: string[]): Promise<{ messages: Retained; complete: boolean }> {
    const arrived: Retained = new Map();
    const [unsubscribe, complete] = await Promise.all([
      this.#link.subscribe(filters, true, ({ topic, payload, replayed }) => {
        if (replayed) arrived.set(topic, payload);
      }),
      this.#replays.complete(),
    ]);
    unsubscribe();
    // The handler can outlive the next young collections, and would take every payload into the old heap with it.
    const messages = new Map(arrived);
    arrived.clear();
    return { messages, complete };
  }
}

function split(filters: string[]): string[][] {
  const [first = ""] = filters;
  const half = Math.ceil(filters.length / 2);
  if (filters.length > 1) return [filters.slice(0, half), filters.slice(half)];
  if (!first.includes(shardLevel)) return [filters];
  return [..."0123456789abcdef"].map((digit) => [first.replace(shardLevel, digit)]);
}
