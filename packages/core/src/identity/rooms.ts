import { BridgeError, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import { fold, lobby, suggestion } from "../protocol/names.ts";
import { members, type Profile, type Seat } from "./profiles.ts";

/** Makes the rooms' lists of members agree with `after`. It writes every seat, and so mends any that is missing. */
export async function moveSeats(
  broker: Broker,
  before: Profile | undefined,
  after: Profile | undefined,
): Promise<void> {
  await Promise.all([after && takeSeats(broker, after, after.rooms), before && leaveSeats(broker, before, after)]);
}

/** Like `moveSeats` for an agent whose seats are known to be right: it writes only those that change. */
export async function changeSeats(broker: Broker, before: Profile, after: Profile): Promise<void> {
  const isSame = before.name === after.name && fold(before.project) === fold(after.project);
  const kept = new Set(isSame ? before.rooms : []);
  const joined = after.rooms.filter((room) => !kept.has(room));
  await Promise.all([takeSeats(broker, after, joined), leaveSeats(broker, before, after)]);
}

/** The profile with the rooms that so far only its seats show. */
export async function withAllRooms(broker: Broker, profile: Profile): Promise<Profile> {
  if (!profile.joining) return profile;
  const seats = (await members.list(broker, [fold(profile.project)])).filter(({ id }) => id === profile.id);
  return { ...profile, rooms: [...new Set([...profile.rooms, ...seats.map(({ room }) => room)])], joining: undefined };
}

/** The members of a project's room. A room exists while it has one. The lobby always does. */
export async function seatsIn(broker: Broker, project: string, room: string): Promise<readonly Seat[]> {
  const seated = await members.list(broker, [fold(project), room]);
  if (seated.length > 0 || room === lobby) return seated;
  const all = await members.list(broker, [fold(project)]);
  // Someone may have joined since the first look.
  const joined = all.filter((member) => member.room === room);
  if (joined.length > 0) return joined;
  const rooms = all.map((member) => member.room);
  throw new BridgeError(
    "UNKNOWN_ROOM",
    `nobody is in room ${quote(room)} of project ${quote(project)}. ${suggestion(room, rooms)}`,
  );
}

async function takeSeats(broker: Broker, profile: Profile, rooms: readonly string[]): Promise<void> {
  const { id, name, understands, project } = profile;
  await Promise.all(
    rooms.map((room) => members.put(broker, [fold(project), room, id], { room, id, name, understands })),
  );
}

async function leaveSeats(broker: Broker, before: Profile, after: Profile | undefined): Promise<void> {
  const project = fold(before.project);
  const kept = new Set(after && fold(after.project) === project ? after.rooms : []);
  const left = before.rooms.filter((room) => !kept.has(room));
  await Promise.all(left.map((room) => members.put(broker, [project, room, before.id], undefined)));
}
