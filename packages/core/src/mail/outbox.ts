import pLimit from "p-limit";
import QuickLRU from "quick-lru";
import { BridgeError, hasCode } from "../errors.ts";
import { findMessage } from "../history/history.ts";
import type { Member } from "../identity/member.ts";
import type { Peer } from "../identity/roster.ts";
import { dayMs, deepestData } from "../limits.ts";
import { nestsDeeperThan } from "../protocol/codec.ts";
import { toEntry } from "../protocol/entries.ts";
import { entryId, idPattern } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { parseAddress, projectName } from "../protocol/names.ts";
import { quote } from "../text.ts";
import { findRoute, type Route } from "./routes.ts";
import { Postbox } from "./shared-bodies.ts";
import { lacksReason } from "./unreadable.ts";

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

/** What the core adds to a message, beyond what its caller may ask for. */
export interface Extras extends Partial<Pick<Message, "kind" | "hops" | "parts" | "requires">> {
  /** Runs just before the message is stored. */
  readonly onAddressed?: (message: Message) => void;
}

export function loopReason(limit: number): string {
  return `the exchange passed the loop limit of ${limit} hops without a human; a person can run \`bridge-harness resume\``;
}

export class Outbox {
  readonly #member: Member;
  readonly #postbox: Postbox;
  readonly #nextHops: () => number;
  readonly #inOrder = pLimit(1);
  readonly #threads = new QuickLRU<string, string>({ maxSize: 1000 });
  /** By sender. Models often leave `reply_to` out, so the next direct message counts as the answer to these. */
  readonly #unanswered = new QuickLRU<string, string[]>({ maxSize: 1000 });
  readonly #heard = new QuickLRU<string, true>({ maxSize: 1000 });

  constructor(member: Member, nextHops: () => number) {
    this.#member = member;
    this.#postbox = new Postbox(member.link);
    this.#nextHops = nextHops;
  }

  /** Saves a reply the lookup of its thread. */
  know({ id, thread }: Message): void {
    this.#threads.set(id, thread ?? id);
  }

  heard(messages: readonly Message[]): void {
    for (const message of messages) {
      const { id, from, to } = message;
      if (this.#heard.has(id)) continue;
      this.#heard.set(id, true);
      this.know(message);
      if (to.type === "agent") this.#unanswered.set(from.id, [...(this.#unanswered.get(from.id) ?? []).slice(-19), id]);
    }
  }

  /** Messages are stored in the order of the calls, however long each one's lookup takes. */
  async send(typed: string, content: string, options: SendOptions, extras: Extras = {}): Promise<Sent> {
    const { link, identity } = this.#member;
    if (content.trim() === "" && options.data === undefined) {
      throw new BridgeError("INVALID_INPUT", "the message is empty.");
    }
    if ([options.data, extras.parts].some((value) => nestsDeeperThan(value, deepestData))) {
      throw new BridgeError("INVALID_INPUT", `data nests more than ${deepestData} levels deep, which is the limit.`);
    }
    this.#checkSize(content);
    const address = parseAddress(typed);
    const project = options.project && projectName(options.project);
    const replyTo = options.replyTo?.trim().toLowerCase() || undefined;
    const draft = { ...options, hops: this.#nextHops(), ...extras };
    const lookups = Promise.all([
      link.call((broker) => findRoute(broker, identity.profile, address, project || identity.profile.project)),
      replyTo && this.#threadOf(replyTo),
    ]);
    // The next message needs only to follow this one to the broker, and does not wait for the confirmation.
    const queued = this.#inOrder(async () => {
      const [route, thread] = await lookups;
      return { storing: this.#store(route, content, draft, { replyTo, thread }) };
    });
    const [, { storing }] = await Promise.all([lookups, queued]);
    return storing;
  }

  async #store(
    { to, peers }: Route,
    content: string,
    draft: SendOptions & Extras & Pick<Message, "hops">,
    { replyTo, thread }: Pick<Message, "replyTo" | "thread">,
  ): Promise<Sent> {
    const { kind = "message", hops, data, wake = true, parts, requires } = draft;
    const { id, name, host, project, temporary } = this.#member.identity.profile;
    const { limits, clock } = this.#member.link;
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
      expiresAt: Math.round(clock.latest + limits.unreadDays * dayMs),
      wake,
      hops,
      replyTo,
      thread,
      parts,
      requires,
      temporary,
      answers: replyTo || open.length === 0 ? undefined : open,
    };
    const entry = toEntry(message);
    this.#checkSize(entry.body);
    draft.onAddressed?.(message);
    if (to.type === "agent") this.#unanswered.set(to.id, replyTo ? open.filter((other) => other !== replyTo) : []);
    const { full } = await this.#postbox.post(message, entry, peers).catch(inDoubt);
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
    const limit = this.#member.link.limits.messageBytes;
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
    const page = idPattern.test(id) ? await this.#member.link.call((broker) => findMessage(broker, id)) : undefined;
    // A message that lies beyond a bounded scan gets the benefit of the doubt.
    if (page?.messages[0] || page?.next) return page.messages[0]?.thread ?? id;
    throw new BridgeError("UNKNOWN_MESSAGE", `no message ${quote(id)} to reply to. Check the id, or leave it out.`);
  }
}

function recipientOf({ id, name, presence, understands }: Peer, message: Message, stored: boolean): Recipient {
  const { wake, hops, requires = [] } = message;
  const online = presence !== undefined;
  const lacking = understands ? requires.filter((feature) => !understands.includes(feature)) : [];
  if (lacking.length > 0) return { id, name, stored, online, obstacle: lacksReason(lacking) };
  if (!presence) return { id, name, stored, online, obstacle: wake ? "it is offline" : undefined };
  const obstacle = hops > presence.hopLimit ? loopReason(presence.hopLimit) : presence.obstacle;
  return { id, name, stored, online, obstacle: wake ? obstacle : undefined };
}

function inDoubt(error: unknown): never {
  if (!hasCode(error, "BROKER_UNREACHABLE") || !(error instanceof Error)) throw error;
  const cause = error.message.replace(/^BROKER_UNREACHABLE: /, "");
  throw new BridgeError("BROKER_UNREACHABLE", `${cause} The broker did not confirm the message.`, { cause: error });
}
