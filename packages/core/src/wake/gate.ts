import { BridgeError } from "../errors.ts";
import { noRouteReason } from "../identity/announcer.ts";
import type { Member } from "../identity/member.ts";
import type { Status } from "../identity/presence.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { sendNotice } from "../mail/notice.ts";
import { loopReason } from "../mail/outbox.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { quote } from "../text.ts";
import { Hops } from "./hops.ts";
import { PauseWatch, pausedReason } from "./pause.ts";

/** What stands between mail and anything that it would set going, model or program: pause and the loop limit. */
export class WakeGate {
  readonly member: Member;
  readonly mailbox: Mailbox;
  readonly hops: Hops;
  readonly #pause: PauseWatch;
  readonly #overseer: string | undefined;
  #mostHops = 0;
  #attached = false;
  #looping = false;

  constructor(member: Member, mailbox: Mailbox, overseer: string | undefined) {
    const { link, identity } = member;
    this.member = member;
    this.mailbox = mailbox;
    this.hops = new Hops(
      () => link.limits.hops,
      () => this.#pause.resumedAt,
    );
    this.#pause = new PauseWatch(link, () => identity.profile.id);
    this.#overseer = overseer;
    mailbox.arrived.on((mail) => {
      if ("hops" in mail) this.#mostHops = Math.max(this.#mostHops, mail.hops);
    });
  }

  get attached(): boolean {
    return this.#attached;
  }

  /** Returns the function that detaches. */
  attach(onChange: () => void, onResume?: () => void): () => void {
    if (this.#attached || this.member.identity.sendOnly) {
      const cause = this.#attached ? "already has a listener or a wake route" : "joined with sendOnly, and has no mail";
      throw new BridgeError("INVALID_INPUT", `this agent ${cause}.`);
    }
    this.#attached = true;
    const stops = [this.mailbox, this.#pause, this.member.link].map(({ changed }) => changed.on(onChange));
    stops.push(
      this.#pause.resumed.on(() => {
        this.hops.forgive(this.mailbox.all());
        onResume?.();
      }),
    );
    return () => {
      if (stops.length === 0) return;
      for (const stop of stops.splice(0)) stop();
      this.#attached = false;
      this.member.presence.update({ status: "idle", obstacle: noRouteReason });
    };
  }

  /** Whether some unread message that is `wanted` gets through. */
  passes(wanted: (message: Message) => boolean): boolean {
    if (this.#pause.paused) return false;
    for (const message of this.mailbox.available()) if (wanted(message) && !this.hops.holdsBack(message)) return true;
    return false;
  }

  /** Await before a hand-over: afterwards the id is known to be ours, and `passes` is up to date. */
  async check(): Promise<void> {
    if (!this.member.presence.verified) await this.member.presence.verify();
    await this.#pause.refreshing;
  }

  /** Puts the status on the roster, with the first reason why mail would not get through. */
  report(status: Status, hostObstacle: string | undefined): void {
    const held =
      this.#mostHops > this.member.link.limits.hops
        ? [...this.mailbox.all()].filter((mail) => this.hops.holdsBack(mail))
        : [];
    const obstacle = [
      this.#pause.paused && pausedReason,
      held.length > 0 && loopReason(this.member.link.limits.hops),
      hostObstacle,
      status === "waiting" && "it is waiting for its human",
    ].find((reason) => typeof reason === "string");
    const first = this.#looping ? undefined : held[0];
    this.#looping = held.length > 0;
    this.member.presence.update({ status, obstacle, held: held.length });
    if (first) this.#announceLoop(first);
  }

  #announceLoop({ id, from }: Message): void {
    const { limits } = this.member.link;
    const me = this.member.identity.profile;
    const text = `Mail from ${quote(from.name)} is kept but does not wake ${quote(me.name)}: ${loopReason(limits.hops)}.`;
    this.member.notices.add(text);
    const overseer = this.#overseer;
    if (!overseer || overseer === me.id) return;
    const to = { id: overseer, name: overseer, project: me.project };
    const notice = { id: derivedId("loop", me.id, id), to, content: text };
    const told = this.member.link.call((broker) => sendNotice(broker, this.member.link, notice));
    this.member.notices.inBackground("tell the person of a loop", told);
  }
}
