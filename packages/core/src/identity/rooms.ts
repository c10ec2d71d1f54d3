import type { Broker } from "../broker.ts";
import { BridgeError } from "../errors.ts";
import { fold, lobby, suggestion } from "../protocol/names.ts";
import { quote } from "../text.ts";
import { members, type Profile } from "./profiles.ts";

type Seats = Pick<Profile, "id" | "project" | "rooms">;

/** Makes the rooms' lists of members agree with `after`. */
export async function moveSeats(broker: Broker, before: Seats | undefined, after: Seats | undefined): Promise<void> {
  const keeps = (room: string): boolean =>
    !!before && !!after && fold(before.project) === fold(after.project) && after.rooms.includes(room);
  const left = before?.rooms.filter((room) => !keeps(room)).map((room) => [fold(before.project), room, before.id]);
  await Promise.all([
    ...(after?.rooms.map((room) =>
      members.put(broker, [fold(after.project), room, after.id], { room, id: after.id }),
    ) ?? []),
    ...(left?.map((key) => members.put(broker, key, undefined)) ?? []),
  ]);
}

/** A room exists while it has a member. The lobby always does. */
export async function membersOf(broker: Broker, project: string, room: string): Promise<string[]> {
  const seated = await members.list(broker, [fold(project), room]);
  if (seated.length > 0 || room === lobby) return seated.map(({ id }) => id);
  const all = await members.list(broker, [fold(project)]);
  // Someone may have joined since the first look.
  const joined = all.filter((member) => member.room === room);
  if (joined.length > 0) return joined.map(({ id }) => id);
  const rooms = all.map((member) => member.room);
  throw new BridgeError(
    "UNKNOWN_ROOM",
    `nobody is in room ${quote(room)} of project ${quote(project)}. ${suggestion(room, rooms)}`,
  );
}
