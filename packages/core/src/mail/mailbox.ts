import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { Broker, Entry } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { BridgeError, messageOf } from "../errors.ts";
import { expire } from "../housekeeping/sweep.ts";
import type { Identity } from "../identity/identity.ts";
import { Table } from "../protocol/codec.ts";
import { appender, decodeEnvelope, isMessage, type Message, type Release, toEntry } from "../protocol/envelope.ts";
import { entryId, randomId } from "../protocol/ids.ts";
import { Recent } from "../recent.ts";
import { Signal } from "../signal.ts";
import { fitting, frame } from "./frame.ts";

/** Messages on their way into a conversation. They are out of everyone else's reach until confirmed or released. */
export interface Batch {
  /** Unguessable, new for each attempt, and part of `text`. */
  readonly id: string;
  readonly messages: readonly Message[];
  /** The messages in the peer frame, ready for a model. */
  readonly text: string;
  /** They have entered the conversation: acknowledges them. Still counts after `release`. */
  confirm(): Promise<void>;
  /** They have not: makes them unread again. */
  release(): void;
}

export interface MailboxEvents {
  /** Before anything else can take the message. */
  arrived(envelope: Message | Release): void;
  /** May be told of a message twice: a listener's handler has it before it is confirmed. */
  delivered(messages: readonly Message[]): void;
}

/** What this connection has seen of the mailbox. */
interface View {
  unread: Map<string, { readonly message: Message; readonly size: number }>;
  size: number;
  yielded: number;
  /** Counted when the acknowledgement is sent, as the broker's count may reflect it from then on. */
  acknowledged: number;
  firstExpiry: number;
  mostHops: number;
}

/** Confirmed messages that are about to be acknowledged. */
interface Leaving {
  readonly view: View;
  readonly ids: string[];
  seen: number;
  done: Promise<void>;
}

/** Mail beyond this many characters stays with the broker until some is read. */
const windowSize = 16 * 1024 * 1024;

const setAside = new Table("set-aside", z.object({ body: z.string() }));

const emptyView = (): View => ({
  unread: new Map(),
  size: 0,
  yielded: 0,
  acknowledged: 0,
  firstExpiry: Infinity,
  mostHops: 0,
});

/** The one path by which an agent's mail leaves the broker. */
export class Mailbox {
  /** Fires when mail comes, goes or is released. */
  readonly changed: Signal = new Signal();
  /** Fires when mail has entered the conversation, by any path. */
  readonly confirmed: Signal = new Signal();
  readonly events: MailboxEvents;
  readonly #link: Link;
  readonly #identity: Identity;
  readonly #advice: string;
  /** The batch that holds each message. Outlasts a connection, as the host's hold on a batch does. */
  #held = new Map<string, readonly Message[]>();
  /** An acknowledgement can be lost with its connection; the message must not be handed over again. */
  readonly #done: Recent<true>;
  readonly #acknowledging = new Set<Promise<void>>();
  #view = emptyView();
  #leaving: Leaving | undefined;
  #acknowledgedAt = Number.NEGATIVE_INFINITY;

  constructor(link: Link, identity: Identity, sendTool: string, events: MailboxEvents) {
    this.#link = link;
    this.#identity = identity;
    this.#advice = `If one needs an answer, use ${sendTool} with to and reply_to; do not answer mere thanks.`;
    this.events = events;
    this.#done = new Recent(link.limits.unreadMessages);
    if (identity.sendOnly) return;
    link.onConnect(async (broker) => {
      this.#consume(broker).catch((error: unknown) => link.drop(broker, error));
    });
  }

  get unread(): number {
    return this.#view.unread.size;
  }

  /** No unread message has more. */
  get mostHops(): number {
    return this.#view.mostHops;
  }

  get held(): number {
    return this.#held.size;
  }

  /** In order. A sender with mail in a batch is passed over, or its later messages could overtake that batch. */
  *available(): Generator<Message> {
    const behind = new Set<string>();
    for (const { message } of this.#view.unread.values()) {
      if (this.#held.has(message.id)) behind.add(message.from.id);
      else if (!behind.has(message.from.id)) yield message;
    }
  }

  *all(): Generator<Message> {
    for (const { message } of this.#view.unread.values()) yield message;
  }

  /** Resolves once all mail that was stored before the call is here, and may be handed over. */
  async catchUp(): Promise<void> {
    if (this.#identity.sendOnly)
      throw new BridgeError("INVALID_INPUT", "an agent that joined with sendOnly has no mail.");
    if (!this.#identity.confirmed) await this.#identity.announce();
    await this.settled();
    await this.#link.call((broker) => this.#awaitStored(broker));
  }

  async settled(): Promise<void> {
    if (this.#acknowledging.size > 0) await Promise.allSettled(this.#acknowledging);
  }

  /** Holds as many of `candidates` as go into `fit` characters. Each one's text is cut at `characters`. */
  hold(candidates: Iterable<Message>, size: { fit: number; characters?: number; advice?: string }): Batch | undefined {
    const { fit, characters = fit, advice = this.#advice } = size;
    this.dropExpired();
    const messages = fitting(candidates, fit);
    if (messages.length === 0) return undefined;
    const { confirm, release } = this.holdUnframed(messages);
    const options = { id: randomId(), characters, advice, more: this.unread - this.held };
    return {
      id: options.id,
      messages,
      get text(): string {
        return frame(messages, options);
      },
      confirm,
      release,
    };
  }

  holdUnframed(messages: readonly Message[], gatherMs?: number): Pick<Batch, "confirm" | "release"> {
    for (const { id } of messages) this.#held.set(id, messages);
    return {
      confirm: () => this.#confirm(messages, gatherMs),
      release: () => {
        for (const { id } of messages) if (this.#held.get(id) === messages) this.#held.delete(id);
        this.changed.emit();
      },
    };
  }

  dropExpired(): void {
    const view = this.#view;
    const now = Date.now();
    if (view.firstExpiry > now) return;
    const expired = [...this.all()].filter(({ id, expiresAt }) => expiresAt <= now && !this.#held.has(id));
    const { id } = this.#identity.profile;
    const seen = this.#remove(expired);
    const done = this.#link.call(async (broker) => {
      view.acknowledged += seen;
      await expire(broker, id, expired, this.#link.limits);
    });
    this.#identity.inBackground("expire old mail", this.#track(done));
    view.firstExpiry = [...this.all()].reduce((first, { expiresAt }) => Math.min(first, expiresAt), Infinity);
  }

  /** One acknowledgement serves a turn of the event loop, and waits until `gatherMs` after the one before. */
  #confirm(batch: readonly Message[], gatherMs = 0): Promise<void> {
    const delivered = batch.filter(({ id }) => !this.#done.get(id));
    if (delivered.length === 0) return this.settled();
    this.events.delivered(delivered);
    if (this.#leaving?.view !== this.#view) {
      const leaving: Leaving = { view: this.#view, ids: [], seen: 0, done: Promise.resolve() };
      const waitMs = this.#acknowledgedAt + gatherMs - performance.now();
      leaving.done = this.#track((waitMs > 0 ? sleep(waitMs) : nextTurn()).then(() => this.#acknowledge(leaving)));
      this.#leaving = leaving;
    }
    const leaving = this.#leaving;
    for (const { id } of delivered) leaving.ids.push(id);
    leaving.seen += this.#remove(delivered);
    this.confirmed.emit();
    this.changed.emit();
    return leaving.done;
  }

  #acknowledge(leaving: Leaving): Promise<void> {
    const { view, ids: messages, seen } = leaving;
    const agent = this.#identity.profile.id;
    const receipt = toEntry({
      kind: "receipt",
      id: entryId(),
      state: "delivered",
      agent,
      messages,
      timestamp: Date.now(),
    });
    const logReceipt = appender(receipt, []);
    this.#acknowledgedAt = performance.now();
    if (this.#leaving === leaving) this.#leaving = undefined;
    return this.#link.call(async (broker) => {
      // A connection can acknowledge only what it has been shown.
      if (view !== this.#view || seen < messages.length) await this.#awaitStored(broker);
      view.acknowledged += seen;
      await Promise.all([logReceipt(broker), broker.mail.ack(agent, messages)]);
    });
  }

  /** Returns how many of them this connection had been shown. */
  #remove(messages: readonly Message[]): number {
    const view = this.#view;
    let seen = 0;
    for (const { id } of messages) {
      this.#done.set(id, true);
      this.#held.delete(id);
      view.size -= view.unread.get(id)?.size ?? 0;
      if (view.unread.delete(id)) seen++;
    }
    // New maps let the messages be collected young, as in `Link`.
    if (this.#held.size === 0) this.#held = new Map();
    if (view.unread.size === 0) view.unread = new Map();
    return seen;
  }

  #track(done: Promise<void>): Promise<void> {
    const forget = (): void => void this.#acknowledging.delete(done);
    this.#acknowledging.add(done);
    done.then(forget, forget);
    return done;
  }

  async #awaitStored(broker: Broker): Promise<void> {
    const view = this.#view;
    // The count is taken again when nothing comes, since it may include entries that someone else has expired.
    for (let attempt = 0; attempt < 10; attempt++) {
      const acknowledged = view.acknowledged;
      const [stored = 0] = await broker.mail.count([this.#identity.profile.id]);
      do if (view.yielded >= stored + acknowledged || view.size > windowSize) return;
      while (await this.changed.next(300));
    }
  }

  async #consume(broker: Broker): Promise<void> {
    const view = emptyView();
    const ended = new AbortController();
    this.#view = view;
    void broker.closed.then(() => ended.abort());
    for await (const entries of broker.mail.consume(this.#identity.profile.id, ended.signal)) {
      if (view !== this.#view) return;
      const spent = entries.filter((entry) => !this.#admit(broker, view, entry)).map(({ id }) => id);
      view.acknowledged += spent.length;
      view.yielded += entries.length;
      const acknowledged = spent.length > 0 && this.#track(broker.mail.ack(this.#identity.profile.id, spent));
      this.changed.emit();
      await acknowledged;
      while (view.size > windowSize && !ended.signal.aborted) await this.changed.next(Infinity, ended.signal);
    }
  }

  /** False if the entry has no further use and should be acknowledged. */
  #admit(broker: Broker, view: View, { id, body }: Entry): boolean {
    if (this.#done.get(id)) return false;
    const envelope = decodeEnvelope(body);
    if (envelope === "newer") {
      this.#identity.notify("Mail from a newer bridge-harness is waiting. Upgrade this one to read it.");
      return true;
    }
    if (isMessage(envelope) && envelope.id === id) {
      if (view.unread.has(id)) return true;
      view.unread.set(id, { message: envelope, size: body.length });
      view.size += body.length;
      view.firstExpiry = Math.min(view.firstExpiry, envelope.expiresAt);
      view.mostHops = Math.max(view.mostHops, envelope.hops);
      this.events.arrived(envelope);
      return true;
    }
    if (envelope !== "garbage" && envelope.kind === "release") this.events.arrived(envelope);
    else {
      // Only the latest is kept, so that garbage cannot fill the broker.
      const kept = setAside.put(broker, [this.#identity.profile.id], { body: body.slice(0, 4096) });
      kept.catch((error: unknown) => this.#identity.notify(`Could not keep an unreadable entry: ${messageOf(error)}`));
      this.#identity.notify("Something that is no bridge-harness message was in the mailbox, and was set aside.");
    }
    return false;
  }
}
