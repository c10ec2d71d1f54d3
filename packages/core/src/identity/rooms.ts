import { isDeepStrictEqual } from "node:util";
import { BridgeError, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import { fold, lobby, suggestion } from "../protocol/names.ts";
import { neighboursIn, withoutStrangers } from "./namesakes.ts";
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
  const isSame = before.name === after.name && isDeepStrictEqual(projectsOf(before), projectsOf(after));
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

/** The members of a project's room, as `me` reaches them. A room exists while it has one. The lobby always does. */
export async function seatsIn(broker: Broker, me: Profile, project: string, room: string): Promise<readonly Seat[]> {
  const list = async (...key: string[]): Promise<Seat[]> =>
    (await members.list(broker, [fold(project), ...key])).filter(({ visitor }) => !visitor);
  const own = await list(room);
  const isMine = fold(project) === fold(me.project);
  const seated = isMine
    ? [...(await withoutStrangers(broker, me, own)), ...(await neighboursIn(broker, me, room))]
    : own;
  if (own.length > 0 || seated.length > 0 || room === lobby) return seated;
  const all = await list();
  // Someone may have joined since the first look.
  const joined = all.filter((member) => member.room === room);
  if (joined.length > 0) return joined;
  const rooms = all.map((member) => member.room);
  throw new BridgeError(
    "UNKNOWN_ROOM",
    `nobody is in room ${quote(room)} of project ${quote(project)}. ${suggestion(room, rooms)}`,
  );
}

/** The folded names of the projects in which it has seats, its own first. */
function projectsOf({ project, visits }: Profile): string[] {
  return [...new Set([project, visits ?? project].map(fold))];
}

async function takeSeats(broker: Broker, profile: Profile, rooms: readonly string[]): Promise<void> {
  const { id, name, understands } = profile;
  const writes = projectsOf(profile).flatMap((project, index) => {
    const visitor = index > 0 || undefined;
    return rooms.map((room) => members.put(broker, [project, room, id], { room, id, name, understands, visitor }));
  });
  await Promise.all(writes);
}

async function leaveSeats(broker: Broker, before: Profile, after: Profile | undefined): Promise<void> {
  const writes = projectsOf(before).flatMap((project) => {
    const kept = new Set(after && projectsOf(after).includes(project) ? after.rooms : []);
    const left = before.rooms.filter((room) => !kept.has(room));
    return left.map((room) => members.put(broker, [project, room, before.id], undefined));
  });
  await Promise.all(writes);
}
