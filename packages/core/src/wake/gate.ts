import type { Link } from "../connection/link.ts";
import { BridgeError } from "../errors.ts";
import { type Identity, noRouteReason } from "../identity/identity.ts";
import type { Status } from "../identity/presence.ts";
import { dayMs } from "../limits.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { loopReason } from "../mail/outbox.ts";
import { type Message, notice, toEntry } from "../protocol/envelope.ts";
import { derivedId } from "../protocol/ids.ts";
import { quote } from "../text.ts";
import { Hops } from "./hops.ts";
import { PauseWatch, pausedReason } from "./pause.ts";

/** What stands between mail and anything that it would set going, model or program: pause and the loop limit. */
export class WakeGate {
  readonly link: Link;
  readonly identity: Identity;
  readonly mailbox: Mailbox;
  readonly hops: Hops;
  readonly #pause: PauseWatch;
  readonly #overseer: string | undefined;
  #attached = false;
  #looping = false;

  constructor(link: Link, identity: Identity, mailbox: Mailbox, overseer: string | undefined) {
    this.link = link;
    this.identity = identity;
    this.mailbox = mailbox;
    this.hops = new Hops(link.limits.hops, () => this.#pause.resumedAt);
    this.#pause = new PauseWatch(link, () => identity.profile.id);
    this.#overseer = overseer;
  }

  get attached(): boolean {
    return this.#attached;
  }

  /** Returns the function that detaches. */
  attach(onChange: () => void, onResume?: () => void): () => void {
    if (this.#attached || this.identity.sendOnly) {
      const cause = this.#attached ? "already has a listener or a wake route" : "joined with sendOnly, and has no mail";
      throw new BridgeError("INVALID_INPUT", `this agent ${cause}.`);
    }
    this.#attached = true;
    const stops = [this.mailbox, this.#pause, this.link].map(({ changed }) => changed.on(onChange));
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
      this.identity.setCondition({ status: "idle", obstacle: noRouteReason });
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
    if (!this.identity.confirmed) await this.identity.confirm();
    await this.#pause.refreshing;
  }

  /** Puts the status on the roster, with the first reason why mail would not get through. */
  report(status: Status, hostObstacle: string | undefined): void {
    const held = this.hops.heldBack(this.mailbox);
    const obstacle = [
      this.#pause.paused && pausedReason,
      held.length > 0 && loopReason(this.link.limits.hops),
      hostObstacle,
      status === "waiting" && "it is waiting for its human",
    ].find((reason) => typeof reason === "string");
    const first = this.#looping ? undefined : held[0];
    this.#looping = held.length > 0;
    this.identity.setCondition({ status, obstacle, held: held.length });
    if (first) this.#announceLoop(first);
  }

  #announceLoop({ id, from }: Message): void {
    const { limits } = this.link;
    const me = this.identity.profile;
    const text = `Mail from ${quote(from.name)} is kept but does not wake ${quote(me.name)}: ${loopReason(limits.hops)}.`;
    this.identity.notify(text);
    const overseer = this.#overseer;
    if (!overseer || overseer === me.id) return;
    const to = { id: overseer, name: overseer, project: me.project };
    const entry = toEntry(notice(derivedId("loop", me.id, id), to, text, limits.unreadDays * dayMs));
    const told = this.link.call((broker) => broker.mail.append(entry, [overseer]));
    this.identity.inBackground("tell the person of a loop", told);
  }
}
