import type { Link } from "../connection/link.ts";
import { BridgeError, hasCode } from "../errors.ts";
import { findMessage } from "../history/history.ts";
import type { Identity } from "../identity/identity.ts";
import type { Peer } from "../identity/roster.ts";
import { dayMs } from "../limits.ts";
import { appender, type Message, toEntry } from "../protocol/envelope.ts";
import { entryId } from "../protocol/ids.ts";
import { Recent } from "../recent.ts";
import { quote } from "../text.ts";
import { type Route, Routes } from "./routes.ts";

export interface SendOptions {
  /** The id of the message that this answers. */
  readonly replyTo?: string;
  /** False leaves the message for the recipient's next turn. */
  readonly wake?: boolean;
  /** Any JSON value, for programs. */
  readonly data?: unknown;
  /** The project whose room is meant. Default: the sender's. */
  readonly project?: string;
}

export interface Recipient {
  readonly id: string;
  readonly name: string;
  readonly online: boolean;
  /** False only for a room's member whose mailbox is full. */
  readonly stored: boolean;
  /** Why the message will not wake it now. Absent if it will, or if no wake was asked for. */
  readonly obstacle?: string;
}

export interface Sent {
  readonly message: Message;
  readonly recipients: readonly Recipient[];
}

export interface Draft extends SendOptions {
  readonly kind: "message" | "question";
  readonly hops: number;
  /** Runs just before the message is stored. */
  readonly onAddressed?: (message: Message) => void;
}

export function loopReason(limit: number): string {
  return `the exchange passed the loop limit of ${limit} hops without a human; a person can run \`bridge-harness resume\``;
}

export class Outbox {
  readonly #link: Link;
  readonly #identity: Identity;
  readonly #routes: Routes;
  readonly #threads = new Recent<string>(1000);
  /** By sender. Models often leave `reply_to` out, so the next direct message counts as the answer to these. */
  readonly #unanswered = new Recent<string[]>(1000);
  readonly #heard = new Recent<true>(1000);
  #lastQueued: Promise<unknown> = Promise.resolve();

  constructor(link: Link, identity: Identity) {
    this.#link = link;
    this.#identity = identity;
    this.#routes = new Routes(link, identity);
  }

  /** Saves a reply the lookup of its thread. */
  know({ id, thread }: Message): void {
    this.#threads.set(id, thread ?? id);
  }

  heard(messages: readonly Message[]): void {
    for (const message of messages) {
      const { id, from, to } = message;
      if (this.#heard.get(id)) continue;
      this.#heard.set(id, true);
      this.know(message);
      if (to.type === "agent") this.#unanswered.set(from.id, [...(this.#unanswered.get(from.id) ?? []).slice(-19), id]);
    }
  }

  /** Messages are stored in the order of the calls, however long each one's lookup takes. */
  async send(address: string, content: string, draft: Draft): Promise<Sent> {
    if (content.trim() === "" && draft.data === undefined) {
      throw new BridgeError("INVALID_INPUT", "the message is empty.");
    }
    this.#checkSize(content);
    const replyTo = draft.replyTo?.trim().toLowerCase() || undefined;
    const lookups = Promise.all([this.#routes.find(address, draft.project), replyTo && this.#threadOf(replyTo)]);
    const queued = Promise.allSettled([this.#lastQueued, lookups]).then(async () => {
      const [route, thread] = await lookups;
      return { storing: this.#store(route, content, draft, { replyTo, thread }) };
    });
    this.#lastQueued = queued;
    return (await queued).storing;
  }

  async #store(
    { to, peers }: Route,
    content: string,
    draft: Draft,
    { replyTo, thread }: Pick<Message, "replyTo" | "thread">,
  ): Promise<Sent> {
    const { kind, hops, data, wake = true } = draft;
    const { id, name, host, project } = this.#identity.profile;
    const { limits } = this.#link;
    const timestamp = Date.now();
    const open = to.type === "agent" ? (this.#unanswered.get(to.id) ?? []) : [];
    const message: Message = {
      kind,
      id: entryId(),
      from: { id, name, host, project },
      to,
      content,
      data,
      timestamp,
      expiresAt: Math.round(timestamp + limits.unreadDays * dayMs),
      wake,
      hops,
      replyTo,
      thread,
      answers: replyTo || open.length === 0 ? undefined : open,
    };
    const entry = toEntry(message);
    this.#checkSize(entry.body);
    draft.onAddressed?.(message);
    const mailboxes = peers.map((peer) => peer.id);
    if (to.type === "agent") this.#unanswered.set(to.id, replyTo ? open.filter((other) => other !== replyTo) : []);
    const { full } = await this.#link.call(appender(entry, mailboxes)).catch(inDoubt);
    if (full.length > 0 && full.length === peers.length) {
      const names = peers.map((peer) => quote(peer.name)).join(", ");
      const cause = `${names} already has ${limits.unreadMessages} unread messages (limits.unreadMessages)`;
      throw new BridgeError("MAILBOX_FULL", `${cause}. Nothing was sent; try again once some are read.`);
    }
    this.know(message);
    return {
      message,
      recipients: peers.map((peer) => recipientOf(peer, message, !full.includes(peer.id))),
    };
  }

  #checkSize(text: string): void {
    const limit = this.#link.limits.messageBytes;
    const bytes = Buffer.byteLength(text);
    if (bytes <= limit) return;
    throw new BridgeError(
      "MESSAGE_TOO_LARGE",
      `the message takes ${bytes} bytes or more, and the limit is ${limit} (limits.messageBytes). Send a file's path instead.`,
    );
  }

  async #threadOf(id: string): Promise<string> {
    const known = this.#threads.get(id);
    if (known) return known;
    const page = /^[a-z0-9-]{1,64}$/.test(id) ? await this.#link.call((broker) => findMessage(broker, id)) : undefined;
    // A message that lies beyond a bounded scan gets the benefit of the doubt.
    if (page?.messages[0] || page?.next) return page.messages[0]?.thread ?? id;
    throw new BridgeError("UNKNOWN_MESSAGE", `no message ${quote(id)} to reply to. Check the id, or leave it out.`);
  }
}

function recipientOf({ id, name, presence }: Peer, { wake, hops }: Message, stored: boolean): Recipient {
  if (!presence) return { id, name, stored, online: false, obstacle: wake ? "it is offline" : undefined };
  const obstacle = hops > presence.hopLimit ? loopReason(presence.hopLimit) : presence.obstacle;
  return { id, name, stored, online: true, obstacle: wake ? obstacle : undefined };
}

function inDoubt(error: unknown): never {
  if (!hasCode(error, "BROKER_UNREACHABLE") || !(error instanceof Error)) throw error;
  const cause = error.message.replace(/^BROKER_UNREACHABLE: /, "");
  throw new BridgeError("BROKER_UNREACHABLE", `${cause} The broker did not confirm the message.`, { cause: error });
}
