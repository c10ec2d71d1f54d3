import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, poll, quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { derivedId, randomId } from "../protocol/ids.ts";
import { agentName, lobby, projectName, readableName, suffixed } from "../protocol/names.ts";
import { Signal } from "../signal.ts";
import type { Announcer } from "./announcer.ts";
import type { Notices } from "./notices.ts";
import { isOccasional } from "./person.ts";
import { idKey, nameKey, presenceLeaseMs, presenceOf } from "./presence.ts";
import { type Duty, duties, nameHolders, type Profile, profiles } from "./profiles.ts";
import { projectOf } from "./project.ts";
import type { ProjectScope } from "./project-names.ts";
import type { Checkout } from "./repository.ts";
import { changeSeats, moveSeats, withAllRooms } from "./rooms.ts";
import { Workplace } from "./workplace.ts";

export interface IdentityOptions {
  /** Pins the id, which is then also the default name. A second live process that asks for it gets its own. */
  readonly id?: string;
  /** The host's lasting key for this conversation. Without `id`, the same key gives the same agent. */
  readonly conversation?: string;
  /** Taken over from an offline agent if need be. If a live one has it, a number is added. */
  readonly name?: string;
  /** The name of a new agent if nobody else has it, online or not. */
  readonly defaultName?: string;
  /** Default: the name of the git worktree that holds `cwd`, or else of `cwd`; `OWNER/NAME` if another repository has it. */
  readonly project?: string;
  /** What the settings say makes a project. It is called for each connection. */
  readonly projectScope?: () => ProjectScope;
  /** The kind of program: its adapter's name. */
  readonly host?: string;
  readonly role?: string;
  /** `work`, `lead` or `read`: which tasks wake it. */
  readonly duty?: string;
  readonly team?: string;
  /** Set by the supervisor for its workers. */
  readonly supervised?: boolean;
  readonly cwd?: string;
  /** Only speaks under the id: it does not hold it, show as online or read its mail, so any number may do so at once. */
  readonly sendOnly?: boolean;
  /** Is retired when it closes. Its messages stay out of history's default view, and its name out of suggestions. */
  readonly temporary?: boolean;
  /** What a stand-in's profile says, in place of what this process and its folder would. */
  readonly standIn?: Partial<Profile>;
}

/** A profile lists every room. Past this many, a burst of joins rewrites it only at the start and the end. */
const manyRooms = 32;
const burstGapMs = 1000;

/** Takes an agent's id and name on each connection, and keeps its profile. */
export class Identity {
  readonly changed: Signal = new Signal();
  readonly sendOnly: boolean;
  readonly #workplace: Workplace;
  readonly #link: Link;
  readonly #presence: Announcer;
  readonly #notices: Notices;
  readonly #oneEditAtATime = pLimit(1);
  #pinned: Partial<Pick<Profile, "name" | "project" | "role" | "duty" | "team" | "supervised">>;
  #profile: Profile;
  /** False while the stored profile is a newer version's. The agent works, and leaves that record as it is. */
  #ownsRecord = true;
  /** Runs while the stored profile says `joining`. */
  #burst: NodeJS.Timeout | undefined;
  /** When this process first held its id. */
  #heldSince: number | undefined;

  constructor(link: Link, presence: Announcer, notices: Notices, options: IdentityOptions) {
    const host = agentName(options.host ?? "program");
    const cwd = options.cwd ?? process.cwd();
    const key = options.conversation === undefined ? randomId(8) : derivedId(host, options.conversation).slice(0, 8);
    this.#link = link;
    this.#presence = presence;
    this.#notices = notices;
    this.sendOnly = options.sendOnly ?? false;
    this.#pinned = {
      name: options.name === undefined ? undefined : agentName(options.name),
      project: options.project === undefined ? undefined : projectName(options.project),
      role: options.role,
      duty: options.duty === undefined ? undefined : dutyOf(options.duty),
      team: options.team,
      supervised: options.supervised,
    };
    this.#workplace = new Workplace(link, options.standIn ? "" : cwd, options.projectScope);
    this.#profile = this.#workplace.locate({
      id: agentName(options.id ?? suffixed(host, key)),
      name: this.#pinned.name ?? agentName(options.defaultName ?? options.id ?? readableName(host)),
      host,
      project: this.#pinned.project ?? projectOf(cwd),
      choseProject: options.project === undefined ? undefined : true,
      rooms: [lobby],
      cwd,
      understands: presence.understands,
      seenAt: 0,
      running: !this.sendOnly && !options.standIn,
      temporary: options.temporary || undefined,
      ...options.standIn,
    });
    link.onConnect((broker) => this.#establish(broker));
  }

  get profile(): Profile {
    return this.#profile;
  }

  /** Absent outside git. */
  get checkout(): Checkout | undefined {
    return this.#workplace.checkout;
  }

  get run(): string {
    return this.#presence.run;
  }

  async rename(typed: string): Promise<void> {
    const name = agentName(typed);
    await this.#inOrder(async (broker) => {
      const old = this.#profile.name;
      const asked = Date.now();
      if (!(await this.#takeName(broker, name, true))) {
        throw new BridgeError("NAME_TAKEN", `an agent that is online is called ${quote(name)}. Choose another name.`);
      }
      await this.#save(broker, this.#profile, { ...this.#profile, name });
      if (!this.sendOnly) this.#presence.speakFor(this.#profile, asked);
      if (old !== name) await broker.claims.release(nameKey(old));
    });
    await this.#presence.announce();
  }

  edit(change: (profile: Profile) => Partial<Omit<Profile, "id" | "name">>): Promise<void> {
    return this.#inOrder((broker) => this.#save(broker, this.#profile, { ...this.#profile, ...change(this.#profile) }));
  }

  joinRoom(room: string): Promise<void> {
    return this.#inOrder(async (broker) => {
      const before = this.#profile;
      const after = { ...before, rooms: [...new Set([...before.rooms, room])] };
      if (after.rooms.length <= manyRooms || this.sendOnly) return this.#save(broker, before, after);
      if (!this.#burst) await this.#write(broker, { ...before, joining: true });
      await changeSeats(broker, before, after);
      clearTimeout(this.#burst);
      this.#burst = setTimeout(() => this.#notices.inBackground("save its rooms", this.touch()), burstGapMs).unref();
      this.#profile = after;
      this.changed.emit();
    });
  }

  /** Keeps the profile's branch up to date until `closed`. */
  followBranch(closed: AbortSignal): void {
    if (this.sendOnly) return;
    this.#workplace.onBranch(() => this.#notices.inBackground("save its branch", this.touch()), closed);
  }

  /** Records that the agent is still here, so that it is neither hidden nor retired. */
  touch(): Promise<void> {
    return this.#inOrder(async (broker) => {
      await this.#save(broker, this.#profile, this.#profile);
      await this.#workplace.renew(broker, this.#profile);
    });
  }

  signOff(): Promise<void> {
    return this.edit(() => ({ running: false }));
  }

  /** Puts back the records of a stand-in that was forgotten or retired while it showed as offline. */
  restore(): Promise<void> {
    return this.#inOrder(async (broker) => {
      if (!(await profiles.look(broker, [this.#profile.id]))) await this.#establish(broker);
    });
  }

  #inOrder(work: (broker: Broker) => Promise<void>): Promise<void> {
    return this.#oneEditAtATime(() => this.#link.call(work));
  }

  async #establish(broker: Broker): Promise<void> {
    const asked = Date.now();
    await this.#takeId(broker);
    const own = { ...this.#profile, unreadDays: this.#link.limits.unreadDays };
    const stored = await this.#readRecord(broker);
    const pinned = this.#pinned;
    const project = await this.#workplace.projectFor(broker, own, pinned.project ? undefined : stored);
    const wanted = pinned.name ?? stored?.name ?? own.name;
    const isLive = this.sendOnly && stored && (await presenceOf(broker, idKey(own.id)));
    const name = isLive ? stored.name : await this.#takeNameLike(broker, wanted, stored !== undefined);
    const profile = {
      ...own,
      name,
      ...project,
      role: pinned.role ?? stored?.role,
      duty: pinned.duty ?? stored?.duty,
      team: pinned.team ?? stored?.team,
      supervised: pinned.supervised ?? stored?.supervised,
      rooms: stored?.rooms ?? own.rooms,
      failure: stored?.failure,
    };
    if (this.sendOnly) {
      await this.#workplace.follow(broker, profile);
      // Speaking under an id from another folder does not move that agent.
      const first = (): Profile => this.#workplace.locate({ ...profile, starting: pinned.duty && true });
      if (!isLive) await this.#store(broker, stored, stored ? { ...stored, name, running: false } : first());
      const { host, understands, unreadDays } = stored ?? own;
      this.#profile = this.#workplace.locate({ ...profile, host, understands, unreadDays });
      return;
    }
    await this.#save(broker, stored, profile);
    await broker.claims.claim(idKey(own.id), this.#presence.note(profile));
    this.#pinned = {};
    this.#presence.speakFor(profile, asked);
  }

  async #readRecord(broker: Broker): Promise<Profile | undefined> {
    const found = await profiles.look(broker, [this.#profile.id]);
    this.#ownsRecord = found !== "newer";
    if (found !== "newer") return found && withAllRooms(broker, found);
    this.#notices.add("A newer bridge-harness saved this agent's name and rooms. Upgrade this one to use them.");
    return undefined;
  }

  async #takeNameLike(broker: Broker, wanted: string, hadIt: boolean): Promise<string> {
    const pinned = this.#pinned.name;
    let name = wanted;
    for (let n = 2; !(await this.#takeName(broker, name, name === pinned)); n++) name = suffixed(wanted, `${n}`);
    if (name !== wanted && (pinned || hadIt)) {
      this.#notices.add(`Another agent has the name ${quote(wanted)}, so this one is ${quote(name)}.`);
    }
    return name;
  }

  async #takeId(broker: Broker): Promise<void> {
    if (this.sendOnly) return;
    const wanted = this.#profile.id;
    // The roster shows the claim's note at once, so it must not hold a name that is only provisional.
    const name = this.#pinned.name ?? (await profiles.find(broker, [wanted]))?.name ?? this.#profile.name;
    const claim = (id: string): Promise<boolean> =>
      broker.claims.claim(idKey(id), this.#presence.note({ ...this.#profile, id, name }));
    let id = wanted;
    while (!(await claim(id)) && !(await this.#outlastsPredecessor(broker, id, claim))) {
      // Its mail is under this id, so it waits for a broker that has yet to notice the last holder's death.
      if (this.#profile.origin)
        throw new BridgeError("BROKER_UNREACHABLE", `another process stands in as ${quote(id)}.`);
      id = suffixed(wanted, randomId(4));
    }
    this.#heldSince ??= this.#link.clock.shared;
    if (id === wanted) return;
    this.#profile = { ...this.#profile, id, heir: isOccasional(this.#profile.host) ? wanted : undefined };
    this.#notices.add(`Another live process has the id ${quote(wanted)} and its mail, so this one is ${quote(id)}.`);
  }

  /** A server that has crashed may come back with an old save, in which a dead process still holds this id for a while. */
  async #outlastsPredecessor(broker: Broker, id: string, claim: (id: string) => Promise<boolean>): Promise<boolean> {
    const { survivesServerCrash, offlineWithinSeconds } = broker.guarantees;
    if (survivesServerCrash || this.#heldSince === undefined) return false;
    const { since = 0 } = (await presenceOf(broker, idKey(id))) ?? {};
    if (since > this.#heldSince) return false;
    return (await poll(() => claim(id), { withinMs: 1000 * offlineWithinSeconds, everyMs: 500 })) ?? false;
  }

  /** A live agent's name or id is never taken, and an offline agent's name only on purpose. */
  async #takeName(broker: Broker, name: string, onPurpose: boolean): Promise<boolean> {
    const { id } = this.#profile;
    const [holder, namesake] = await Promise.all([
      nameHolders.look(broker, [name]),
      name === id ? undefined : presenceOf(broker, idKey(name)),
    ]);
    const isOthers = holder === "newer" ? name !== id : holder && holder.id !== id;
    if (namesake || (isOthers && !onPurpose)) return false;
    const won = this.sendOnly
      ? ((await presenceOf(broker, nameKey(name)))?.id ?? id) === id
      : await broker.claims.claim(nameKey(name), this.#presence.note({ ...this.#profile, id, name }));
    if (won && holder !== "newer") await nameHolders.put(broker, [name], { name, id });
    if (won && isOthers) await sleep(presenceLeaseMs + 1);
    return won;
  }

  async #save(broker: Broker, before: Profile | undefined, after: Profile): Promise<void> {
    await this.#workplace.follow(broker, after);
    return this.#store(broker, before, this.#workplace.locate(after));
  }

  async #store(broker: Broker, before: Profile | undefined, after: Profile): Promise<void> {
    const profile = { ...after, seenAt: this.#link.clock.latest };
    // A profile that was read back may be of a process that died before it had written every seat.
    await (before === this.#profile ? changeSeats(broker, before, profile) : moveSeats(broker, before, profile));
    await this.#write(broker, profile);
    this.#profile = profile;
    this.changed.emit();
  }

  async #write(broker: Broker, profile: Profile): Promise<void> {
    clearTimeout(this.#burst);
    this.#burst = undefined;
    if (this.#ownsRecord) await profiles.put(broker, [profile.id], profile);
  }
}

function dutyOf(typed: string): Duty {
  const duty = duties.find((each) => each === typed.trim().toLowerCase());
  if (duty) return duty;
  throw new BridgeError("INVALID_INPUT", `${quote(typed)} is no duty (BRIDGE_DUTY). Use ${duties.join(", ")}.`);
}
