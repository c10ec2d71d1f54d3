import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import type { Identity } from "../identity/identity.ts";
import { idKey, presenceLeaseMs, presences } from "../identity/presence.ts";
import { profiles } from "../identity/profiles.ts";
import { membersOf } from "../identity/rooms.ts";
import { findPeer, type Peer } from "../identity/roster.ts";
import { bridgeId, type Destination } from "../protocol/envelope.ts";
import { type Address, parseAddress, projectName } from "../protocol/names.ts";
import { Recent } from "../recent.ts";

export interface Route {
  readonly to: Destination;
  readonly peers: readonly Peer[];
}

interface Lookup {
  readonly route: Promise<Route>;
  usableUntil: number;
}

/** Turns addresses into mailboxes. In a stream of sends, few wait for the broker to do that. */
export class Routes {
  readonly #link: Link;
  readonly #identity: Identity;
  readonly #lookups = new Recent<Lookup>(100);

  constructor(link: Link, identity: Identity) {
    this.#link = link;
    this.#identity = identity;
  }

  /** Sends that overlap share a lookup. One that found the live holder of a name or id serves for the whole lease. */
  find(typed: string, typedProject: string | undefined): Promise<Route> {
    const project = typedProject && projectName(typedProject);
    const key = JSON.stringify([typed, project]);
    const now = performance.now();
    const recent = this.#lookups.get(key);
    if (recent && now < recent.usableUntil) return recent.route;
    const address = parseAddress(typed);
    const lookup: Lookup = {
      usableUntil: now + presenceLeaseMs,
      route: this.#link.call((broker) => this.#resolve(broker, address, project)),
    };
    const forget = (): void => {
      lookup.usableUntil = 0;
    };
    lookup.route.then((route) => isHeldLive(address, route) || forget(), forget);
    this.#lookups.set(key, lookup);
    return lookup.route;
  }

  async #resolve(broker: Broker, address: Address, named: string | undefined): Promise<Route> {
    const me = this.#identity.profile;
    if (address.type === "id" && address.id === bridgeId)
      return { to: { type: "agent", id: bridgeId, name: bridgeId }, peers: [] };
    if (address.type !== "room") {
      const peer = await findPeer(broker, address, me);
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
}

function isHeldLive(address: Address, { peers: [peer] }: Route): boolean {
  return (
    peer?.presence !== undefined && (address.type === "id" || (address.type === "agent" && address.name === peer.name))
  );
}
