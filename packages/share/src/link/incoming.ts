import type { Relayed } from "@bridge-harness/core/stand-in";
import { hasCode } from "@bridge-harness/system";
import { choiceOf, othersIn, ownId } from "../state.ts";
import { tagOf } from "../wire/members.ts";
import { decodeParcel, type Fate, fromReference, type Mail } from "../wire/parcel.ts";
import type { Arrival } from "./channel.ts";
import type { Context } from "./context.ts";
import type { Parts } from "./outgoing.ts";

/** A member may send this many messages at once, and after that this many a second. The rest waits. */
const rate = { burst: 5000, perSecond: 10 };
const mostAtOnce = 100;
const dayMs = 24 * 60 * 60 * 1000;

/** The errors that trying again would only repeat. */
const refusals = Object.entries<Fate>({
  UNKNOWN_RECIPIENT: "unknown",
  UNKNOWN_ROOM: "unknown",
  MAILBOX_FULL: "full",
  MESSAGE_TOO_LARGE: "unfit",
  INVALID_INPUT: "unfit",
  ATTACHMENT_TOO_LARGE: "unfit",
  ATTACHMENTS_FULL: "unfit",
});

/** Moves one member's parcels from the channel onto this bridge, as far as the person allows. Held mail stays off it. */
export class Incoming {
  readonly #context: Context;
  readonly #parts: Parts;
  #allowance = rate.burst;
  #countedAt = performance.now();
  /** The last attempt, perhaps another process's, may have stored its message and not lived to say so. */
  #isInDoubt = true;

  constructor(context: Context, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** True if there may be more. */
  async deliver(): Promise<boolean> {
    const { store, id: member } = this.#context;
    const { channel, tracking, reports } = this.#parts;
    for (let count = 0; count < mostAtOnce; count++) {
      const share = this.#context.share();
      const { standing } = choiceOf(share, member);
      const arrival = othersIn(share).has(member) && channel.next(standing === "held" ? channel.peer.heldThrough : 0);
      if (!arrival) return false;
      const { head, files = [] } = decodeParcel(arrival.bytes) ?? {};
      if (head?.type !== "mail") {
        // Text of the member's own is mail, whatever carries it.
        if (head) await tracking.apply({ ...head, detail: standing === "allowed" ? head.detail : undefined });
        channel.remove(arrival);
      } else if (standing === "held") this.#hold(arrival, head);
      else {
        if (standing === "allowed" && !this.#isWithinRate()) return false;
        const fate = standing === "refused" ? "refused" : await this.#land(head, files);
        store.db.atomically(() => {
          if (fate && "agent" in head.to) reports.send(this.#localId(head), fate);
          channel.remove(arrival);
        });
      }
    }
    return true;
  }

  #localId({ id }: Mail): string {
    return `${tagOf(this.#context.id)}-${id}`;
  }

  #hold({ last }: Arrival, mail: Mail): void {
    const { store, share, id } = this.#context;
    store.db.atomically(() => {
      store.updatePeer(share().id, id, (peer) => Object.assign(peer, { heldThrough: last }));
      if ("agent" in mail.to) this.#parts.reports.send(this.#localId(mail), "held");
    });
  }

  #isWithinRate(): boolean {
    const now = performance.now();
    this.#allowance = Math.min(rate.burst, this.#allowance + ((now - this.#countedAt) / 1000) * rate.perSecond);
    this.#countedAt = now;
    if (this.#allowance < 1) return false;
    this.#allowance--;
    return true;
  }

  /** Resolves with why it was not stored, if it was not. */
  async #land(mail: Mail, files: readonly Buffer[]): Promise<Fate | undefined> {
    const { local, share } = this.#context;
    const { channel, standIns, reports } = this.#parts;
    const { to, from } = mail;
    const id = this.#localId(mail);
    if (this.#isInDoubt && (await reports.hasLanded(id))) return undefined;
    if (mail.expiresAt <= Date.now()) return "expired";
    if ("agent" in to && !(await local.covers(share(), to.agent))) return "unknown";
    const among = "agent" in to ? [to.agent] : await local.seatedIn(share(), to.room);
    if (among.length === 0) return "unknown";
    standIns.remember(from);
    if (!standIns.get(from.id)) await standIns.match(channel.online);
    const expiresAt = Math.round(Math.min(mail.expiresAt, Date.now() + local.bridge.limits.unreadDays * dayMs));
    const attach = mail.files.map(({ name }, index) => ({ name, content: files[index] ?? "" }));
    const address = "agent" in to ? `id:${to.agent}` : `repo:${to.room}`;
    reports.expect(id, among, expiresAt);
    this.#isInDoubt = true;
    try {
      await standIns
        .get(from.id)
        ?.send(address, mail.content, { ...this.#fieldsOf(mail, among), id, expiresAt, attach });
    } catch (error) {
      const [, fate] = refusals.find(([code]) => hasCode(error, code)) ?? [];
      if (!fate) throw error;
      return fate;
    }
    this.#isInDoubt = false;
    return undefined;
  }

  /** The member's claims, as far as they are believed. */
  #fieldsOf(mail: Mail, among: readonly string[]): Relayed {
    const tag = tagOf(ownId(this.#context.share()));
    const local = (reference: string | undefined): string | undefined => reference && fromReference(tag, reference);
    const isDirect = "agent" in mail.to;
    const replyTo = local(mail.replyTo);
    // An answer is one hop further than what it answers, whatever it says.
    const answered = replyTo && this.#parts.tracking.find(replyTo);
    const hops = Math.min(Math.max(mail.hops, answered ? answered.hops + 1 : 1), 1_000_000);
    const isClosing = isDirect && mail.closingWords && Boolean(answered);
    return {
      kind: isDirect && mail.question ? "question" : "message",
      expectReply: isDirect && mail.expectsReply,
      data: mail.data,
      wake: mail.wake,
      wakes: isDirect ? undefined : mail.wakes?.filter((agent) => among.includes(agent)),
      among,
      replyTo,
      thread: local(mail.thread),
      answers: mail.answers?.map((each) => fromReference(tag, each)),
      ending: isClosing ? "closing-words" : undefined,
      provisional: mail.provisional,
      late: isClosing ? mail.late : undefined,
      cause: { hops, chain: local(mail.chain), job: (hops === mail.hops && mail.job) || undefined },
    };
  }
}
