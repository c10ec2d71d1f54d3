import { BridgeError, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import { fold, lobby, repositoryLobby, suggestion } from "../protocol/names.ts";
import { readBranch } from "./git-files.ts";
import { isOccasional } from "./person.ts";
import { type Profile, profiles } from "./profiles.ts";
import { localCheckout, projectAsRepository } from "./repository.ts";
import { withAllRooms } from "./rooms.ts";
import { isListed, type RosterEntry, readRoster } from "./roster.ts";

export interface Repository {
  readonly key: string;
  /** Offline ones too, and stand-ins. */
  readonly agents: readonly Profile[];
}

/** The repository of a project: the asker's own, or another's name, or a repository's key. */
export async function readRepository(broker: Broker, project: string, asker?: Profile): Promise<Repository> {
  const all = (await profiles.list(broker)).sort((a, b) => b.seenAt - a.seenAt).map(withFolderFacts);
  const key =
    [...(asker ? [asker] : []), ...all.filter(({ origin }) => !origin)].find(
      (profile) => profile.repository && fold(profile.project) === fold(project),
    )?.repository ?? (all.some(({ repository }) => repository === project) ? project : undefined);
  const isIn = (profile: Profile): boolean =>
    profile.repository ? profile.repository === key : !profile.origin && fold(profile.project) === fold(project);
  return { key: key ?? (keyPattern.test(project) ? project : projectAsRepository(project)), agents: all.filter(isIn) };
}

const keyPattern = /^[a-z0-9-]+-[a-z0-9]{12}$/;

/** A stored profile may have only its folder, which tells the rest if it is on this machine. */
function withFolderFacts(profile: Profile): Profile {
  const checkout = profile.repository ? undefined : localCheckout(profile.cwd);
  return checkout ? { ...profile, repository: checkout.repository, branch: readBranch(checkout.gitFolder) } : profile;
}

/** `room` starts with `repo:`. Whoever is in a project's lobby is in its repository's. */
export async function membersOf(broker: Broker, { agents }: Repository, room: string): Promise<Profile[]> {
  const all = await Promise.all(agents.map((profile) => withAllRooms(broker, profile)));
  const found = all.filter(({ rooms }) => rooms.includes(room) || (room === repositoryLobby && rooms.includes(lobby)));
  if (found.length > 0 || room === repositoryLobby) return found;
  const rooms = all.flatMap((profile) => profile.rooms.filter((other) => other.startsWith("repo:")));
  const remedy = `Its members join it as ${quote(room)}. ${suggestion(room, rooms)}`;
  throw new BridgeError("UNKNOWN_ROOM", `nobody is in room ${quote(room)} of this repository. ${remedy}`);
}

/** Roles are compared as names are: `Code Reviewer` is `code-reviewer`. */
export function hasRole({ role }: Pick<Profile, "role">, wanted: string): boolean {
  return role !== undefined && fold(role) === fold(wanted);
}

/** Of those with the folded role, the one that would see a message soonest. Among equals, the one that has waited longest. */
export async function findByRole(broker: Broker, { agents }: Repository, role: string, me: string): Promise<string> {
  const others = addressable(agents, me);
  const holders = await rosterOf(
    broker,
    others.filter((profile) => hasRole(profile, role)),
  );
  const rank = ({ status, wakeable, failure, unread, since = 0 }: RosterEntry): number[] => {
    const flaws = [status === "offline", !wakeable, failure !== undefined, status === "waiting", status !== "idle"];
    return [...flaws.map(Number), ...(status === "offline" ? [-since, 0] : [unread, since])];
  };
  const [best] = holders.sort((a, b) => rank(a).reduce((order, at, index) => order || at - (rank(b)[index] ?? 0), 0));
  if (best) return best.id;
  const roles = others.flatMap((other) => (other.role?.trim() ? fold(other.role).slice(0, 200) : []));
  const cause = `no other agent of this repository has the role ${quote(role)}.`;
  throw new BridgeError("UNKNOWN_RECIPIENT", `${cause} ${suggestion(role, roles)}`);
}

/** The one other agent on a branch. Those that are offline count only if none is online, and recent ones first. */
export async function findByBranch(
  broker: Broker,
  { agents }: Repository,
  branch: string,
  me: string,
): Promise<string> {
  const others = addressable(agents, me);
  const alike = others.filter((other) => other.branch !== undefined && fold(other.branch) === fold(branch));
  const exact = alike.filter((other) => other.branch === branch);
  const all = await rosterOf(broker, exact.length > 0 ? exact : alike);
  const online = all.filter(({ status }) => status !== "offline");
  const recent = all.filter((entry) => isListed(entry, Math.max(...all.map(({ seenAt }) => seenAt))));
  const [only, ...rest] = online.length > 0 ? online : recent;
  if (!only) {
    const branches = others.flatMap((other) => other.branch ?? []);
    const cause = `no other agent of this repository is on the branch ${quote(branch)}.`;
    throw new BridgeError("UNKNOWN_RECIPIENT", `${cause} ${suggestion(branch, branches)}`);
  }
  if (rest.length === 0) return only.id;
  const names = [only, ...rest].map(({ name }) => quote(name)).join(", ");
  throw new BridgeError("AMBIGUOUS_RECIPIENT", `${names} are on the branch ${quote(branch)}. Use one of these names.`);
}

/** The agents that are online in this agent's repository, and that its project's rooms do not reach. */
export async function findSiblings(broker: Broker, me: Profile): Promise<RosterEntry[]> {
  const { agents } = await readRepository(broker, me.project, me);
  const apart = addressable(agents, me.id).filter((it) => fold(it.project) !== fold(me.project));
  return (await rosterOf(broker, apart)).filter(({ status }) => status !== "offline");
}

/** A person is in whichever folder they last typed a command, and a stand-in is reached only by its name. */
function addressable(agents: readonly Profile[], me: string): Profile[] {
  return agents.filter(({ id, host, origin }) => id !== me && !origin && !isOccasional(host));
}

async function rosterOf(broker: Broker, agents: readonly Profile[]): Promise<RosterEntry[]> {
  return agents.length > 0 ? readRoster(broker, { ids: agents.map(({ id }) => id) }) : [];
}
