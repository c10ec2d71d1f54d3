import QuickLRU from "quick-lru";
import type { Member } from "../identity/member.ts";
import { isOccasional } from "../identity/person.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { answered, isRequest, type Message } from "../protocol/message.ts";
import type { Awaited } from "./awaited.ts";
import type { Closing, Endings } from "./endings.ts";
import { RecordQueues } from "./record-queues.ts";
import { keyOf, openRequests } from "./records.ts";

interface Taken {
  readonly message: Message;
  readonly takenAt: number;
  /** What was last sent to the requester without `reply_to`. It stands as the answer if the turn adds nothing. */
  lastSent?: string;
  /** How the latest turn ended, while this agent was still waiting on requests of its own. */
  closing?: Closing;
}

/** The requests that have reached this agent's model or program. Each leaves with a reply, or with an ending. */
export class InHand {
  readonly #member: Member;
  readonly #mailbox: Mailbox;
  readonly #awaited: Awaited;
  readonly #endings: Endings;
  readonly #queues = new RecordQueues();
  /** A program may never answer. What falls out of here is ended by its sender. */
  readonly #taken = new QuickLRU<string, Taken>({ maxSize: 10_000 });
  /** The present turn: whose mail it serves, and whether its person had a part in it. */
  #turn: { readonly senders: Set<string>; prompted: boolean } | undefined;

  constructor(member: Member, mailbox: Mailbox, awaited: Awaited, endings: Endings) {
    this.#member = member;
    this.#mailbox = mailbox;
    this.#awaited = awaited;
    this.#endings = endings;
    awaited.ended.on(() => this.#turn || this.#endReady());
  }

  hasFrom(sender: string): boolean {
    return [...this.#taken.values()].some(({ message }) => message.from.id === sender);
  }

  take(messages: readonly Message[]): void {
    const { link, identity, presence, notices } = this.#member;
    const turn = presence.condition.reportsTurns ? this.#presentTurn() : undefined;
    for (const message of messages) {
      if (message.wake && !this.#awaited.isResponse(message)) turn?.senders.add(message.from.id);
      if (!isRequest(message) || isOccasional(identity.profile.host) || this.#taken.has(message.id)) continue;
      this.#taken.set(message.id, { message, takenAt: Date.now() });
      const noted = this.#queues.of(message.id)(() =>
        link.call(async (broker) => {
          const record = await openRequests.find(broker, keyOf(message));
          if (record) await openRequests.put(broker, keyOf(message), { ...record, takenBy: presence.run });
        }),
      );
      // After a crash, a request must be either unread or known to have been in hand.
      this.#mailbox.acknowledgeAfter(noted);
      notices.inBackground("note that it has a request", noted);
    }
  }

  /** Call with each message that this agent has sent. Never rejects. */
  async sent(message: Message): Promise<void> {
    const { link, identity, notices } = this.#member;
    const { to, replyTo, content, ending } = message;
    if (to.type !== "agent" || ending) return;
    if (!replyTo && this.#turn) {
      for (const taken of this.#taken.values()) if (taken.message.from.id === to.id) taken.lastSent = content;
    }
    // A command knows nothing of what its agent has read, and is gone before any work in the background is done.
    const isCommand = identity.sendOnly || isOccasional(identity.profile.host);
    const ids = answered(message).filter((id) => {
      // A program may reply before it confirms.
      const known = this.#taken.get(id)?.message ?? this.#mailbox.find(id);
      return isCommand || (known?.from.id === to.id && isRequest(known));
    });
    const closing = ids.map((id) => {
      this.#taken.delete(id);
      return this.#queues.of(id)(() =>
        link.call(async (broker) => {
          const record = await openRequests.find(broker, [to.id, id]);
          if (record?.to.id === identity.profile.id) await openRequests.put(broker, [to.id, id], undefined);
        }),
      );
    });
    notices.inBackground("close a request", Promise.all(closing));
    if (isCommand) await Promise.allSettled(closing);
  }

  prompted(): void {
    this.#presentTurn().prompted = true;
  }

  turnEnded(words: string | undefined): void {
    const { senders, prompted } = this.#presentTurn();
    this.#turn = undefined;
    const ready = this.#ready();
    for (const { message } of ready) senders.add(message.from.id);
    for (const taken of this.#taken.values()) {
      const isShared = senders.size > 1 || (senders.size === 1 && !senders.has(taken.message.from.id));
      const withheld = prompted ? "prompted" : isShared ? "shared" : undefined;
      // A turn that was about something else takes nothing from the words of the request's own.
      if (!withheld || !taken.closing || ready.includes(taken)) taken.closing = { words, withheld };
    }
    this.#endings.turnEnded();
    this.#endReady();
    // A command in the agent's shell may have sent a request, whose ending this process must now watch for.
    this.#awaited.reload();
  }

  turnWentUnreported(): void {
    if (this.#turn) this.turnEnded(undefined);
  }

  /** `cause` follows the agent's name. */
  failAll(cause: string): void {
    this.#turn = undefined;
    this.#endings.turnEnded();
    const all = [...this.#taken.values()];
    this.#taken.clear();
    for (const { message } of all) this.#endings.fail(message, cause, this.#queues.of(message.id));
  }

  /** Resolves once all that was begun is written, or has failed once. */
  async settled(): Promise<void> {
    await this.#queues.settled();
  }

  #presentTurn(): { readonly senders: Set<string>; prompted: boolean } {
    this.#turn ??= { senders: new Set(), prompted: false };
    return this.#turn;
  }

  /** Only requests made since it was taken keep one open. So no two agents can each wait for the other. */
  #ready(): Taken[] {
    return [...this.#taken.values()].filter(({ takenAt }) => !this.#awaited.waitsSince(takenAt));
  }

  #endReady(): void {
    const ready = this.#ready().sort((a, b) => a.takenAt - b.takenAt);
    for (const [index, { message, closing, lastSent }] of ready.entries()) {
      if (!closing) continue;
      this.#taken.delete(message.id);
      const isLast = !ready.slice(index + 1).some((later) => later.message.from.id === message.from.id);
      this.#endings.close(message, { ...closing, lastSent, isLast }, this.#queues.of(message.id));
    }
  }
}
