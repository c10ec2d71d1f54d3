import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import { BridgeError } from "../errors.ts";
import { idKey, presences } from "../identity/presence.ts";
import { fold } from "../protocol/names.ts";
import { Table } from "../protocol/table.ts";
import { quote } from "../text.ts";
import { overlap } from "./globs.ts";

/** An agent's notice that it is working on some files. Advisory: it stops other reservations, not edits. */
export interface Reservation {
  readonly project: string;
  /** A path or glob, relative to the project's root. */
  readonly path: string;
  readonly holder: { readonly id: string; readonly name: string };
  readonly reason?: string;
  readonly expiresAt: number;
  /** The holder's presence that it ends with. Absent if it lasts until it expires, as one from a command does. */
  readonly run?: string;
}

const table = new Table<Reservation>(
  "reservation",
  z.object({
    project: z.string().check(z.regex(/\S/)),
    path: z.string().check(z.minLength(1), z.maxLength(512)),
    holder: z.object({ id: z.string().check(z.minLength(1)), name: z.string() }),
    reason: z.optional(z.string()),
    expiresAt: z.number().check(z.gte(0), z.lte(8.64e15)),
    run: z.optional(z.string()),
  }),
);

const lockPatienceMs = 20_000;

const keyOf = ({ project, holder, path }: Reservation): Key => [fold(project), holder.id, path];

export async function liveReservations(broker: Broker, project: string | undefined): Promise<Reservation[]> {
  return (await sorted(broker, project)).live;
}

export async function removeReservations(broker: Broker, reservations: readonly Reservation[]): Promise<void> {
  await Promise.all(reservations.map((reservation) => table.put(broker, keyOf(reservation), undefined)));
}

/** All or none. They are one holder's, in one project, whose lock makes the check and the write one step. */
export async function addReservations(broker: Broker, project: string, wanted: readonly Reservation[]): Promise<void> {
  const lock = ["reserving", fold(project)];
  for (const deadline = performance.now() + lockPatienceMs; !(await broker.claims.claim(lock, "held")); ) {
    if (performance.now() > deadline) throw new BridgeError("RESERVED", "others keep reserving at once. Try again.");
    await sleep(5 + Math.random() * 25);
  }
  try {
    const { live, dead } = await sorted(broker, project);
    for (const { path, holder } of wanted) {
      const clash = live.find((other) => other.holder.id !== holder.id && overlap(other.path, path));
      if (clash)
        throw new BridgeError("RESERVED", `${quote(path)} overlaps ${describeReservation(clash)}. Ask the holder.`);
    }
    // A holder that was only cut off must not come back to a reservation that now overlaps.
    const stale = dead.filter(
      (old) => old.expiresAt <= Date.now() || wanted.some(({ path }) => overlap(old.path, path)),
    );
    await removeReservations(broker, stale);
    await Promise.all(wanted.map((reservation) => table.put(broker, keyOf(reservation), reservation)));
    if (await broker.claims.claim(lock, "held")) return;
    await removeReservations(broker, wanted);
    throw new BridgeError("BROKER_UNREACHABLE", "the broker took this agent for dead.");
  } finally {
    await broker.claims.release(lock);
  }
}

/** @internal */
export function describeReservation({ path, holder, reason, expiresAt }: Reservation): string {
  const minutes = Math.ceil((expiresAt - Date.now()) / 60_000);
  return `${quote(path)}, reserved by ${quote(holder.name)} for ${minutes} more min${reason ? ` (${quote(reason)})` : ""}`;
}

async function sorted(broker: Broker, project: string | undefined): Promise<Record<"live" | "dead", Reservation[]>> {
  const all = await table.list(broker, project === undefined ? [] : [fold(project)]);
  const ids = [...new Set(all.map(({ holder }) => holder.id))];
  const online = new Map((await presences(broker, ids.map(idKey))).map((presence) => [presence?.id, presence]));
  const result: Record<"live" | "dead", Reservation[]> = { live: [], dead: [] };
  for (const reservation of all) {
    const { holder, run, expiresAt } = reservation;
    const presence = online.get(holder.id);
    if (expiresAt <= Date.now() || (run && run !== presence?.run)) result.dead.push(reservation);
    else result.live.push({ ...reservation, holder: { id: holder.id, name: presence?.name ?? holder.name } });
  }
  return result;
}
