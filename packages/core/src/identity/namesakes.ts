// Version 0.1 names a project after its folder alone. So its agent in `globex/api` is in the project `api`, which may
// be acme's, while a newer one in the same folder is in `globex/api`. This gives each the rooms of its own folder.
import type { Broker } from "../broker.ts";
import { fold, lobby } from "../protocol/names.ts";
import { idKey, presences } from "./presence.ts";
import { members, type Profile, profiles, type Seat } from "./profiles.ts";
import { projectOf } from "./project.ts";
import { type Checkout, localCheckout } from "./repository.ts";

/** The project that version 0.1 would give this agent, if that is not the one that it has. */
export function formerProject({ project, choseProject, cwd }: Profile): string | undefined {
  const former = choseProject || !cwd ? project : projectOf(cwd);
  return fold(former) === fold(project) ? undefined : former;
}

/** The seats that agents of version 0.1 in this agent's folder have in a room of their project. */
export async function neighboursIn(broker: Broker, me: Profile, room: string): Promise<Seat[]> {
  const former = formerProject(me);
  if (!former) return [];
  const seats = await members.list(broker, [fold(former), room]);
  const checkouts = await Promise.all(seats.map((seat) => checkoutAt(broker, seat)));
  return seats.filter((_, index) => checkouts[index] && checkouts[index].root === localCheckout(me.cwd)?.root);
}

/** The project in whose rooms this agent needs seats too, for a neighbour that is online to reach it. */
export async function projectToVisit(broker: Broker, me: Profile): Promise<string | undefined> {
  const ids = (await neighboursIn(broker, me, lobby)).map(({ id }) => idKey(id));
  return ids.length > 0 && (await presences(broker, ids)).some(Boolean) ? formerProject(me) : undefined;
}

/** Leaves out the agents of version 0.1 that are in this agent's project only since their folder has its name. */
export async function withoutStrangers(broker: Broker, me: Profile, seats: readonly Seat[]): Promise<readonly Seat[]> {
  if (me.choseProject || seats.every(({ name }) => name) || !localCheckout(me.cwd)) return seats;
  const checkouts = await Promise.all(seats.map((seat) => checkoutAt(broker, seat)));
  const isStranger = (theirs: Checkout | undefined): boolean =>
    theirs !== undefined && theirs.repository !== me.repository && fold(projectOf(theirs.root)) === fold(me.project);
  return seats.filter((_, index) => !isStranger(checkouts[index]));
}

/** Only for a seat of version 0.1, which wrote no name on one. */
async function checkoutAt(broker: Broker, { id, name }: Seat): Promise<Checkout | undefined> {
  const profile = name ? undefined : await profiles.find(broker, [id]);
  return profile && localCheckout(profile.cwd);
}
