import { randomId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { fitting, frame } from "./frame.ts";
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
  readonly #advice: string;

  constructor(mailbox: Mailbox, sendTool: string) {
    this.#mailbox = mailbox;
    this.#advice = `If one needs an answer, use ${sendTool} with to and reply_to; do not answer mere thanks.`;
  }

  checkOut(candidates: Iterable<Message>, shape: BatchShape): Batch | undefined {
    const { fit, characters = fit, advice = this.#advice } = shape;
    this.#mailbox.dropExpired();
    const messages = fitting(candidates, fit);
    if (messages.length === 0) return undefined;
    const { confirm, putBack } = this.#mailbox.checkOut(messages);
    const options = { id: randomId(), characters, advice, more: this.#mailbox.unread - this.#mailbox.checkedOut };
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
}
