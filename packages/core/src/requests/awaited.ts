import QuickLRU from "quick-lru";
import type { Member } from "../identity/member.ts";
import { isOccasional } from "../identity/person.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { bridgeId } from "../mail/notice.ts";
import { offlineReason } from "../mail/recipients.ts";
import { endingId, keyOf, type OpenRequest, openRequests } from "../mail/request-records.ts";
import { answered, isRequest, type Message, provisionalMs } from "../protocol/message.ts";
import { Signal } from "../signal.ts";

/** One of this agent's requests. */
export interface Pending {
  request: OpenRequest;
  /** When its record was known to be stored. */
  storedAt: number;
  /** The agent has been told that the recipient is offline, and cannot be taken to wait for it. */
  toldOffline: boolean;
  /** Present while an `ask` waits for it. Called in place of the notice that the recipient is offline. */
  onOffline?: () => void;
}

/** The requests that this agent has sent, and that have not ended. They outlast its process. */
export class Awaited {
  /** Fires when a request is opened, or the records should be read again. */
  readonly changed: Signal = new Signal();
  /** Fires when the agent stops waiting for a request. */
  readonly ended: Signal = new Signal();
  /** The stored records may hold what this process has not seen. */
  isStale = true;
  readonly #member: Member;
  readonly #mailbox: Mailbox;
  readonly #open = new Map<string, Pending>();
  /** By the id of the mail that ended it. The agent is still waiting until that mail has woken it. */
  readonly #unread = new Map<string, OpenRequest>();
  /** Who answered each message. A reply can arrive before the record of its request has been read. */
  readonly #answeredBy = new QuickLRU<string, string>({ maxSize: 10_000 });

  constructor(member: Member, mailbox: Mailbox) {
    this.#member = member;
    this.#mailbox = mailbox;
    mailbox.arrived.on((message) => this.#arrived(message));
    mailbox.orders.on((order) => {
      if (order.kind === "release" && order.id === endingId(order.question)) this.close(order.question);
    });
  }

  get open(): Pending[] {
    return [...this.#open.values()];
  }

  get(id: string): Pending | undefined {
    return this.#open.get(id);
  }

  /** Resolves once the record is stored, which must be before the message is. */
  async add(request: OpenRequest, isOnline: boolean): Promise<void> {
    const pending = { request, storedAt: Infinity, toldOffline: !isOnline };
    if (!this.#member.identity.sendOnly) this.#open.set(request.id, pending);
    await this.#member.link.call((broker) => openRequests.put(broker, keyOf(request), request));
    pending.storedAt = performance.now();
    this.changed.emit();
  }

  /** Forgets a request, and removes its record. */
  close(id: string): void {
    const { link, identity, notices } = this.#member;
    this.#answeredBy.set(id, bridgeId);
    const removed = link.call((broker) => openRequests.put(broker, [identity.profile.id, id], undefined));
    notices.inBackground("close a request", removed);
    if (this.#open.delete(id)) this.ended.emit();
  }

  /** Whether the agent has yet to learn how a request ended that it sent at or after `time`, other than from `known`. */
  waitsSince(time: number, known?: Message): boolean {
    return this.waitedFor(known).some(({ timestamp }) => timestamp >= time);
  }

  /** The requests of which the agent has yet to learn the ending, other than from `known`. */
  waitedFor(known?: Message): OpenRequest[] {
    const waited = this.open.filter(({ request, toldOffline }) => !toldOffline || isOccasional(request.to.host));
    for (const id of this.#unread.keys()) if (!this.#mailbox.find(id)) this.#unread.delete(id);
    const ended = [...this.#unread].flatMap(([id, request]) => (id === known?.id ? [] : request));
    return [...waited.map(({ request }) => request), ...ended];
  }

  /** Whether a message comes of something that this agent sent, and asks for nothing itself. */
  isResponse(message: Message): boolean {
    if (message.kind === "question" || message.expectsReply) return false;
    if (message.kind === "notice" || answered(message).length > 0) return true;
    return this.open.some(({ request }) => request.to.id === message.from.id);
  }

  /** Whether unread mail ended one of this agent's requests, or is news from an agent that is working on one. */
  comesOfRequest(message: Message): boolean {
    if (isRequest(message) || message.to.type !== "agent") return false;
    return this.#unread.has(message.id) || this.open.some(({ request }) => request.to.id === message.from.id);
  }

  /** Has the records read again soon. */
  reload(): void {
    this.isStale = true;
    this.changed.emit();
  }

  /** Takes in the requests of an earlier process or of a command, and what the recipients have written since. */
  async load(): Promise<void> {
    const { link, identity } = this.#member;
    const listedAt = performance.now();
    this.isStale = false;
    const records = await link.call((broker) => openRequests.list(broker, [identity.profile.id]));
    if (records.length === 0 && this.#open.size === 0) return;
    // Whoever removed a record sent the ending first.
    await this.#mailbox.catchUp();
    const stored = new Set(records.map(({ id }) => id));
    for (const { request, storedAt } of this.open)
      if (storedAt < listedAt && !stored.has(request.id)) this.close(request.id);
    for (const request of records) {
      const known = this.#open.get(request.id);
      const answerer = this.#answeredBy.get(request.id);
      if (known) known.request = request;
      else if (answerer === request.to.id || answerer === bridgeId) this.close(request.id);
      else this.#open.set(request.id, { request, storedAt: 0, toldOffline: request.obstacle === offlineReason });
    }
    for (const message of this.#mailbox.all()) this.#arrived(message);
  }

  #arrived(message: Message): void {
    if (message.provisional && message.answers) setTimeout(() => this.#answered(message), provisionalMs).unref();
    else this.#answered(message);
  }

  #answered(message: Message): void {
    const { from, wake, ending } = message;
    for (const id of this.#answeredIds(message)) {
      const request = this.#open.get(id)?.request;
      if (!request && this.#answeredBy.get(id) !== bridgeId) this.#answeredBy.set(id, from.id);
      if (!request || !(from.id === request.to.id || (ending && from.id === bridgeId))) continue;
      if (wake && this.#member.presence.condition.reportsTurns) this.#unread.set(message.id, request);
      this.close(id);
    }
  }

  /** A person who answers with a command names nothing, so their next direct message is the answer. */
  #answeredIds(message: Message): readonly string[] {
    const { kind, from, to, timestamp, answers } = message;
    const ids = answered(message);
    if (ids.length > 0 || answers || kind !== "message" || to.type !== "agent" || !isOccasional(from.host)) return ids;
    return this.open.flatMap(({ request }) =>
      request.to.id === from.id && request.timestamp < timestamp ? request.id : [],
    );
  }
}
