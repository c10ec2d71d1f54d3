import { BridgeError, quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Link } from "../connection/link.ts";
import type { Identity } from "../identity/identity.ts";
import type { Member } from "../identity/member.ts";
import { projectRoot } from "../identity/project.ts";
import { globOfFile, parseGlob } from "./globs.ts";
import { checkWeight, searchOverlaps, tooMuchWork } from "./overlaps.ts";
import { pathInProject, projectPattern } from "./paths.ts";
import {
  addReservations,
  areSiblings,
  liveReservations,
  type Reservation,
  removeReservations,
  type Worktree,
} from "./reservations.ts";
import { type Term, Terms, type Wish } from "./terms.ts";

export interface ReserveOptions {
  readonly reason?: string;
  /** Default 30, and at most a day. It is renewed while the agent is in a turn, and by reserving the path again. */
  readonly minutes?: number;
}

const mostPaths = 100;
const mostMinutes = 24 * 60;
const longestReason = 500;

/** One agent's reservations, with paths taken from its working folder. */
export class OwnReservations {
  readonly #link: Link;
  readonly #identity: Identity;
  readonly #member: Member;
  readonly #tell: (text: string) => void;
  readonly #terms: Terms;
  /** The project's lock belongs to a connection, so it does not keep one agent's calls apart. */
  readonly #inTurn = pLimit(1);

  constructor(member: Member, tell: (text: string) => void, closed: AbortSignal) {
    this.#link = member.link;
    this.#identity = member.identity;
    this.#member = member;
    this.#tell = tell;
    this.#terms = new Terms((term) => this.#inTurn(() => this.#renewOrTell(term)), closed);
  }

  async reserve(typed: readonly string[], { reason, minutes = 30 }: ReserveOptions): Promise<Reservation[]> {
    const paths = this.#patterns(typed);
    if (!(minutes > 0 && minutes <= mostMinutes)) {
      throw new BridgeError("INVALID_INPUT", `a reservation lasts more than 0 and at most ${mostMinutes} minutes.`);
    }
    if (reason && reason.length > longestReason) {
      throw new BridgeError("INVALID_INPUT", `a reason has at most ${longestReason} characters.`);
    }
    return this.#inTurn(() => this.#add(paths, { reason, minutes, askedAt: Date.now() }));
  }

  #add(paths: readonly string[], { reason, minutes, askedAt }: Wish): Promise<Reservation[]> {
    return this.#link.call(async (broker) => {
      const { id, name, project } = this.#identity.profile;
      const run = this.#identity.sendOnly ? undefined : this.#identity.run;
      const terms = { project, holder: { id, name }, reason, run, worktree: this.#worktree() };
      const added = await addReservations(broker, this.#link.clock, paths, terms, minutes * 60_000);
      if (run) this.#terms.begin(added, { reason, minutes, askedAt });
      if (!terms.worktree) return added;
      // Siblings may hold other locks. Each writes before it looks, so of two that race at least one is told.
      const all = await liveReservations(broker, this.#link.clock, undefined);
      const theirs = all.filter(({ worktree }) => areSiblings(worktree, terms.worktree));
      const found = [...searchOverlaps(paths.map(parseGlob), theirs).found];
      return added.map((reservation, index) => {
        const conflicts = found.flatMap(([other, at]) => (at === index ? other : []));
        return conflicts.length > 0 ? { ...reservation, conflicts } : reservation;
      });
    });
  }

  /** What the person has released meanwhile is not taken again. Never rejects. */
  async #renewOrTell(term: Term): Promise<void> {
    const { presence, notices } = this.#member;
    const isWorking = presence.condition.status !== "idle" && Date.now() - term.askedAt < mostMinutes * 60_000;
    const renew = async (): Promise<void> => {
      const held = (await this.#own()).map(({ path }) => path).filter((path) => term.paths.has(path));
      if (held.length > 0) await this.#add(held, term);
    };
    const renewing = isWorking ? renew() : Promise.resolve();
    notices.inBackground("renew a reservation", renewing);
    await Promise.allSettled([renewing]);
    if (term.paths.size === 0 || Date.now() < term.expiresAt) return;
    const paths = [...term.paths].map(quote).join(", ");
    term.paths.clear();
    this.#tell(`Your reservation of ${paths} has run out. Reserve it again before you edit there.`);
  }

  async release(typed: readonly string[] | undefined): Promise<Reservation[]> {
    const paths = typed && this.#patterns(typed);
    return this.#inTurn(async () => {
      const own = await this.#own();
      const released = paths ? within(paths, own) : own;
      await this.#link.call((broker) => removeReservations(broker, released));
      this.#terms.end(released);
      return released;
    });
  }

  async reservedByOthers(file: string): Promise<Reservation | undefined> {
    const { cwd } = this.#identity.profile;
    const path = pathInProject(file, projectRoot(cwd), cwd);
    if (path === undefined) return undefined;
    const others = (await this.#live()).filter(({ holder }) => holder.id !== this.#identity.profile.id);
    const found = [...searchOverlaps([globOfFile(path)], others).found.keys()];
    return found.find(({ worktree }) => !areSiblings(worktree, this.#worktree())) ?? found[0];
  }

  #worktree(): Worktree | undefined {
    const { checkout, profile } = this.#identity;
    return (
      checkout && { id: checkout.id, repository: checkout.repository, folder: checkout.root, branch: profile.branch }
    );
  }

  async #own(): Promise<Reservation[]> {
    return (await this.#live()).filter(({ holder }) => holder.id === this.#identity.profile.id);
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

/** Naming one file must not give up the folder or the glob that it was reserved with. */
function within(paths: readonly string[], own: readonly Reservation[]): Reservation[] {
  const { found, undecided } = searchOverlaps(paths.map(parseGlob), own);
  if (undecided.length > 0) throw tooMuchWork();
  const touched = own.filter((reservation) => found.has(reservation));
  const named = paths.map((path) => ({ path }));
  const isNamed = ({ path }: Reservation): boolean =>
    paths.some((each) => each.toLowerCase() === path.toLowerCase()) ||
    searchOverlaps([globOfFile(path)], named).found.size > 0;
  const wider = touched.find((reservation) => !isNamed(reservation));
  if (!wider) return touched;
  const cause = `that is only part of your reservation of ${quote(wider.path)}, so nothing was released`;
  throw new BridgeError("INVALID_INPUT", `${cause}. Release all of it, and reserve what you still need.`);
}
