import type { Broker } from "../broker.ts";
import { findByBranch, findByRole, membersOf, readRepository } from "../identity/in-repository.ts";
import { idKey, presences } from "../identity/presence.ts";
import { type Profile, profiles, type Seat } from "../identity/profiles.ts";
import { seatsIn } from "../identity/rooms.ts";
import { findPeer, type Peer, peerOf } from "../identity/roster.ts";
import type { Destination } from "../protocol/message.ts";
import { type Address, isRepositoryRoom } from "../protocol/names.ts";
import { bridgeId } from "./notice.ts";

export interface Route {
  readonly to: Destination;
  readonly peers: readonly Peer[];
}

/** Turns an address into mailboxes. A room is one of `project`; a role or a branch is looked for in its repository. */
export async function findRoute(broker: Broker, me: Profile, address: Address, project: string): Promise<Route> {
  if (address.type === "id" && address.id === bridgeId) {
    return { to: { type: "agent", id: bridgeId, name: bridgeId }, peers: [] };
  }
  if (address.type === "role" || address.type === "branch") {
    const repository = await readRepository(broker, project, me);
    const id = await (address.type === "role"
      ? findByRole(broker, repository, address.role, me.id)
      : findByBranch(broker, repository, address.branch, me.id));
    return findRoute(broker, me, { type: "id", id }, project);
  }
  if (address.type !== "room") {
    const peer = await findPeer(broker, address, me);
    const heir = peer.heir === undefined ? undefined : await profiles.find(broker, [peer.heir]);
    const reader = heir ? await findPeer(broker, { type: "id", id: heir.id }, me) : peer;
    return { to: { type: "agent", id: peer.id, name: peer.name }, peers: [reader] };
  }
  const room = await findRoom(broker, me, address.room, project);
  const seats = room.seats.filter(({ id }) => id !== me.id);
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
  return { to: { type: "room", project: room.project, room: address.room, recipients: peers.length }, peers };
}

/** A room's members, and what its history is filed under: the project, or for a `repo:` room its repository's key. */
export async function findRoom(
  broker: Broker,
  me: Profile,
  room: string,
  project: string,
): Promise<{ readonly project: string; readonly seats: readonly Omit<Seat, "room">[] }> {
  if (!isRepositoryRoom(room)) return { project, seats: await seatsIn(broker, project, room) };
  const repository = await readRepository(broker, project, me);
  return { project: repository.key, seats: await membersOf(broker, repository, room) };
}

export function narrowed({ to, peers }: Route, ids: readonly string[]): Route {
  if (to.type === "agent") return { to, peers };
  const kept = peers.filter(({ id }) => ids.includes(id));
  return { to: { ...to, recipients: kept.length }, peers: kept };
}
