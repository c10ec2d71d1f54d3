import { BridgeError } from "@bridge-harness/system";
import type { Member } from "../identity/member.ts";
import { personHost } from "../identity/person.ts";
import type { WakeGate } from "../mail/gate.ts";
import type { Extras, Outbox, SendOptions, Sent } from "../mail/outbox.ts";
import { recipientOf } from "../mail/recipients.ts";
import { recordOf } from "../mail/request-records.ts";
import type { Route } from "../mail/routes.ts";
import type { Message } from "../protocol/message.ts";
import { Awaited } from "./awaited.ts";
import { Endings } from "./endings.ts";
import { InHand } from "./in-hand.ts";
import { Lookout } from "./lookout.ts";
import { Stragglers } from "./stragglers.ts";

/** What became of a message that this agent was sent: its reply, or why there is none. */
export type Answer = { readonly reply: Message } | { readonly failure: string };

/** Sees to it that every request ends: those that this agent sends, and those that it is sent. */
export class Requests {
  readonly awaited: Awaited;
  readonly inHand: InHand;
  readonly lookout: Lookout;
  readonly stragglers: Stragglers;
  /** For features whose mail is a request of their own kind. Each resolves with whether the message was one. */
  readonly answering: Set<(message: string, answer: Answer) => Promise<boolean>> = new Set();
  readonly #member: Member;
  readonly #outbox: Outbox;

  constructor(gate: WakeGate, outbox: Outbox, closed: AbortSignal, patienceMs: number | undefined) {
    const { member, mailbox, lineage } = gate;
    this.#member = member;
    this.#outbox = outbox;
    this.awaited = new Awaited(member, mailbox);
    this.inHand = new InHand(member, mailbox, this.awaited, new Endings(member, outbox, lineage));
    this.lookout = new Lookout(member, mailbox, this.awaited, closed, patienceMs);
    this.stragglers = new Stragglers(member, this.awaited);
    gate.entered.on((messages) => this.inHand.take(messages));
  }

  /** Sends any message. If it is a request, that is opened; if it answers one, that is closed. */
  async send(to: string, content: string, options: SendOptions, extras: Extras = {}): Promise<Sent> {
    let opened: string | undefined;
    const prepare = async (draft: Message, route: Route): Promise<Message> => {
      const [peer] = route.peers;
      const expectsReply = this.#expectsReply(draft, route, options.expectReply) || undefined;
      // Its sender was told not to poll.
      const message = { ...draft, expectsReply, wake: draft.wake || this.inHand.isReply(draft) };
      if (draft.replyTo) await this.answer(draft.replyTo, { reply: message });
      if (expectsReply && peer) {
        opened = message.id;
        this.inHand.delegated(message.id, peer.id);
        const { obstacle, online } = recipientOf(peer, message, true);
        await this.awaited.add({ ...recordOf(message, peer), obstacle }, online);
      }
      return extras.prepare?.(message, route) ?? message;
    };
    try {
      const sent = await this.#outbox.send(to, content, options, { ...extras, prepare });
      await this.inHand.sent(sent.message);
      return sent;
    } catch (error) {
      // The error is how this request ends.
      if (opened) this.awaited.close(opened);
      throw error;
    }
  }

  /** True if a feature took the answer. */
  async answer(message: string, answer: Answer): Promise<boolean> {
    for (const take of this.answering) if (await take(message, answer)) return true;
    return false;
  }

  #expectsReply(message: Message, { to, peers: [peer] }: Route, wanted: SendOptions["expectReply"]): boolean {
    const { kind, wake, replyTo } = message;
    if (to.type === "room" && wanted === true) {
      throw new BridgeError("INVALID_INPUT", "a reply can be expected only of one agent, and not of a room.");
    }
    if (to.type === "room" || !peer || peer.id === this.#member.identity.profile.id) return false;
    if (wanted !== "auto") return kind === "question" || wanted === true;
    return wake && !replyTo && peer.host !== personHost && !this.inHand.hasFrom(peer.id);
  }
}
