import type { Bridge, Delivery, Message, Receipt } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import { exchangesIn } from "./exchanges.ts";
import { findPage } from "./paging.ts";
import type { Calls, Exchange, TrafficPage } from "./protocol.ts";

const pictured = 500;
const mostTracked = 20_000;

/** Pages and follows the log, and knows which messages' states have changed. It never touches a mailbox. */
export class Traffic {
  readonly #bridge: Bridge;
  readonly #onMessage: (message: Message) => void;
  /** What a page may be showing, by id and without the text. */
  readonly #tracked = new QuickLRU<string, Message>({
    maxSize: mostTracked,
    onEviction: (id) => this.#changed.delete(id),
  });
  readonly #changed = new Set<string>();
  #latest: Message[] = [];
  #following: Promise<unknown> | undefined;
  #seeded = false;

  constructor(bridge: Bridge, onMessage: (message: Message) => void) {
    this.#bridge = bridge;
    this.#onMessage = onMessage;
  }

  /** Whatever is newer than the first page reaches `onMessage`. */
  async page(query: Calls["history"]["input"]): Promise<TrafficPage> {
    await this.#follow();
    const { messages, ...rest } = await findPage(this.#bridge, query);
    for (const message of messages) this.#track(message);
    return { ...rest, messages: messages.map(shown), deliveries: await this.#bridge.deliveries(messages) };
  }

  /** Has these among the next `changedDeliveries`. */
  recheck(ids: readonly string[]): void {
    for (const id of ids) if (this.#tracked.has(id)) this.#changed.add(id);
  }

  async exchanges(): Promise<Exchange[]> {
    await this.#follow();
    if (!this.#seeded) {
      const { messages } = await this.#bridge.history({ limit: pictured });
      const byId = new Map([...messages.map(withoutText), ...this.#latest].map((message) => [message.id, message]));
      this.#latest = [...byId.values()].slice(-pictured);
      this.#seeded = true;
    }
    return exchangesIn(this.#latest);
  }

  /** The states that may have changed since this last resolved. */
  async changedDeliveries(): Promise<Delivery[]> {
    const messages = [...this.#changed].slice(-pictured).flatMap((id) => this.#tracked.get(id) ?? []);
    if (messages.length === 0) return [];
    for (const { id } of messages) this.#changed.delete(id);
    return this.#bridge.deliveries(messages).catch((error: unknown) => {
      this.recheck(messages.map(({ id }) => id));
      throw error;
    });
  }

  #follow(): Promise<unknown> {
    this.#following ??= this.#bridge
      .follow((event) => this.#saw(event))
      .catch((error: unknown) => {
        this.#following = undefined;
        throw error;
      });
    return this.#following;
  }

  #saw(event: Message | Receipt): void {
    if (event.kind === "receipt") {
      this.recheck(event.messages);
      return;
    }
    if (event.temporary) return;
    this.#track(event);
    if (this.#latest.push(withoutText(event)) > pictured) this.#latest.shift();
    // Its own receipt can be logged ahead of it.
    this.recheck([event.id, event.replyTo ?? [], event.answers ?? []].flat());
    this.#onMessage(shown(event));
  }

  #track(message: Message): void {
    this.#tracked.set(message.id, withoutText(message));
  }
}

const withoutText = (message: Message): Message => ({ ...message, content: "", data: undefined });

/** Marks that reorder a line could make a message seem to say what it does not. */
const shown = (message: Message): Message => ({ ...message, content: printable(message.content) });
