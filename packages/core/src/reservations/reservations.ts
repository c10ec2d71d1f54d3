import { BridgeError, quote, quotePath } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import type { Clock } from "../connection/clock.ts";
import { takeLock, withLock } from "../connection/lock.ts";
import { idKey, presences } from "../identity/presence.ts";
import { checkoutOf } from "../identity/repository.ts";
import { fold } from "../protocol/names.ts";
import { Table } from "../protocol/table.ts";
import { parseGlob } from "./globs.ts";
import { checkWeight, findClash, searchOverlaps } from "./overlaps.ts";

/** An agent's notice that it is working on some files. Advisory: it stops other reservations, not edits. */
export interface Reservation {
  readonly project: string;
  /** A path or glob, relative to the project's root. */
  readonly path: string;
  readonly holder: { readonly id: string; readonly name: string };
  readonly reason?: string;
  /** By the clock of the process that was given it. It is stored by the bridge's clock. */
  readonly expiresAt: number;
  /** The holder's presence that it ends with. Absent if it lasts until it expires, as one from a command does. */
  readonly run?: string;
  /** Where it was made. Absent outside git. */
  readonly worktree?: Worktree;
  /** Only as `reserve` gives it: the overlapping reservations of sibling worktrees, which are merge conflicts to come. */
  readonly conflicts?: readonly Reservation[];
}

export interface Worktree {
  readonly id: string;
  readonly repository: string;
  readonly folder: string;
  readonly branch?: string;
}

export const reservationTable: Table<Reservation> = new Table(
  "reservation",
  z.object({
    project: z.string().check(z.regex(/\S/)),
    path: z.string().check(z.minLength(1), z.maxLength(512)),
    holder: z.object({ id: z.string().check(z.minLength(1)), name: z.string() }),
    reason: z.optional(z.string()),
    expiresAt: z.number().check(z.gte(0), z.lte(8.64e15)),
    run: z.optional(z.string()),
    worktree: z.optional(
      z.object({ id: z.string(), repository: z.string(), folder: z.string(), branch: z.optional(z.string()) }),
    ),
  }),
);

/** Clocks this close count as the same, so that `expiresAt` does not change from one reading to the next. */
const sameClockMs = 2000;

export const keyOf = ({ project, holder, path }: Reservation): Key => [fold(project), holder.id, path];

export async function liveReservations(
  broker: Broker,
  clock: Clock,
  project: string | undefined,
): Promise<Reservation[]> {
  const { live, aheadMs } = await readReservations(broker, clock, project);
  return live.map((reservation) => onOwnClock(reservation, aheadMs));
}

export async function removeReservations(broker: Broker, reservations: readonly Reservation[]): Promise<void> {
  await Promise.all(reservations.map((reservation) => reservationTable.put(broker, keyOf(reservation), undefined)));
}

/** All or none. The project's lock makes the check and the write one step. */
export async function addReservations(
  broker: Broker,
  clock: Clock,
  paths: readonly string[],
  terms: Omit<Reservation, "path" | "expiresAt">,
  lastsMs: number,
): Promise<Reservation[]> {
  const lock = ["reserving", fold(terms.project)];
  const isHere = (other: Reservation): boolean => !areSiblings(other.worktree, terms.worktree);
  return withLock(broker, lock, new BridgeError("RESERVED", "others keep reserving at once. Try again."), async () => {
    const { live, dormant, expired, now, aheadMs } = await readReservations(broker, clock, terms.project);
    const isOwn = ({ holder }: Reservation): boolean => holder.id === terms.holder.id;
    checkWeight([...live.filter(isOwn).map(({ path }) => path), ...paths]);
    const others = live.filter((other) => !isOwn(other) && isHere(other));
    const clash = findClash(paths, others);
    if (clash) {
      const theirs = describeReservation(onOwnClock(clash.reservation, aheadMs));
      throw new BridgeError("RESERVED", `${quote(clash.path)} overlaps ${theirs}. Ask the holder.`);
    }
    // A holder that was only cut off must not come back to a reservation that may now overlap.
    const { found, undecided } = searchOverlaps(paths.map(parseGlob), dormant.filter(isHere));
    await removeReservations(broker, [...expired, ...found.keys(), ...undecided]);
    const added = paths.map((path) => ({ ...terms, path, expiresAt: Math.round(now + lastsMs) }));
    await Promise.all(added.map((reservation) => reservationTable.put(broker, keyOf(reservation), reservation)));
    if (await takeLock(broker, lock)) return added.map((reservation) => onOwnClock(reservation, aheadMs));
    await removeReservations(broker, added);
    throw new BridgeError("BROKER_UNREACHABLE", "the broker took this agent for dead.");
  });
}

/** Two worktrees or clones of one repository, whose files have the same names and are not the same files. */
export function areSiblings(a: Worktree | undefined, b: Worktree | undefined): boolean {
  return a !== undefined && a.repository === b?.repository && a.id !== b.id;
}

export function describeReservation({ path, holder, reason, expiresAt }: Reservation): string {
  const minutes = Math.ceil((expiresAt - Date.now()) / 60_000);
  return `${quote(path)}, reserved by ${quote(holder.name)} for ${minutes} more min${reason ? ` (${quote(reason)})` : ""}`;
}

/** For a reader in `cwd`: it also says where a reservation of another worktree is. */
export function reservationDescriber(cwd: string): (reservation: Reservation) => string {
  const here = checkoutOf(cwd)?.id;
  return (reservation) => {
    const { worktree } = reservation;
    if (!worktree || worktree.id === here) return describeReservation(reservation);
    const branch = worktree.branch ? ` on the branch ${quote(worktree.branch)}` : "";
    return `${describeReservation(reservation)}, in ${quotePath(worktree.folder)}${branch}`;
  };
}

interface Stored extends Record<"live" | "dormant" | "expired", Reservation[]> {
  /** The bridge's time. By its own, a client that runs ahead would end everyone's reservations early. */
  readonly now: number;
  /** How far this process's clock is ahead of the bridge's. */
  readonly aheadMs: number;
}

/**
 * A dormant reservation stops nobody, but is not yet deleted: the run that made it is offline, or it has expired by the
 * bridge's clock and not by ours.
 */
async function readReservations(broker: Broker, clock: Clock, project: string | undefined): Promise<Stored> {
  const all = await reservationTable.list(broker, project === undefined ? [] : [fold(project)]);
  const ids = [...new Set(all.map(({ holder }) => holder.id))];
  const online = new Map((await presences(broker, ids.map(idKey))).map((presence) => [presence?.id, presence]));
  const now = clock.shared;
  const stored: Stored = { live: [], dormant: [], expired: [], now, aheadMs: Date.now() - now };
  for (const reservation of all) {
    const { holder, run, expiresAt } = reservation;
    const presence = online.get(holder.id);
    if (expiresAt <= clock.earliest) stored.expired.push(reservation);
    else if (expiresAt <= now || (run && run !== presence?.run)) stored.dormant.push(reservation);
    else stored.live.push({ ...reservation, holder: { id: holder.id, name: presence?.name ?? holder.name } });
  }
  return stored;
}

function onOwnClock(reservation: Reservation, aheadMs: number): Reservation {
  return Math.abs(aheadMs) < sameClockMs ? reservation : { ...reservation, expiresAt: reservation.expiresAt + aheadMs };
}
