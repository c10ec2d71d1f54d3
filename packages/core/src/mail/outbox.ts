import { BridgeError, hasCode, quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import QuickLRU from "quick-lru";
import type { Attachments } from "../attachments/attachments.ts";
import type { Attachable } from "../attachments/sources.ts";
import type { Broker } from "../broker.ts";
import type { Member } from "../identity/member.ts";
import { findOwnPerson, personHost } from "../identity/person.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import { dayMs, deepestData } from "../limits.ts";
import { nestsDeeperThan } from "../protocol/codec.ts";
import { toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";
import type { Cause, Destination, Message } from "../protocol/message.ts";
import { type Address, parseAddress, projectName } from "../protocol/names.ts";
import type { WakeGate } from "./gate.ts";
import { signed } from "./persons-mail.ts";
import { RecentRoutes } from "./recent-routes.ts";
import { type Recipient, recipientOf, wakeFields } from "./recipients.ts";
import { findRoute, narrowed, type Route } from "./routes.ts";
import { Postbox } from "./shared-bodies.ts";
import { Threads } from "./threads.ts";
import { noteDirectMail, noteIfOwnerless } from "./unattended.ts";

export interface SendOptions {
  /** The id of the message that this answers. */
  readonly replyTo?: string;
  /** False leaves the message for the recipient's next turn. A list names the members of a room to wake. */
  readonly wake?: boolean | readonly string[];
  /**
   * Makes a direct message a request: its sender gets the reply, the closing words of the turn, or the reason why not.
   * `"auto"` is a model's default: a message that wakes an agent, and is not itself a reply.
   */
  readonly expectReply?: boolean | "auto";
  /** Any JSON value, for programs. */
  readonly data?: unknown;
  /** Up to 20 files of 25 MiB. The message takes its place among the sender's others once they are stored. */
  readonly attach?: readonly Attachable[];
  /** The project whose room is meant, or in whose repository `repo:`, `role:` and `branch:` look. Default: the sender's. */
  readonly project?: string;
  /** The recipient was spawned to do this, and its frame says so. */
  readonly spawnTask?: boolean;
  /** A model wrote it. Without `replyTo`, it is taken for an answer only if no reply follows within 10 seconds. */
  readonly byModel?: boolean;
  /** For a caller that repeats a send whose outcome it did not learn. A broker keeps one entry for an id. */
  readonly messageId?: string;
}

export interface Sent {
  readonly message: Message;
  readonly recipients: readonly Recipient[];
}

/** What the core adds to a message, beyond what its caller may ask for. */
export interface Extras extends Partial<Omit<Message, "from" | "to" | "content" | keyof Cause>> {
  /** Of a room, only the members with these ids get it. */
  readonly among?: readonly string[];
  /** Default: the present turn's. */
  readonly cause?: Cause;
  /** Ends the storing of its attachments. */
  readonly signal?: AbortSignal;
  /** Runs just before the message is stored, and gives it as it should be. Later messages wait for it. */
  readonly prepare?: (message: Message, route: Route) => Message | Promise<Message>;
}

/** Stores this agent's messages, in the order of the calls. */
export class Outbox {
  readonly threads: Threads;
  readonly #member: Member;
  readonly #postbox: Postbox;
  readonly #gate: WakeGate;
  readonly #person: string | undefined;
  readonly #attachments: Attachments;
  readonly #routes = new RecentRoutes();
  readonly #inOrder = pLimit(1);
  /** The offline agents that were written to just now. A burst corrects the note on a mailbox once. */
  readonly #noted = new QuickLRU<string, true>({ maxSize: 100, maxAge: 1000 });

  constructor(gate: WakeGate, person: string | undefined, attachments: Attachments) {
    this.#attachments = attachments;
    this.#member = gate.member;
    this.#postbox = new Postbox(gate.member.link);
    this.#gate = gate;
    this.#person = person;
    this.threads = new Threads(gate.member);
    gate.entered.on((messages) => {
      for (const message of messages) this.threads.heard(message);
    });
  }

  send(typed: string, content: string, options: SendOptions, extras: Extras = {}): Promise<Sent> {
    return options.attach?.length
      ? this.#sendWithFiles(typed, content, options, extras)
      : this.#send(typed, content, options, extras);
  }

  /** The files are stored before the message joins the queue, so they hold up no other. */
  async #sendWithFiles(typed: string, content: string, options: SendOptions, extras: Extras): Promise<Sent> {
    const { link } = this.#member;
    const { id = options.messageId ?? entryId(), expiresAt = this.#expiry(), signal } = extras;
    this.#checkSize(content);
    const address = parseAddress(typed);
    const { to } = await link.call((broker) =>
      this.#route(broker, address, options.project && projectName(options.project)),
    );
    const attachments = await this.#attachments.store(options.attach ?? [], { holder: id, to, expiresAt, signal });
    // A role may pick another holder by now, and the files are kept for the first.
    const picked = address.type === "role" && to.type === "agent" ? `id:${to.id}` : typed;
    try {
      return await this.#send(picked, content, options, { ...extras, id, attachments, expiresAt });
    } catch (error) {
      // A message that the broker did not confirm may still have been stored.
      const isInDoubt = hasCode(error, "BROKER_UNREACHABLE") || hasCode(error, "CLOSED");
      if (!isInDoubt) await Promise.allSettled([this.#attachments.release(attachments, id)]);
      throw error;
    }
  }

  #expiry(): number {
    const { clock, limits } = this.#member.link;
    return Math.round(clock.latest + limits.unreadDays * dayMs);
  }

  async #send(typed: string, content: string, options: SendOptions, extras: Extras): Promise<Sent> {
    const { link, identity } = this.#member;
    const { id = options.messageId ?? entryId(), cause: given, prepare, among, signal, ...fields } = extras;
    const { data, wake = true, spawnTask } = options;
    if (content.trim() === "" && data === undefined && !fields.attachments) {
      throw new BridgeError("INVALID_INPUT", "the message is empty.");
    }
    if ([data, extras.parts].some((value) => nestsDeeperThan(value, deepestData))) {
      throw new BridgeError("INVALID_INPUT", `data nests more than ${deepestData} levels deep, which is the limit.`);
    }
    this.#checkSize(content);
    const address = parseAddress(typed);
    const roomsProject = options.project && projectName(options.project);
    const replyTo = options.replyTo?.trim().toLowerCase() || undefined;
    const lookups = Promise.all([
      this.#routes.find(address, () => link.call((broker) => this.#route(broker, address, roomsProject))),
      replyTo && this.threads.rootOf(replyTo),
      given ?? this.#cause(id),
    ]);
    const queued = this.#inOrder(async () => {
      const [found, thread, cause] = await lookups;
      const route = among ? narrowed(found, among) : found;
      const { to } = route;
      const { id: me, name, host, project, branch, temporary, origin } = identity.profile;
      const asReply = replyTo
        ? { replyTo, thread }
        : to.type === "agent" && this.threads.implied(to.id, options.byModel);
      const draft: Message = {
        kind: "message",
        id,
        from: { id: me, name, host, project, folder: identity.checkout?.root, branch },
        to,
        content,
        data,
        timestamp: Date.now(),
        expiresAt: this.#expiry(),
        spawnTask,
        temporary,
        origin,
        ...wakeFields(wake, route),
        ...cause,
        ...(to.type === "agent" && fields.kind === "question"
          ? this.threads.ofQuestion(to.id, replyTo, thread)
          : asReply),
        ...fields,
      };
      // The next message has only to follow this one to the broker, and does not wait for the confirmation.
      return { storing: this.#store((await prepare?.(draft, route)) ?? draft, route, options) };
    });
    const [, { storing }] = await Promise.all([lookups, queued]);
    return storing;
  }

  /** Where a message to this address would go now. */
  async destinationOf(typed: string): Promise<Destination> {
    const address = parseAddress(typed);
    return (await this.#member.link.call((broker) => this.#route(broker, address, undefined))).to;
  }

  /** Turns the addresses that depend on who asks into an `id:`, and leaves the others. */
  async senderAddress(typed: string): Promise<string> {
    const address = parseAddress(typed);
    const { link } = this.#member;
    const found = await link.call(async (broker) =>
      address.type === "branch"
        ? (await this.#route(broker, address, undefined)).peers[0]
        : findOwnPerson(broker, address, this.#person),
    );
    return found ? `id:${found.id}` : typed;
  }

  /** Whom this address would reach. */
  async idsOf(typed: string): Promise<string[]> {
    const { peers } = await this.#member.link.call((broker) => this.#route(broker, parseAddress(typed), undefined));
    return peers.map(({ id }) => id);
  }

  async #route(broker: Broker, address: Address, project: string | undefined): Promise<Route> {
    const me = this.#member.identity.profile;
    const person = await findOwnPerson(broker, address, this.#person);
    if (!person) return findRoute(broker, me, address, project || me.project);
    await noteIfOwnerless(broker, person.id);
    return { to: { type: "agent", id: person.id, name: person.name }, peers: [person] };
  }

  /** A command that speaks for a running agent carries on that agent's count. */
  #cause(id: string): Cause | Promise<Cause> {
    const { link, identity } = this.#member;
    const own = this.#gate.lineage.next(id);
    if (!identity.sendOnly) return own;
    return link.call(async (broker) => {
      const { id: me, host } = identity.profile;
      return (host !== personHost && (await presenceOf(broker, idKey(me)))?.cause) || own;
    });
  }

  async #store(message: Message, { peers }: Route, { messageId }: SendOptions): Promise<Sent> {
    const { link, proofs } = this.#member;
    const readers = peers.map(({ id }) => id);
    const stored = signed(message, readers, proofs);
    // A stand-in may be passing on again what it did before a crash.
    const entry = { ...toEntry(stored), fresh: !message.origin && !messageId };
    this.#checkSize(entry.body);
    this.threads.sent(message);
    this.#gate.loopLimit.sent(message);
    this.#gate.lineage.sent(message);
    const { full } = await this.#postbox.post(message, entry, peers).catch(inDoubt);
    if (full.length > 0 && full.length === peers.length) {
      const names = peers.map((peer) => quote(peer.name)).join(", ");
      const cause = `${names} already has ${link.limits.unreadMessages} unread messages (limits.unreadMessages)`;
      throw new BridgeError("MAILBOX_FULL", `${cause}. Nothing was sent; try again once some are read.`);
    }
    if (message.to.type === "agent" && !peers[0]?.presence) await this.#noteDirectMail((peers[0] ?? message.to).id);
    return { message, recipients: peers.map((peer) => recipientOf(peer, message, !full.includes(peer.id))) };
  }

  /** Never rejects: the message is stored, and the sweep corrects the note in time. */
  async #noteDirectMail(id: string): Promise<void> {
    const { broker } = this.#member.link;
    if (!broker || this.#noted.has(id)) return;
    this.#noted.set(id, true);
    await Promise.allSettled([noteDirectMail(broker, id)]);
  }

  #checkSize(text: string): void {
    const limit = this.#member.link.limits.messageBytes;
    const bytes = Buffer.byteLength(text);
    if (bytes <= limit) return;
    throw new BridgeError(
      "MESSAGE_TOO_LARGE",
      `the message takes ${bytes} bytes or more, and the limit is ${limit} (limits.messageBytes). Attach it as a file instead.`,
    );
  }
}

function inDoubt(error: unknown): never {
  if (!hasCode(error, "BROKER_UNREACHABLE") || !(error instanceof Error)) throw error;
  const cause = error.message.replace(/^BROKER_UNREACHABLE: /, "");
  throw new BridgeError("BROKER_UNREACHABLE", `${cause} The broker did not confirm the message.`, { cause: error });
}
