import pLimit from "p-limit";
import type { Link } from "../connection/link.ts";
import { BridgeError } from "../errors.ts";
import type { Identity } from "../identity/identity.ts";
import { projectRoot } from "../identity/project.ts";
import { globOfFile, parseGlob } from "./globs.ts";
import { checkWeight, searchOverlaps, tooMuchWork } from "./overlaps.ts";
import { pathInProject, projectPattern } from "./paths.ts";
import { addReservations, liveReservations, type Reservation, removeReservations } from "./reservations.ts";

export interface ReserveOptions {
  readonly reason?: string;
  /** Default 30, and at most a day. Reserving a path again renews it. */
  readonly minutes?: number;
}

const mostPaths = 100;
const mostMinutes = 24 * 60;
const longestReason = 500;

/** One agent's reservations, with paths taken from its working folder. */
export class OwnReservations {
  readonly #link: Link;
  readonly #identity: Identity;
  /** The project's lock belongs to a connection, so it does not keep one agent's calls apart. */
  readonly #inTurn = pLimit(1);

  constructor(link: Link, identity: Identity) {
    this.#link = link;
    this.#identity = identity;
  }

  async reserve(typed: readonly string[], { reason, minutes = 30 }: ReserveOptions): Promise<Reservation[]> {
    const paths = this.#patterns(typed);
    if (!(minutes > 0 && minutes <= mostMinutes)) {
      throw new BridgeError("INVALID_INPUT", `a reservation lasts more than 0 and at most ${mostMinutes} minutes.`);
    }
    if (reason && reason.length > longestReason) {
      throw new BridgeError("INVALID_INPUT", `a reason has at most ${longestReason} characters.`);
    }
    return this.#inTurn(() =>
      this.#link.call((broker) => {
        const { id, name, project } = this.#identity.profile;
        const run = this.#identity.sendOnly ? undefined : this.#identity.run;
        const terms = { project, holder: { id, name }, reason, run };
        return addReservations(broker, this.#link.clock, paths, terms, minutes * 60_000);
      }),
    );
  }

  async release(typed: readonly string[] | undefined): Promise<Reservation[]> {
    const paths = typed && this.#patterns(typed);
    return this.#inTurn(async () => {
      const own = (await this.#live()).filter(({ holder }) => holder.id === this.#identity.profile.id);
      const released = paths ? overlapping(paths, own) : own;
      await this.#link.call((broker) => removeReservations(broker, released));
      return released;
    });
  }

  async reservedByOthers(file: string): Promise<Reservation | undefined> {
    const { cwd } = this.#identity.profile;
    const path = pathInProject(file, projectRoot(cwd), cwd);
    if (path === undefined) return undefined;
    const others = (await this.#live()).filter(({ holder }) => holder.id !== this.#identity.profile.id);
    const [first] = searchOverlaps([globOfFile(path)], others).found.keys();
    return first;
  }

  #live(): Promise<Reservation[]> {
    return this.#link.call((broker) => liveReservations(broker, this.#link.clock, this.#identity.profile.project));
  }

  #patterns(typed: readonly string[]): string[] {
    if (typed.length === 0 || typed.length > mostPaths) {
      throw new BridgeError("INVALID_INPUT", `give 1 to ${mostPaths} paths; a glob can stand for more.`);
    }
    const { cwd } = this.#identity.profile;
    const root = projectRoot(cwd);
    const patterns = [...new Set(typed.map((path) => projectPattern(path, root, cwd)))];
    checkWeight(patterns);
    return patterns;
  }
}

function overlapping(paths: readonly string[], own: readonly Reservation[]): Reservation[] {
  const { found, undecided } = searchOverlaps(paths.map(parseGlob), own);
  if (undecided.length > 0) throw tooMuchWork();
  return own.filter((reservation) => found.has(reservation));
}
