import type { Attachment } from "./attachment.ts";
import { roomAddress } from "./names.ts";

export interface Sender {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
  /** The top of its git worktree, and its branch then. Absent outside git. */
  readonly folder?: string;
  readonly branch?: string;
}

/** Where an agent really is, if it is not on this bridge. */
export interface Origin {
  /** A `member` is a colleague whose signature was checked. Of an `outside` peer, only what it says is known. */
  readonly kind: "member" | "outside";
  readonly name: string;
}

/** The `project` of a `repo:` room is its repository's key. */
export type Destination =
  | { readonly type: "agent"; readonly id: string; readonly name: string }
  | { readonly type: "room"; readonly project: string; readonly room: string; readonly recipients: number };

/** What set a message going. The loop limit goes by it. */
export interface Cause {
  /** 1 after a human prompt, and one more than the mail that started the sender's turn otherwise. */
  readonly hops: number;
  /** The same for all mail that comes of one prompt. Absent on the first, whose id it is. */
  readonly chain?: string;
  /** Sent straight from the prompt, however many others were. */
  readonly job?: boolean;
}

export interface Message extends Cause {
  /** A `question` comes from `ask`, whose caller is waiting. A `notice` comes from the bridge itself. */
  readonly kind: "message" | "question" | "notice";
  readonly id: string;
  readonly from: Sender;
  /** Present if it came through a stand-in. */
  readonly origin?: Origin;
  /** Present if a person's home signed it, for the agents with these ids. Anyone can write one: go by `proven`. */
  readonly signature?: { readonly readers: readonly string[]; readonly proof: string };
  /** The reader's own person wrote it. Only its mailbox sets this: it is never stored. */
  readonly proven?: true;
  readonly to: Destination;
  /** Always says enough by itself: it is all that a reader without its `parts` shows. */
  readonly content: string;
  /** Any JSON value, for programs. */
  readonly data?: unknown;
  /** The files that go with it, until `expiresAt`. */
  readonly attachments?: readonly Attachment[];
  /** Milliseconds since 1970 on the sender's clock. Order never depends on it. */
  readonly timestamp: number;
  readonly expiresAt: number;
  readonly wake: boolean;
  /** The ids of the members of a room that it wakes, where that is not all or none. Each gets `wake` to match. */
  readonly wakes?: readonly string[];
  /** More like it may be about to come, so its wake waits a little for them. */
  readonly gather?: boolean;
  /** A request that stays open while its recipient waits out a usage limit. */
  readonly patient?: boolean;
  /** It is a request: its sender keeps a record of it, and gets a reply or an `ending`. */
  readonly expectsReply?: boolean;
  /** The bridge sent it because the request in `replyTo` got no reply. The last two are notices that say why. */
  readonly ending?: "closing-words" | "no-answer" | "failed";
  /** Closing words for a request that had already failed. They are no second ending. */
  readonly late?: boolean;
  /** The recipient was spawned to do this. */
  readonly spawnTask?: boolean;
  readonly replyTo?: string;
  /** The first message of the chain of replies. */
  readonly thread?: string;
  /**
   * Without `replyTo`: the recipient's direct messages that the sender had been handed and not yet answered. Empty from
   * a host that reports its turns, where only a reply or the turn's end answers anything, and in a task board's mail.
   */
  readonly answers?: readonly string[];
  /** A model that cannot report its turns sent it. It may be only "On it", so it answers nothing if a reply follows. */
  readonly provisional?: boolean;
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

/** Ends the wait for an answer to `question`: the waits form a ring, or its recipient chose silence. */
export interface StopWaiting {
  readonly kind: "release";
  readonly id: string;
  readonly question: string;
}

/** Stops the turn of the process whose presence has this `run`. */
export interface Interrupt {
  readonly kind: "interrupt";
  readonly id: string;
  readonly run: string;
}

/** Tells a feature that its records have changed. It goes only to agents that have the feature. */
export interface Nudge {
  readonly kind: "nudge";
  readonly id: string;
  readonly feature: string;
  /** Any JSON value, for that feature. */
  readonly note?: unknown;
}

/** Mail for an agent's process, which no model sees. */
export type Order = StopWaiting | Interrupt | Nudge;

/** A question from before `expectsReply` is a request too, of which its sender keeps no record. */
export function isRequest({ kind, to, expectsReply }: Message): boolean {
  return to.type === "agent" && (kind === "question" || (kind === "message" && expectsReply === true));
}

/** How long a reply may take to outrank a provisional message. */
export const provisionalMs = 10_000;

/** The ids that a message counts as an answer to. */
export function answered(message: Message): readonly string[] {
  return [...(message.replyTo ? [message.replyTo] : []), ...(message.answers ?? [])];
}

/** A destination as `send` takes it. */
export function addressOf(to: Destination): string {
  return to.type === "agent" ? `agent:${to.name}` : roomAddress(to.room);
}
