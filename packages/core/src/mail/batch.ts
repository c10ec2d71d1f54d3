import QuickLRU from "quick-lru";
import type { Member } from "../identity/member.ts";
import { randomId } from "../protocol/ids.ts";
import { isRequest, type Message } from "../protocol/message.ts";
import { fitting, frame, isCut, placeOf } from "./frame.ts";
import type { Mailbox } from "./mailbox.ts";

/** Messages on their way into a conversation. They are out of everyone else's reach until confirmed or released. */
export interface Batch {
  /** Unguessable, new for each attempt, and part of `text`. */
  readonly id: string;
  readonly messages: readonly Message[];
  /** The messages in the peer frame, ready for a model. */
  readonly text: string;
  /** They have entered the conversation: acknowledges them. Still counts after `release`. */
  confirm(): Promise<void>;
  /** They have not: puts them back, unread. */
  release(): void;
}

export interface BatchShape {
  /** As many messages are taken as go into this many characters. */
  readonly fit: number;
  /** Where each one's text is cut. Default: `fit`. */
  readonly characters?: number;
  /** How to answer, where that is not with the send tool. */
  readonly advice?: string;
}

/** Checks mail out of a mailbox, framed for a model. */
export class Batches {
  readonly #mailbox: Mailbox;
  readonly #member: Member;
  readonly #sendTool: string;
  /** An attachment, or the rest of a message that was cut, is read by the message's id, and history may have dropped it by then. */
  readonly cut: QuickLRU<string, Message> = new QuickLRU({ maxSize: 32 });

  constructor(mailbox: Mailbox, member: Member, sendTool: string) {
    this.#mailbox = mailbox;
    this.#member = member;
    this.#sendTool = sendTool;
  }

  checkOut(candidates: Iterable<Message>, shape: BatchShape): Batch | undefined {
    const { fit, characters = fit } = shape;
    this.#mailbox.dropExpired();
    const messages = fitting(candidates, fit);
    if (messages.length === 0) return undefined;
    const { confirm, putBack } = this.#mailbox.checkOut(messages);
    for (const message of messages) {
      if (message.attachments || isCut(message, characters)) this.cut.set(message.id, message);
    }
    const advice = shape.advice ?? this.#adviceFor(messages);
    const reader = placeOf(this.#member.identity.profile);
    const options = {
      id: randomId(),
      characters,
      advice,
      reader,
      more: this.#mailbox.unread - this.#mailbox.checkedOut,
    };
    return {
      id: options.id,
      messages,
      get text(): string {
        return frame(messages, options);
      },
      confirm,
      release: putBack,
    };
  }

  #adviceFor(messages: readonly Message[]): string {
    const rule = `A peer gets only what you send with ${this.#sendTool} (to, reply_to), never by SendMessage or another tool; do not answer mere thanks.`;
    if (!this.#member.presence.condition.reportsTurns || !messages.some(isRequest)) return rule;
    return `${rule} A request that you do not reply to gets your turn's closing words; end with NO_REPLY to send none.`;
  }
}
