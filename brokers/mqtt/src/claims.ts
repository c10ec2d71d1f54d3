import { setTimeout as sleep } from "node:timers/promises";
import type { Claims, Key } from "@bridge-harness/core";
import pLimit, { type LimitFunction } from "p-limit";
import * as z from "zod/mini";
import type { Heartbeat, Holder } from "./heartbeat.ts";
import type { Link } from "./link.ts";
import type { Mirror } from "./mirror.ts";
import { decodeJson } from "./stored.ts";
import { lastLevel, topics } from "./topics.ts";

const StoredBid = z.object({ session: z.string(), note: z.optional(z.string()) });

/** A bid with a note has won. */
interface Bid extends Holder {
  readonly topic: string;
  readonly note?: string | undefined;
}

/**
 * MQTT has no compare-and-swap, so this is the one-bit mutual exclusion of Burns and Lamport. Each contender has its own
 * retained bid, and wins only if it finds itself alone after placing it. Of several, all but the one whose topic sorts first
 * withdraw their bids until it has won or gone.
 */
export class BidClaims implements Claims {
  readonly #link: Link;
  readonly #mirror: Mirror;
  readonly #heartbeat: Heartbeat;
  readonly #evict: (session: string) => Promise<void>;
  /** The topics of our bids that have won. */
  readonly #held = new Set<string>();
  readonly #turns = new Map<string, LimitFunction>();

  constructor(link: Link, mirror: Mirror, heartbeat: Heartbeat, evict: (session: string) => Promise<void>) {
    this.#link = link;
    this.#mirror = mirror;
    this.#heartbeat = heartbeat;
    this.#evict = evict;
  }

  claim(key: Key, note: string, { fencing = false }: { readonly fencing?: boolean } = {}): Promise<boolean> {
    return this.#inTurn(key, (own) =>
      this.#held.has(own) ? this.#keep(key, own, note) : this.#take(key, own, note, fencing),
    );
  }

  release(key: Key): Promise<void> {
    return this.#inTurn(key, (own) => (this.#held.delete(own) ? this.#link.put(own, "") : this.#link.barrier()));
  }

  async notes(keys: readonly Key[]): Promise<(string | undefined)[]> {
    return (await this.#liveBids(keys, 0)).map((bids) => bids.find(hasWon)?.note);
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#held].map((own) => this.#link.put(own, "")));
  }

  async #take(key: Key, own: string, note: string, fencing: boolean): Promise<boolean> {
    let bidding = true;
    this.#link.background(this.#bid(own));
    for (let pauseMs = 2; ; pauseMs = Math.min(2 * pauseMs, 250)) {
      const [bids = []] = await this.#liveBids([key], 1, fencing);
      const rivals = bids.filter(({ topic }) => topic !== own);
      if (rivals.some(hasWon)) {
        if (bidding) await this.#link.put(own, "");
        return false;
      }
      if (rivals.length === 0 && bids.length === 1) {
        await this.#bid(own, note);
        this.#heartbeat.assertAlive();
        this.#held.add(own);
        return true;
      }
      bidding = rivals.every(({ topic }) => own < topic);
      const placed = bids.length > rivals.length;
      if (bidding === placed) await sleep(pauseMs);
      else await (bidding ? this.#bid(own) : this.#link.put(own, ""));
    }
  }

  async #keep(key: Key, own: string, note: string): Promise<boolean> {
    const [bids = []] = await this.#liveBids([key]);
    const [winner, ...others] = bids.filter(hasWon);
    if (winner?.topic !== own || others.length > 0) {
      this.#held.delete(own);
      await this.#link.put(own, "");
      return false;
    }
    if (winner.note !== note) await this.#bid(own, note);
    return true;
  }

  #bid(own: string, note?: string): Promise<void> {
    return this.#link.put(own, JSON.stringify({ session: this.#heartbeat.self.session, note }));
  }

  /** Also clears the bids of ended connections, whose will could clear only their heartbeat. */
  async #liveBids(keys: readonly Key[], qos: 0 | 1 = 1, fencing = false): Promise<Bid[][]> {
    const filters = keys.map((key) => topics.bid(key, "+"));
    const bids = (await this.#mirror.read(filters, this.#link.barrier(qos))).map((messages) =>
      [...messages.values()].flatMap(({ topic, payload }) => {
        const bid = decodeJson(StoredBid, payload);
        return bid ? [{ ...bid, topic, connection: lastLevel(topic) }] : [];
      }),
    );
    const living = await this.#heartbeat.living(bids.flat());
    for (const bid of bids.flat().filter((each) => !living.has(each))) {
      // A heartbeat runs out long before the server gives up on a silent connection, which could write until then.
      if (fencing && hasWon(bid) && bid.session !== this.#heartbeat.self.session) await this.#evict(bid.session);
      this.#link.background(this.#link.put(bid.topic, ""));
    }
    return bids.map((each) => each.filter((bid) => living.has(bid)));
  }

  /** One connection has one bid per key, so its calls on a key take turns. */
  #inTurn<T>(key: Key, work: (own: string) => Promise<T>): Promise<T> {
    const own = topics.bid(key, this.#heartbeat.self.connection);
    const turns = this.#turns.get(own) ?? pLimit(1);
    this.#turns.set(own, turns);
    return turns(work, own).finally(() => {
      if (turns.activeCount + turns.pendingCount === 0) this.#turns.delete(own);
    });
  }
}

const hasWon = (bid: Bid) => bid.note !== undefined;
