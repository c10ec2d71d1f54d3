import type { Broker } from "./broker.ts";
import { BridgeError, hasCode } from "./errors.ts";
import { findMessage } from "./history.ts";
import type { Identity } from "./identity.ts";
import { randomId } from "./ids.ts";
import { dayMs } from "./limits.ts";
import type { Link } from "./link.ts";
import { appender, bridgeId, type Destination, type Message, toEntry } from "./message.ts";
import { type Address, parseAddress, projectName } from "./names.ts";
import { idKey, presences } from "./presence.ts";
import { Recent } from "./recent.ts";
import { profiles } from "./records.ts";
import { membersOf } from "./rooms.ts";
import { findPeer, type Peer } from "./roster.ts";
import { quote } from "./text.ts";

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

interface Route {
  readonly to: Destination;
  readonly peers: readonly Peer[];
  /** Nobody has asked yet whether the peer is online. */
  readonly assumed?: boolean;
}

export function loopReason(limit: number): string {
  return `the exchange passed the loop limit of ${limit} hops without a human; a person can run \`bridge-harness resume\``;
}

export class Outbox {
  readonly #link: Link;
  readonly #identity: Identity;
  /** Sends that overlap share one lookup. */
  readonly #lookups = new Map<string, Promise<Route>>();
  /** When each id was last seen to exist. */
  readonly #known = new Recent<{ readonly name: string; readonly at: number }>(1000);
  readonly #threads = new Recent<string>(1000);
  /** By sender. Models often leave `reply_to` out, so the next direct message counts as the answer to these. */
  readonly #unanswered = new Recent<string[]>(1000);
  readonly #heard = new Recent<true>(1000);
  #lastQueued: Promise<unknown> = Promise.resolve();

  constructor(link: Link, identity: Identity) {
    this.#link = link;
    this.#identity = identity;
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
    const parsed = parseAddress(address);
    const lookups = Promise.all([
      this.#assume(parsed) ?? this.#route(parsed, draft.project && projectName(draft.project)),
      replyTo && this.#threadOf(replyTo),
    ]);
    const queued = Promise.allSettled([this.#lastQueued, lookups]).then(async () => {
      const [route, thread] = await lookups;
      return { storing: this.#store(route, content, { ...draft, replyTo }, thread) };
    });
    this.#lastQueued = queued;
    return (await queued).storing;
  }

  async #store(
    { to, peers, assumed }: Route,
    content: string,
    draft: Draft,
    thread: string | undefined,
  ): Promise<Sent> {
    const { kind, hops, data, replyTo, wake = true } = draft;
    const { id, name, host, project } = this.#identity.profile;
    const { limits } = this.#link;
    const timestamp = Date.now();
    const open = to.type === "agent" ? (this.#unanswered.get(to.id) ?? []) : [];
    const message: Message = {
      kind,
      id: randomId(),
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
    const [{ full }, checked] = await Promise.all([
      this.#link.call(appender(entry, mailboxes)).catch(inDoubt),
      // The message is stored whatever this finds, so its failure must not fail the send.
      assumed && to.type === "agent"
        ? this.#route({ type: "id", id: to.id }, undefined).catch(() => undefined)
        : undefined,
    ]);
    if (full.length > 0 && full.length === peers.length) {
      const names = peers.map((peer) => quote(peer.name)).join(", ");
      const cause = `${names} already has ${limits.unreadMessages} unread messages (limits.unreadMessages)`;
      throw new BridgeError("MAILBOX_FULL", `${cause}. Nothing was sent; try again once some are read.`);
    }
    this.know(message);
    return {
      message,
      recipients: (checked?.peers ?? peers).map((peer) => recipientOf(peer, message, !full.includes(peer.id))),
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

  /** An id never changes hands, so mail to one that existed a moment ago need not wait for the lookup. */
  #assume(address: Address): Route | undefined {
    const known = address.type === "id" ? this.#known.get(address.id) : undefined;
    const trustMs = Math.min(10_000, (this.#link.limits.unreadDays * dayMs) / 2);
    if (address.type !== "id" || !known || Math.abs(Date.now() - known.at) > trustMs) return undefined;
    const peer = { id: address.id, name: known.name };
    return { to: { type: "agent", ...peer }, peers: [peer], assumed: true };
  }

  #route(address: Address, project: string | undefined): Promise<Route> {
    const key = JSON.stringify([address, project]);
    const lookup =
      this.#lookups.get(key) ??
      this.#link.call((broker) => this.#resolve(broker, address, project)).finally(() => this.#lookups.delete(key));
    this.#lookups.set(key, lookup);
    return lookup;
  }

  async #resolve(broker: Broker, address: Address, named: string | undefined): Promise<Route> {
    const me = this.#identity.profile;
    if (address.type === "id" && address.id === bridgeId)
      return { to: { type: "agent", id: bridgeId, name: bridgeId }, peers: [] };
    if (address.type !== "room") {
      const peer = await findPeer(broker, address, me);
      if (peer.presence) this.#known.set(peer.id, { name: peer.name, at: Date.now() });
      return { to: { type: "agent", id: peer.id, name: peer.name }, peers: [peer] };
    }
    const project = named || me.project;
    const ids = (await membersOf(broker, project, address.room)).filter((id) => id !== me.id);
    const live = await presences(broker, ids.map(idKey));
    const peers = await Promise.all(
      ids.map(async (id, index) => {
        const presence = live[index];
        return { id, name: presence?.name ?? (await profiles.get(broker, [id]))?.name ?? id, presence };
      }),
    );
    return { to: { type: "room", project, room: address.room, recipients: peers.length }, peers };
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
