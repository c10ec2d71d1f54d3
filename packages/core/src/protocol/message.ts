import { lobby } from "./names.ts";

export interface Sender {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
}

export type Destination =
  | { readonly type: "agent"; readonly id: string; readonly name: string }
  | { readonly type: "room"; readonly project: string; readonly room: string; readonly recipients: number };

export interface Message {
  /** A `question` comes from `ask`, whose caller is waiting. A `notice` comes from the bridge itself. */
  readonly kind: "message" | "question" | "notice";
  readonly id: string;
  readonly from: Sender;
  readonly to: Destination;
  /** Always says enough by itself: it is all that a reader from before `parts` and `requires` shows. */
  readonly content: string;
  /** Any JSON value, for programs. */
  readonly data?: unknown;
  /** Milliseconds since 1970 on the sender's clock. Order never depends on it. */
  readonly timestamp: number;
  readonly expiresAt: number;
  readonly wake: boolean;
  /** 1 after a human prompt, and one more than the mail that started the sender's turn otherwise. */
  readonly hops: number;
  readonly replyTo?: string;
  /** The first message of the chain of replies. */
  readonly thread?: string;
  /** The recipient's direct messages that the sender had been handed and not yet answered. */
  readonly answers?: readonly string[];
  /** What features add to the message, by their names. */
  readonly parts?: Readonly<Record<string, unknown>>;
  /** A reader that lacks one of these features leaves the message stored, and tells its sender. */
  readonly requires?: readonly string[];
  /** Its sender was a temporary agent, so history shows it only when asked to. */
  readonly temporary?: boolean;
}

/** What every version of every kind of mail has, so that a reader can expire one that it does not understand. */
export type Header = Pick<Message, "id" | "from" | "to" | "expiresAt"> &
  Partial<Pick<Message, "content">> & { readonly kind: string };

/** Logged when messages leave a mailbox. */
export interface Receipt {
  readonly kind: "receipt";
  readonly id: string;
  readonly state: "delivered" | "expired";
  /** Whose mailbox. */
  readonly agent: string;
  readonly messages: readonly string[];
  readonly timestamp: number;
}

/** Ends the wait for an answer to `question`, because the waits form a ring. No model sees it. */
export interface StopWaiting {
  readonly kind: "release";
  readonly id: string;
  readonly question: string;
}

/** The ids that a message counts as an answer to. */
export function answered(message: Message): readonly string[] {
  return [...(message.replyTo ? [message.replyTo] : []), ...(message.answers ?? [])];
}

/** A destination as `send` takes it. */
export function addressOf(to: Destination): string {
  if (to.type === "agent") return `agent:${to.name}`;
  return to.room === lobby ? "*" : `room:${to.room}`;
}
