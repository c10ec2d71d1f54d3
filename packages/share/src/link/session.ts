import { messageOf, type Need, type Receipt } from "@bridge-harness/core";
import { type LinkState, tokenRefused } from "../link-state.ts";
import { connectorFor } from "../relay-access.ts";
import { othersIn, ownId, type Share } from "../state.ts";
import type { Store } from "../store.ts";
import type { Member } from "../wire/members.ts";
import type { Unverified } from "../wire/packet.ts";
import { Chore, log } from "./chore.ts";
import { Colleague } from "./colleague.ts";
import type { Local } from "./local.ts";
import { Membership } from "./membership.ts";
import { Relay } from "./relay.ts";
import { standsFor } from "./stand-ins.ts";

/** One share in the link: its relay, and a colleague for each other member. */
export class Session {
  readonly #store: Store;
  readonly #local: Local;
  readonly #relay: Relay;
  readonly #membership: Membership;
  readonly #colleagues = new Map<string, Colleague>();
  /** Apart, so that neither a relay nor a bridge that is slow to answer holds up the other's work. */
  readonly #chores: Record<"members" | "presence" | "membership", Chore>;
  #last: Share;

  constructor(store: Store, local: Local, share: Share) {
    const keys = store.keys(share.id);
    const identity = { share: share.id, me: ownId(share), keys };
    this.#store = store;
    this.#local = local;
    this.#last = share;
    this.#relay = new Relay(connectorFor(store, share, share.relay), identity, (packet) => this.#receive(packet));
    this.#membership = new Membership(store, this.#relay, keys, () => this.#share());
    this.#chores = {
      members: new Chore("keep up with the members", () => this.#matchMembers()),
      presence: new Chore("see who is online", () => this.#look()),
      membership: new Chore(
        "update the relay",
        async () => void (this.#share().ended || (await this.#membership.tend())),
      ),
    };
    this.#relay.onChange(() => this.tend());
  }

  get state(): LinkState["shares"][string] {
    const { connected, problem } = this.#relay;
    const online = [...this.#colleagues].filter(([, { channel }]) => channel.online).map(([id]) => id);
    const inRooms = [...this.#colleagues].filter(([, colleague]) => colleague.isInRooms).map(([id]) => id);
    if (connected || !problem) return { connected, online, inRooms };
    return { connected, online, inRooms, problem: this.#relay.refusesToken ? tokenRefused : messageOf(problem) };
  }

  needs(): Need[] {
    return [...this.#colleagues.values()].flatMap((colleague) => colleague.needs());
  }

  saw(receipt: Receipt): void {
    for (const { reports } of this.#colleagues.values()) reports.saw(receipt);
  }

  /** Call it now and again, and when the person has changed something. */
  tend(): void {
    for (const chore of Object.values(this.#chores)) chore.now();
  }

  async close(): Promise<void> {
    await Promise.all([this.#chores.members.stop(), this.#relay.close()]);
    await Promise.all(Object.values(this.#chores).map((chore) => chore.stop()));
    await Promise.allSettled([...this.#colleagues.values()].map((colleague) => colleague.close()));
  }

  #share(): Share {
    const found = this.#store.share(this.#last.id);
    // The person may have left, and joined again with new keys.
    const isSame = found?.me.keys.sign === this.#last.me.keys.sign;
    this.#last = found && isSame ? found : { ...this.#last, ended: "left", closedAt: Date.now() };
    return this.#last;
  }

  #colleague(id: string, member: Member): Colleague {
    const context = { store: this.#store, local: this.#local, relay: this.#relay, id, member };
    const colleague = this.#colleagues.get(id) ?? new Colleague({ ...context, share: () => this.#share() });
    this.#colleagues.set(id, colleague);
    return colleague;
  }

  async #receive(unverified: Unverified): Promise<void> {
    const { packet } = unverified;
    const isGenuine = await this.#membership.check(unverified);
    const member = othersIn(this.#share()).get(packet.from);
    const channel = isGenuine && member ? this.#colleague(packet.from, member).channel : undefined;
    channel?.receive(packet);
    if (!channel?.online || packet.list) this.tend();
  }

  async #look(): Promise<void> {
    const colleagues = [...this.#colleagues];
    const marks = await this.#relay.whoIsOn(colleagues.map(([id]) => id));
    for (const [index, [, { channel }]] of colleagues.entries()) channel.sighted(marks[index]);
  }

  async #matchMembers(): Promise<void> {
    const share = this.#share();
    if (share.closedAt) return;
    const members = othersIn(share);
    const isNew = [...members.keys()].some((id) => !this.#colleagues.has(id));
    for (const [id, member] of members) this.#colleague(id, member).tend();
    if (isNew) this.#chores.presence.now();
    for (const id of this.#store.peersOf(share.id)) if (!members.has(id)) await this.#forget(id);
    if (!share.ended) return;
    if (share.ended === "left") {
      // The link may have been started only for this.
      if (!this.#relay.connected && !this.#relay.problem) return;
      await this.#membership.sayGoodbye().catch((error: unknown) => log("tell the others that you left", error));
    }
    this.#store.update(share.id, (each) => {
      each.closedAt = Date.now();
    });
  }

  async #forget(id: string): Promise<void> {
    const { member } = this.#store.peer(id);
    const colleague = member && this.#colleague(id, member);
    this.#colleagues.delete(id);
    await colleague?.close();
    await this.#local.refresh();
    for (const agent of this.#local.roster) {
      if (agent.origin && standsFor(id, agent.id)) await this.#local.bridge.forget(`id:${agent.id}`);
    }
    this.#store.removePeer(id);
  }
}
