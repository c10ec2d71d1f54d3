import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Link } from "../connection/link.ts";
import { BridgeError } from "../errors.ts";
import type { Identity } from "../identity/identity.ts";
import { projectRoot } from "../identity/project.ts";
import { covers, overlap, projectPattern } from "./globs.ts";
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
export class FileClaims {
  readonly #link: Link;
  readonly #identity: Identity;
  /** The project's lock belongs to a connection, so it does not keep one agent's calls apart. */
  #last: Promise<unknown> = Promise.resolve();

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
    const add = (): Promise<Reservation[]> =>
      this.#link.call(async (broker) => {
        const { id, name, project } = this.#identity.profile;
        const run = this.#identity.sendOnly ? undefined : this.#identity.run;
        const expiresAt = Math.round(Date.now() + minutes * 60_000);
        const wanted = paths.map((path) => ({ project, path, holder: { id, name }, reason, expiresAt, run }));
        await addReservations(broker, project, wanted);
        return wanted;
      });
    const done = this.#last.then(add, add);
    this.#last = done;
    return done;
  }

  async release(typed: readonly string[] | undefined): Promise<Reservation[]> {
    const paths = typed ? this.#patterns(typed) : ["."];
    const ended = (await this.#live()).filter(
      ({ holder, path }) => holder.id === this.#identity.profile.id && paths.some((other) => overlap(path, other)),
    );
    await this.#link.call((broker) => removeReservations(broker, ended));
    return ended;
  }

  async heldByOthers(file: string): Promise<Reservation | undefined> {
    const { cwd } = this.#identity.profile;
    const path = relative(projectRoot(cwd), resolve(cwd, file)).split(sep).join("/").normalize("NFC");
    if (path.startsWith("../") || isAbsolute(path)) return undefined;
    return (await this.#live()).find(
      (other) => other.holder.id !== this.#identity.profile.id && covers(other.path, path),
    );
  }

  #live(): Promise<Reservation[]> {
    return this.#link.call((broker) => liveReservations(broker, this.#identity.profile.project));
  }

  #patterns(typed: readonly string[]): string[] {
    if (typed.length === 0 || typed.length > mostPaths) {
      throw new BridgeError("INVALID_INPUT", `give 1 to ${mostPaths} paths; a glob can stand for more.`);
    }
    const { cwd } = this.#identity.profile;
    const root = projectRoot(cwd);
    return [...new Set(typed.map((path) => projectPattern(path, root, cwd)))];
  }
}
