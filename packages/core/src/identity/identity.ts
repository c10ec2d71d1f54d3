import { setTimeout as sleep } from "node:timers/promises";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { BridgeError, messageOf } from "../errors.ts";
import { encode } from "../protocol/codec.ts";
import { derivedId, randomId } from "../protocol/ids.ts";
import { agentName, lobby, projectName, readableName, suffixed } from "../protocol/names.ts";
import { Signal } from "../signal.ts";
import { quote } from "../text.ts";
import { idKey, nameKey, type Presence, presenceLeaseMs, presenceOf } from "./presence.ts";
import { nameHolders, type Profile, profiles } from "./profiles.ts";
import { projectOf } from "./project.ts";
import { moveSeats } from "./rooms.ts";

export interface IdentityOptions {
  /** Pins the id, which is then also the default name. A second live process that asks for it gets its own. */
  readonly id?: string;
  /** The host's lasting key for this conversation. Without `id`, the same key gives the same agent. */
  readonly conversation?: string;
  /** Taken over from an offline agent if need be. If a live one has it, a number is added. */
  readonly name?: string;
  /** The name of a new agent if nobody else has it, online or not. */
  readonly defaultName?: string;
  /** Default: the name of the git worktree that holds `cwd`, or else of `cwd`. */
  readonly project?: string;
  /** The kind of program, such as `pi`. */
  readonly host?: string;
  readonly role?: string;
  readonly cwd?: string;
  /** Only speaks under the id: it does not hold it, show as online or read its mail, so any number may do so at once. */
  readonly sendOnly?: boolean;
  /** Leaves the roster when it closes, and is retired soon after. */
  readonly temporary?: boolean;
}

type Condition = Pick<Presence, "status" | "obstacle" | "held" | "asking">;

/** Shorter than any broker takes to give up on a holder. */
const trustClaimMs = 1500;
export const noRouteReason = "it only gets mail when it reads";
export const heartbeatMs: number = 10 * 60 * 1000;

/** Holds an agent's id and name, and keeps its profile and presence up to date. */
export class Identity {
  readonly changed: Signal = new Signal();
  readonly run: string = randomId();
  readonly sendOnly: boolean;
  /** Things that the agent has yet to be told. */
  readonly notices: Set<string> = new Set();
  readonly #link: Link;
  readonly #temporary: boolean;
  #pinned: Partial<Pick<Profile, "name" | "project" | "role">>;
  #profile: Profile;
  #condition: Condition = { status: "idle", obstacle: noRouteReason, held: 0, asking: [] };
  #confirmedAt = 0;
  #confirming: Promise<void> | undefined;
  #edits: Promise<unknown> = Promise.resolve();

  constructor(link: Link, options: IdentityOptions) {
    const host = agentName(options.host ?? "program");
    const cwd = options.cwd ?? process.cwd();
    const key = options.conversation === undefined ? randomId(8) : derivedId(host, options.conversation).slice(0, 8);
    this.#link = link;
    this.#temporary = options.temporary ?? false;
    this.sendOnly = options.sendOnly ?? false;
    this.#pinned = {
      name: options.name === undefined ? undefined : agentName(options.name),
      project: options.project === undefined ? undefined : projectName(options.project),
      role: options.role,
    };
    this.#profile = {
      id: agentName(options.id ?? suffixed(host, key)),
      name: this.#pinned.name ?? agentName(options.defaultName ?? options.id ?? readableName(host)),
      host,
      project: this.#pinned.project ?? projectOf(cwd),
      rooms: [lobby],
      cwd,
      seenAt: 0,
    };
    link.onConnect((broker) => this.#establish(broker));
  }

  get profile(): Profile {
    return this.#profile;
  }

  get condition(): Condition {
    return this.#condition;
  }

  notify(text: string): void {
    this.notices.add(text);
    this.changed.emit();
  }

  /** For work that nobody waits for: the agent hears of a failure, unless it is only that the link is down. */
  inBackground(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (this.#link.broker) this.notify(`Could not ${what}: ${messageOf(error)}`);
    });
  }

  /** Others see the change once the broker has it; after a reconnect it is announced again. */
  setCondition(change: Partial<Condition>): void {
    const fields = Object.keys(change) as (keyof Condition)[];
    if (fields.every((field) => change[field] === this.#condition[field])) return;
    this.#condition = { ...this.#condition, ...change };
    this.changed.emit();
    // Between connections, a call would fail or pile up; one that waits out the greetings is enough.
    if (this.#link.broker || !this.#link.problem) this.inBackground("report its status", this.announce());
  }

  announce(): Promise<void> {
    return this.#link.call(async (broker) => {
      if (this.sendOnly) return;
      const asked = Date.now();
      const note = this.#note(this.#profile.name);
      const keys = [idKey(this.#profile.id), nameKey(this.#profile.name)];
      const held = await Promise.all(keys.map((key) => broker.claims.claim(key, note)));
      if (held.includes(false)) throw new BridgeError("BROKER_UNREACHABLE", "the broker took this agent for dead.");
      this.#confirmedAt = asked;
    });
  }

  /** Whether mail may be handed over without first checking that the id was not lost while frozen or asleep. */
  get confirmed(): boolean {
    return this.#link.broker !== undefined && Math.abs(Date.now() - this.#confirmedAt) < trustClaimMs;
  }

  /** Makes `confirmed` true. Calls that overlap share one question to the broker, unless we were frozen since. */
  async confirm(): Promise<void> {
    if (this.#confirming) await this.#confirming;
    if (this.confirmed) return;
    const asking = this.announce();
    this.#confirming = asking.catch(() => {});
    await asking;
  }

  rename(typed: string): Promise<void> {
    const name = agentName(typed);
    return this.#inTurn(async (broker) => {
      const old = this.#profile.name;
      if (!(await this.#takeName(broker, name, true))) {
        throw new BridgeError("NAME_TAKEN", `an agent that is online is called ${quote(name)}. Choose another name.`);
      }
      await this.#save(broker, this.#profile, { ...this.#profile, name });
      if (old !== name) await broker.claims.release(nameKey(old));
    }).then(() => this.announce());
  }

  edit(change: (profile: Profile) => Partial<Pick<Profile, "project" | "rooms">>): Promise<void> {
    return this.#inTurn((broker) => this.#save(broker, this.#profile, { ...this.#profile, ...change(this.#profile) }));
  }

  /** Records that the agent is still here, so that it is neither hidden nor retired. */
  touch({ leaving = false }: { readonly leaving?: boolean } = {}): Promise<void> {
    const seenAt = leaving && this.#temporary ? 0 : Date.now();
    return this.#inTurn((broker) => profiles.put(broker, [this.#profile.id], { ...this.#profile, seenAt }));
  }

  #inTurn(work: (broker: Broker) => Promise<void>): Promise<void> {
    const run = (): Promise<void> => this.#link.call(work);
    const done = this.#edits.then(run, run);
    this.#edits = done;
    return done;
  }

  #note(name: string): string {
    const { id } = this.#profile;
    return encode({ id, name, run: this.run, hopLimit: this.#link.limits.hops, ...this.#condition } satisfies Presence);
  }

  async #establish(broker: Broker): Promise<void> {
    const asked = Date.now();
    await this.#takeId(broker);
    const own = this.#profile;
    const stored = await profiles.get(broker, [own.id]);
    const pinned = this.#pinned;
    // An agent that comes back to the same folder keeps the project that it chose.
    const project = pinned.project ?? (stored?.cwd === own.cwd ? stored.project : own.project);
    const wanted = pinned.name ?? stored?.name ?? own.name;
    const isLive = this.sendOnly && stored && (await presenceOf(broker, idKey(own.id)));
    const name = isLive ? stored.name : await this.#takeNameLike(broker, wanted, stored !== undefined);
    const profile = { ...own, name, project, role: pinned.role ?? stored?.role, rooms: stored?.rooms ?? own.rooms };
    if (this.sendOnly) {
      // Speaking under an id from another folder does not move that agent.
      if (!isLive) await this.#save(broker, stored, stored ? { ...stored, name } : profile);
      this.#profile = { ...profile, host: stored?.host ?? own.host };
      return;
    }
    await this.#save(broker, stored, profile);
    await broker.claims.claim(idKey(own.id), this.#note(name));
    this.#pinned = {};
    this.#confirmedAt = asked;
  }

  async #takeNameLike(broker: Broker, wanted: string, hadIt: boolean): Promise<string> {
    const pinned = this.#pinned.name;
    let name = wanted;
    for (let n = 2; !(await this.#takeName(broker, name, name === pinned)); n++) name = suffixed(wanted, `${n}`);
    if (name !== wanted && (pinned || hadIt)) {
      this.notify(`Another agent has the name ${quote(wanted)}, so this one is ${quote(name)}.`);
    }
    return name;
  }

  async #takeId(broker: Broker): Promise<void> {
    const wanted = this.#profile.id;
    // The roster shows the claim's note at once, so it must not hold a name that is only provisional.
    const name = this.#pinned.name ?? (await profiles.get(broker, [wanted]))?.name ?? this.#profile.name;
    while (!this.sendOnly && !(await broker.claims.claim(idKey(this.#profile.id), this.#note(name)))) {
      this.#profile = { ...this.#profile, id: suffixed(wanted, randomId(4)) };
    }
    if (this.#profile.id === wanted) return;
    this.notify(
      `Another live process has the id ${quote(wanted)} and its mail, so this one is ${quote(this.#profile.id)}.`,
    );
  }

  /** A live agent's name or id is never taken, and an offline agent's name only on purpose. */
  async #takeName(broker: Broker, name: string, onPurpose: boolean): Promise<boolean> {
    const { id } = this.#profile;
    const [holder, namesake] = await Promise.all([
      nameHolders.get(broker, [name]),
      name === id ? undefined : presenceOf(broker, idKey(name)),
    ]);
    if (namesake || (holder && holder.id !== id && !onPurpose)) return false;
    const won = this.sendOnly
      ? ((await presenceOf(broker, nameKey(name)))?.id ?? id) === id
      : await broker.claims.claim(nameKey(name), this.#note(name));
    if (won) await nameHolders.put(broker, [name], { name, id });
    if (won && holder && holder.id !== id) await sleep(presenceLeaseMs + 1);
    return won;
  }

  async #save(broker: Broker, before: Profile | undefined, after: Profile): Promise<void> {
    const profile = { ...after, seenAt: Date.now() };
    await moveSeats(broker, before, profile);
    await profiles.put(broker, [profile.id], profile);
    this.#profile = profile;
    this.changed.emit();
  }
}
