import type { Broker } from "../broker.ts";
import { idKey, presences } from "../identity/presence.ts";
import { type Profile, profiles } from "../identity/profiles.ts";
import { seatsIn } from "../identity/rooms.ts";
import { findPeer, type Peer, peerOf } from "../identity/roster.ts";
import type { Destination } from "../protocol/message.ts";
import type { Address } from "../protocol/names.ts";
import { bridgeId } from "./notice.ts";

export interface Route {
  readonly to: Destination;
  readonly peers: readonly Peer[];
}

/** Turns an address into mailboxes. A room is one of `project`. */
export async function findRoute(broker: Broker, me: Profile, address: Address, project: string): Promise<Route> {
  if (address.type === "id" && address.id === bridgeId) {
    return { to: { type: "agent", id: bridgeId, name: bridgeId }, peers: [] };
  }
  if (address.type !== "room") {
    const peer = await findPeer(broker, address, me);
    return { to: { type: "agent", id: peer.id, name: peer.name }, peers: [peer] };
  }
  const seats = (await seatsIn(broker, project, address.room)).filter(({ id }) => id !== me.id);
  const live = await presences(
    broker,
    seats.map(({ id }) => idKey(id)),
  );
  const peers = await Promise.all(
    seats.map(async ({ id, name, understands }, index) => {
      const presence = live[index];
      if (name) return peerOf({ id, name, understands }, presence);
      return peerOf(presence ?? (await profiles.find(broker, [id])) ?? { id, name: id }, presence);
    }),
  );
  return { to: { type: "room", project, room: address.room, recipients: peers.length }, peers };
}

export function narrowed({ to, peers }: Route, ids: readonly string[]): Route {
  if (to.type === "agent") return { to, peers };
  const kept = peers.filter(({ id }) => ids.includes(id));
  return { to: { ...to, recipients: kept.length }, peers: kept };
}
