import QuickLRU from "quick-lru";
import type { Broker, Entry } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { decodeEnvelope, isMessage } from "../protocol/envelope.ts";
import type { Message, Receipt } from "../protocol/message.ts";

const mostCaughtUp = 50_000;

/** Follows the log across reconnects, with no gap and no repeat. It takes nothing from any mailbox. */
export class Traffic {
  readonly #link: Link;
  readonly #listeners = new Set<(event: Message | Receipt) => void>();
  readonly #seen = new QuickLRU<string, true>({ maxSize: 2000 });
  #following: Broker | undefined;
  #attached: Promise<void> = Promise.resolve();
  /** The newest entry that the listeners need not get; empty if the log was. */
  #last: string | undefined;

  constructor(link: Link) {
    this.#link = link;
    link.onConnect(async (broker) => {
      if (this.#last !== undefined) await this.#attach(broker);
    });
  }

  async add(listener: (event: Message | Receipt) => void): Promise<() => void> {
    await this.#link.call((broker) => this.#attach(broker));
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #attach(broker: Broker): Promise<void> {
    if (this.#following !== broker) this.#attached = this.#follow(broker);
    this.#following = broker;
    return this.#attached;
  }

  async #follow(broker: Broker): Promise<void> {
    let early: Entry[] | undefined = [];
    await broker.log.follow((entry) => (early ? early.push(entry) : this.#emit(entry)));
    if (this.#last === undefined) this.#last = (await this.#since(broker, undefined, 1))[0]?.id ?? "";
    else for (const entry of (await this.#since(broker, this.#last, mostCaughtUp)).reverse()) this.#emit(entry);
    for (const entry of early) this.#emit(entry);
    early = undefined;
  }

  /** Newest first. */
  async #since(broker: Broker, id: string | undefined, most: number): Promise<Entry[]> {
    const missed: Entry[] = [];
    let before: string | undefined;
    do {
      const page = await broker.log.page({ before, limit: Math.min(most, 500) });
      for (const entry of page.entries) {
        if (entry.id === id) return missed;
        missed.push(entry);
      }
      before = page.next;
    } while (before && missed.length < most);
    return missed;
  }

  #emit({ id, body }: Entry): void {
    if (this.#seen.has(id)) return;
    this.#seen.set(id, true);
    this.#last = id;
    const event = decodeEnvelope(body);
    if (isMessage(event) || event.kind === "receipt") for (const listener of this.#listeners) listener(event);
  }
}
