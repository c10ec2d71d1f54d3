import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { BridgeError } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import type { Broker, Entry } from "../broker.ts";
import { Retries } from "../connection/retries.ts";
import type { Member } from "../identity/member.ts";
import { elsewhere } from "../identity/presence.ts";
import { defaultLimits } from "../limits.ts";
import { appender, toEntry } from "../protocol/entries.ts";
import { decodeEnvelope, headerOf, isMessage } from "../protocol/envelope.ts";
import { entryId } from "../protocol/ids.ts";
import type { Header, Message, Order } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import { isProven, spend } from "./persons-mail.ts";
import { consumeWhole } from "./shared-bodies.ts";
import { discard } from "./undelivered.ts";
import { reportPassedOver, setAside } from "./unreadable.ts";
import { View } from "./view.ts";

/** Messages that are checked out: nobody else can take them until they are confirmed or put back. */
export interface Checkout {
  confirm(): Promise<void>;
  putBack(): void;
}

/** Confirmed messages that are about to be acknowledged. */
interface Leaving {
  readonly view: View;
  readonly ids: string[];
  /** How many of them `view` had been shown. */
  shown: number;
  done: Promise<void>;
}

/** The one path by which an agent's mail leaves the broker. */
export class Mailbox {
  /** Fires when mail comes, goes or is put back. */
  readonly changed: Signal = new Signal();
  /** Fires before anything can take the message, and again for unread mail after a reconnect. */
  readonly arrived: Signal<[Message]> = new Signal();
  readonly orders: Signal<[Order]> = new Signal();
  /** Fires when mail has entered the conversation, by any path. */
  readonly confirmed: Signal<[readonly Message[]]> = new Signal();
  readonly #member: Member;
  /** The checkout that each message is in. It outlasts a connection, since the host still has the batch. */
  readonly #checkedOut = new Map<string, readonly Message[]>();
  /** An acknowledgement can be lost with its connection; the message must not be handed over again. */
  readonly #done = new QuickLRU<string, true>({ maxSize: defaultLimits.unreadMessages });
  readonly #acknowledging = new Set<Promise<unknown>>();
  readonly #retries = new Retries();
  #view = new View();
  #leaving: Leaving | undefined;
  #beforeAcknowledging: Promise<unknown> | undefined;
  #acknowledgedAt = Number.NEGATIVE_INFINITY;

  constructor(member: Member) {
    const { link, identity } = member;
    this.#member = member;
    if (identity.sendOnly) return;
    link.onConnect(async (broker) => {
      this.#done.resize(Math.max(link.limits.unreadMessages, this.#done.maxSize));
      this.#consume(broker).catch((error: unknown) => link.drop(broker, error));
    });
  }

  get unread(): number {
    return this.#view.unread;
  }

  get checkedOut(): number {
    return this.#checkedOut.size;
  }

  /** In order. A sender with mail that is checked out is skipped, or its later messages could overtake that mail. `own` is a checkout of the caller, which counts as none. */
  *available(own?: readonly Message[]): Generator<Message> {
    const behind = new Set<string>();
    for (const message of this.#view.messages()) {
      if ((this.#checkedOut.get(message.id) ?? own) !== own) behind.add(message.from.id);
      else if (!behind.has(message.from.id)) yield message;
    }
  }

  find(id: string): Message | undefined {
    return this.#view.find(id);
  }

  all(): Generator<Message> {
    return this.#view.messages();
  }

  /** Resolves once all mail that was stored before the call is here, and may be handed over. */
  async catchUp(): Promise<void> {
    const { link, identity, presence } = this.#member;
    if (identity.sendOnly) throw new BridgeError("INVALID_INPUT", "an agent that joined with sendOnly has no mail.");
    if (!presence.verified) await presence.announce();
    await this.settled();
    await link.call((broker) => this.#awaitStored(broker));
  }

  /** Resolves once the broker has every acknowledgement so far, or has failed to take it. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#acknowledging);
  }

  /** No acknowledgement leaves until `write` is done, or has failed. */
  acknowledgeAfter(write: Promise<unknown>): void {
    this.#beforeAcknowledging = Promise.allSettled([this.#beforeAcknowledging, write]).then(() => undefined);
  }

  /** With `gatherMs`, the acknowledgement waits that long after the one before, so that one serves many. */
  checkOut(messages: readonly Message[], gatherMs = 0): Checkout {
    for (const { id } of messages) this.#checkedOut.set(id, messages);
    return {
      confirm: () => this.#confirm(messages, gatherMs),
      putBack: () => {
        for (const { id } of messages) if (this.#checkedOut.get(id) === messages) this.#checkedOut.delete(id);
        this.changed.emit();
      },
    };
  }

  dropExpired(): void {
    const { link, identity, notices } = this.#member;
    const view = this.#view;
    const expired = view.expiredAt(link.clock.earliest).filter(({ id }) => !this.#checkedOut.has(id));
    if (expired.length === 0) return;
    const shown = this.#remove(expired);
    const done = link.call(async (broker) => {
      view.acknowledged += shown;
      await discard(broker, link, identity.profile.id, expired);
    });
    notices.inBackground("expire old mail", this.#track(done));
  }

  #confirm(batch: readonly Message[], gatherMs: number): Promise<void> {
    const delivered = batch.filter(({ id }) => !this.#done.has(id));
    if (delivered.length === 0) return this.settled();
    if (this.#leaving?.view !== this.#view) {
      const leaving: Leaving = { view: this.#view, ids: [], shown: 0, done: Promise.resolve() };
      const waitMs = this.#acknowledgedAt + gatherMs - performance.now();
      leaving.done = this.#track((waitMs > 0 ? sleep(waitMs) : nextTurn()).then(() => this.#acknowledge(leaving)));
      this.#leaving = leaving;
    }
    const leaving = this.#leaving;
    for (const { id } of delivered) leaving.ids.push(id);
    leaving.shown += this.#remove(delivered);
    const proven = delivered.filter((message) => message.proven);
    if (proven.length > 0) this.#member.notices.inBackground("note your user's mail", spend(proven, this.#member));
    this.confirmed.emit(delivered);
    this.changed.emit();
    return leaving.done;
  }

  async #acknowledge(leaving: Leaving): Promise<void> {
    const { view, ids: messages, shown } = leaving;
    const agent = this.#member.identity.profile.id;
    const timestamp = Date.now();
    const receipt = toEntry({ kind: "receipt", id: entryId(), state: "delivered", agent, messages, timestamp });
    const logReceipt = appender(receipt, []);
    this.#acknowledgedAt = performance.now();
    if (this.#leaving === leaving) this.#leaving = undefined;
    await this.#beforeAcknowledging;
    const { link, presence } = this.#member;
    const remove = async (broker: Broker): Promise<void> => {
      // A connection can acknowledge only what it has been shown.
      if (view !== this.#view || shown < messages.length) await this.#awaitStored(broker);
      view.acknowledged += shown;
      await broker.mail.ack(agent, messages).catch((error: unknown) => {
        view.acknowledged -= shown;
        throw error;
      });
    };
    // Mail that was only passed on gets its receipt when it has arrived.
    const writes = presence.run === elsewhere ? [remove] : [logReceipt, remove];
    await Promise.all(writes.map((write) => this.#retries.keep(() => link.call<unknown>(write))));
  }

  /** Returns how many of them this connection had been shown. */
  #remove(mail: readonly Header[]): number {
    let shown = 0;
    for (const { id } of mail) {
      this.#done.set(id, true);
      this.#checkedOut.delete(id);
      if (this.#view.remove(id)) shown++;
    }
    return shown;
  }

  #track<T>(done: Promise<T>): Promise<T> {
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
      const [stored = 0] = await broker.mail.count([this.#member.identity.profile.id]);
      do if (view.shown >= stored + acknowledged || view.isFull) return;
      while (await this.changed.next(300));
    }
  }

  async #consume(broker: Broker): Promise<void> {
    const view = new View();
    const ended = new AbortController();
    const agent = this.#member.identity.profile.id;
    this.#view = view;
    void broker.closed.then(() => ended.abort());
    for await (const entries of consumeWhole(broker, agent, ended.signal)) {
      if (view !== this.#view) return;
      const spent: string[] = [];
      const removals: Promise<void>[] = [];
      for (const entry of entries) {
        const fate = this.#admit(view, entry);
        if (fate === "spent") spent.push(entry.id);
        else if (fate !== "kept") removals.push(setAside(this.#member, broker, entry, fate.unreadable));
      }
      view.acknowledged += spent.length + removals.length;
      view.shown += entries.length;
      if (spent.length > 0) removals.push(broker.mail.ack(agent, spent));
      const removed = removals.length > 0 && this.#track(Promise.all(removals));
      this.changed.emit();
      await removed;
      while (view.isFull && !ended.signal.aborted) await this.changed.next(Infinity, ended.signal);
    }
  }

  /** An entry is kept in the mailbox, has served its purpose, or can never be shown. */
  #admit(view: View, { id, body }: Entry): "kept" | "spent" | { readonly unreadable: Header | undefined } {
    if (this.#done.has(id)) return "spent";
    if (view.has(id)) return "kept";
    const envelope = decodeEnvelope(body);
    if (envelope.kind === "release" || envelope.kind === "interrupt" || envelope.kind === "nudge") {
      this.orders.emit(envelope);
      return "spent";
    }
    const claimed = headerOf(envelope);
    const header = claimed?.id === id ? claimed : undefined;
    const message = header && isMessage(envelope) ? envelope : undefined;
    const lacking = message?.requires?.filter((name) => !this.#member.presence.understands.includes(name)) ?? [];
    if (envelope.kind === "newer" || lacking.length > 0) {
      if (header) view.passOver(header);
      reportPassedOver(this.#member, header, lacking);
      return "kept";
    }
    if (!message) return { unreadable: header };
    const addressed = message.wakes
      ? { ...message, wake: message.wakes.includes(this.#member.identity.profile.id) }
      : message;
    const own: Message = isProven(message, this.#member) ? { ...addressed, proven: true } : addressed;
    view.add(own, body.length);
    this.arrived.emit(own);
    return "kept";
  }
}
