import { KeyedQueue } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import type { Member } from "../identity/member.ts";
import { isOccasional } from "../identity/person.ts";
import { isGoOn, outlastsFailure } from "../mail/going-on.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { keyOf, openRequests } from "../mail/request-records.ts";
import { speakerOf } from "../protocol/contexts.ts";
import { answered, isRequest, type Message, provisionalMs } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import type { Awaited } from "./awaited.ts";
import type { Closing, Endings } from "./endings.ts";

interface Taken {
  readonly message: Message;
  readonly takenAt: number;
  /** The requests that this agent has made for it, each with its recipient. */
  readonly waitsOn: Map<string, string>;
  /** What was last sent to the requester without `reply_to`. It stands as the answer if the turn adds nothing. */
  lastSent?: string;
  /** How the latest turn ended, while this agent was still waiting on requests of its own. */
  closing?: Closing;
}

interface Turn {
  /** Whose mail it serves. */
  readonly senders: Set<string>;
  /** The requests that it took, or heard a result for. */
  readonly serves: Set<Taken>;
  /** Its person had a part in it. */
  prompted: boolean;
}

/** The requests that have reached this agent's model or program. Each leaves with a reply, or with an ending. */
export class InHand {
  readonly #member: Member;
  readonly #mailbox: Mailbox;
  readonly #awaited: Awaited;
  readonly #endings: Endings;
  /** Keeps the writes to each request's record in order. */
  readonly #queues = new KeyedQueue();
  /** A program may never answer. What falls out of here is ended by its sender. */
  readonly #taken = new QuickLRU<string, Taken>({ maxSize: 10_000 });
  readonly #leaving = new Signal();
  #turn: Turn | undefined;
  /** A prompt whose turn failed is still unanswered, so the next turn's words may be its answer. */
  #isPromptUnanswered = false;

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

  /** Whether a message is the reply to a request in hand. */
  isReply({ to, replyTo }: Message): boolean {
    return to.type === "agent" && replyTo !== undefined && this.#taken.get(replyTo)?.message.from.id === to.id;
  }

  /** This agent is making a request, for the sake of those that the present turn serves. */
  delegated(request: string, recipient: string): void {
    if (!this.#member.presence.condition.reportsTurns) return;
    const served = this.#turn?.serves.size ? this.#turn.serves : this.#taken.values();
    for (const { waitsOn } of served) waitsOn.set(request, recipient);
  }

  take(messages: readonly Message[]): void {
    const { link, identity, presence, notices } = this.#member;
    const turn = presence.condition.reportsTurns ? this.#presentTurn() : undefined;
    for (const message of messages) {
      if (turn) this.#hear(turn, message);
      if (!isRequest(message) || isOccasional(identity.profile.host) || this.#taken.has(message.id)) continue;
      const taken = { message, takenAt: Date.now(), waitsOn: new Map() };
      this.#taken.set(message.id, taken);
      turn?.serves.add(taken);
      const noted = this.#queues.run([message.id], () =>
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
    const settling = message.provisional && !isCommand && ids.length > 0 && this.#leaving.next(provisionalMs);
    const closing = ids.map((id) => {
      if (!settling) this.#taken.delete(id);
      return this.#queues.run([id], async () => {
        await settling;
        this.#taken.delete(id);
        await link.call(async (broker) => {
          const record = await openRequests.find(broker, [to.id, id]);
          if (record?.to.id === identity.profile.id) await openRequests.put(broker, [to.id, id], undefined);
        });
      });
    });
    notices.inBackground("close a request", Promise.all(closing));
    if (isCommand) await Promise.allSettled(closing);
  }

  prompted(): void {
    this.#presentTurn().prompted = true;
  }

  turnEnded(words: string | undefined): void {
    const { senders, serves, prompted } = this.#presentTurn();
    this.#turn = undefined;
    this.#isPromptUnanswered = false;
    for (const { message } of serves.size > 0 || senders.size > 0 ? serves : this.#ready())
      senders.add(speakerOf(message));
    for (const taken of this.#taken.values()) {
      const isShared = senders.size > 1 || (senders.size === 1 && !senders.has(speakerOf(taken.message)));
      const withheld = prompted ? "prompted" : isShared ? "shared" : undefined;
      // A turn that was about something else takes nothing from the words of the request's own.
      if (!withheld || !taken.closing || serves.has(taken)) taken.closing = { words, withheld };
    }
    this.#endings.turnEnded();
    this.#endReady();
    // A command in the agent's shell may have sent a request, whose ending this process must now watch for.
    this.#awaited.reload();
  }

  turnWentUnreported(): void {
    if (this.#turn) this.turnEnded(undefined);
  }

  /** If the failure `isWaitedOut`, the requests that outlast one stay in hand. */
  turnFailed(cause: string, isWaitedOut = false): void {
    this.#isPromptUnanswered ||= this.#turn?.prompted ?? false;
    this.failAll(`failed in its turn: ${cause}`, (request) => isWaitedOut && outlastsFailure(request));
  }

  /** `cause` follows the agent's name. */
  failAll(cause: string, isSpared?: (request: Message) => boolean): void {
    this.#turn = undefined;
    this.#endings.turnEnded();
    for (const { message } of [...this.#taken.values()]) {
      if (isSpared?.(message)) continue;
      this.#taken.delete(message.id);
      this.#endings.fail(message, cause, (work) => this.#queues.run([message.id], work));
    }
  }

  /** Resolves once all that was begun is written, or has failed once. */
  async settled(): Promise<void> {
    this.#leaving.emit();
    this.#endings.hurry();
    await this.#queues.settled();
  }

  #presentTurn(): Turn {
    this.#turn ??= { senders: new Set(), serves: new Set(), prompted: this.#isPromptUnanswered };
    return this.#turn;
  }

  #hear(turn: Turn, message: Message): void {
    const { from, replyTo, wake } = message;
    if (isGoOn(message)) {
      for (const taken of this.#taken.values()) turn.serves.add(taken);
      return;
    }
    const served = [...this.#taken.values()].filter(({ waitsOn }) =>
      replyTo ? waitsOn.has(replyTo) : !isRequest(message) && [...waitsOn.values()].includes(from.id),
    );
    for (const taken of served) turn.serves.add(taken);
    if (served.length === 0 && wake && !this.#awaited.isResponse(message)) turn.senders.add(speakerOf(message));
  }

  /** Only requests made since it was taken keep one open. So no two agents can each wait for the other. */
  #ready(): Taken[] {
    if (this.#taken.size === 0) return [];
    const waited = this.#awaited.waitedFor();
    return [...this.#taken.values()].filter(({ waitsOn }) => !waited.some(({ id }) => waitsOn.has(id)));
  }

  #endReady(): void {
    if (!this.#member.presence.condition.reportsTurns) return;
    const ready = this.#ready().sort((a, b) => a.takenAt - b.takenAt);
    for (const [index, { message, closing, lastSent }] of ready.entries()) {
      if (!closing) continue;
      this.#taken.delete(message.id);
      const isLast = !ready.slice(index + 1).some((later) => speakerOf(later.message) === speakerOf(message));
      this.#endings.close(message, { ...closing, lastSent, isLast }, (work) => this.#queues.run([message.id], work));
    }
  }
}
