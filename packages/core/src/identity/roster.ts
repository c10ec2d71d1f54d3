import { BridgeError, quote } from "@bridge-harness/system";
import { pausedReason, readSwitches } from "../brakes/pause.ts";
import type { Broker } from "../broker.ts";
import { type AgentAddress, fold, suggestion } from "../protocol/names.ts";
import { departureTimes } from "./departures.ts";
import { elsewhere, idKey, nameKey, type Presence, presenceOf, presences, type Status } from "./presence.ts";
import { nameHolders, type Profile, profiles } from "./profiles.ts";
import { withAllRooms } from "./rooms.ts";

export interface RosterEntry extends Omit<Profile, "running"> {
  readonly status: Status | "offline";
  /** When it came into that status. */
  readonly since?: number;
  /** Of a busy host that waits for no answer: when it last showed a sign of life, such as a model request. */
  readonly quietSince?: number;
  readonly unread: number;
  /** Whether mail would wake it now. */
  readonly wakeable: boolean;
  /** Why not. */
  readonly reason?: string;
  readonly paused: boolean;
  /** How many of its messages the loop limit holds back. */
  readonly held: number;
  /** It leaves some answers unread until those of the others that it asked have come. */
  readonly gathers?: boolean;
}

export interface Peer {
  readonly id: string;
  readonly name: string;
  readonly host?: string;
  readonly understands?: readonly string[];
  /** Absent while it is offline. */
  readonly presence?: Presence;
  /** As in its profile, and only while it is offline. */
  readonly heir?: string;
}

export function peerOf(known: Omit<Peer, "presence">, presence: Presence | undefined): Peer {
  const { id, name, host, understands } = presence ?? known;
  return { id, name, host, understands, presence, heir: presence ? undefined : known.heir };
}

const listedForMs = 60 * 60 * 1000;

/** Whether an offline agent is on the default roster. */
export function isListed({ seenAt }: Profile, now: number): boolean {
  return now - seenAt < listedForMs;
}

export interface RosterQuery {
  /** The bridge's time. Without it, agents that have been offline for an hour are listed too. */
  readonly now?: number;
  /** Only these agents. */
  readonly ids?: readonly string[];
}

/** Online agents first, then by name. */
export async function readRoster(broker: Broker, { now, ids }: RosterQuery): Promise<RosterEntry[]> {
  const [known, holders, switchOf] = await Promise.all([
    readProfiles(broker, ids),
    nameHolders.list(broker),
    readSwitches(broker),
  ]);
  const holderOf = new Map(holders.map(({ name, id }) => [name, id]));
  // Mail is counted first. The other way round, an agent that is just being woken could show as idle with none.
  const isRecent = (profile: Profile): boolean => now === undefined || isListed(profile, now);
  const unread = await countMail(broker, known.filter(isRecent));
  const live = await presences(
    broker,
    known.map(({ id }) => idKey(id)),
  );
  const late = await countMail(
    broker,
    known.filter(({ id }, index) => live[index] && !unread.has(id)),
  );
  const goneAt = await departureTimes(
    broker,
    known.filter(({ id }, index) => !live[index] && unread.has(id)),
  );
  return known
    .map((profile, index) => ({ profile, presence: live[index] }))
    .filter(({ profile, presence }) => presence || unread.has(profile.id))
    .map(({ profile: { running, ...profile }, presence }): RosterEntry => {
      const paused = presence?.run !== elsewhere && (switchOf(profile.id)?.paused ?? false);
      const reason = presence ? (paused ? pausedReason : presence.obstacle) : "it is offline";
      return {
        ...profile,
        name: presence?.name ?? nameWhileAway(profile, holderOf.get(profile.name)),
        status: presence?.status ?? "offline",
        since: presence ? presence.since : (goneAt.get(profile.id) ?? profile.seenAt),
        unread: unread.get(profile.id) ?? late.get(profile.id) ?? 0,
        quietSince: presence && quietSince(presence),
        wakeable: reason === undefined,
        reason,
        paused,
        held: presence?.held ?? 0,
        gathers: presence?.gathers,
      };
    })
    .sort((a, b) => Number(a.status === "offline") - Number(b.status === "offline") || a.name.localeCompare(b.name));
}

function quietSince({ status, reportsTurns, asking, since = 0, activeAt = 0 }: Presence): number | undefined {
  return status === "busy" && reportsTurns && asking.length === 0 ? Math.max(since, activeAt) : undefined;
}

async function readProfiles(broker: Broker, ids: readonly string[] | undefined): Promise<Profile[]> {
  const found = await (ids ? Promise.all(ids.map((id) => profiles.find(broker, [id]))) : profiles.list(broker));
  return Promise.all(found.flatMap((profile) => (profile ? withAllRooms(broker, profile) : [])));
}

async function countMail(broker: Broker, agents: readonly Profile[]): Promise<Map<string, number>> {
  const ids = agents.map(({ id }) => id);
  const counts = ids.length > 0 ? await broker.mail.count(ids) : [];
  return new Map(ids.map((id, index) => [id, counts[index] ?? 0]));
}

/** An offline agent whose name was taken goes by its id. */
function nameWhileAway(profile: Profile, holder: string | undefined): string {
  return holder === profile.id ? profile.name : profile.id;
}

export type Asker = Pick<Profile, "project" | "repository"> & { readonly id?: string };

/** Tries the live holder of a name or id, then an offline one, then the one online agent of a host in this repository. */
export async function findPeer(broker: Broker, address: AgentAddress, asker: Asker): Promise<Peer> {
  const typed = address.type === "id" ? address.id : address.name;
  const byName = address.type === "agent";
  const live = (byName && (await presenceOf(broker, nameKey(typed)))) || (await presenceOf(broker, idKey(typed)));
  if (live) return peerOf(live, live);

  const id = (byName && (await nameHolders.find(broker, [typed]))?.id) || typed;
  const [profile, presence] = await Promise.all([profiles.get(broker, [id]), presenceOf(broker, idKey(id))]);
  if (profile) {
    const name = presence?.name ?? nameWhileAway(profile, (await nameHolders.find(broker, [profile.name]))?.id);
    return peerOf({ ...profile, name }, presence);
  }

  const others = (await profiles.list(broker))
    .filter((other) => other.id !== asker.id && !other.temporary)
    .sort((a, b) => b.seenAt - a.seenAt);
  const candidates = others.filter(({ host, origin }) => byName && !origin && `${host}-`.startsWith(`${typed}-`));
  const online = await presences(
    broker,
    candidates.map(({ id }) => idKey(id)),
  );
  const ofHost = candidates.filter((_, index) => online[index]);
  const inProject = ofHost.filter(({ project }) => fold(project) === fold(asker.project));
  const inRepository = ofHost.filter(({ repository }) => repository !== undefined && repository === asker.repository);
  const [only, ...rest] = inProject.length > 0 ? inProject : inRepository;
  if (!only && ofHost.length > 0) {
    const cause = `no agent of this repository runs on ${quote(typed)}`;
    throw new BridgeError("UNKNOWN_RECIPIENT", `${cause}. Name ${namesOf(ofHost)} to reach one in another repository.`);
  }
  if (!only) {
    // An agent whose name was taken, and then given up, is reached by its id.
    const names = others.map(({ id, name }) => (name === typed ? id : name));
    throw new BridgeError("UNKNOWN_RECIPIENT", `no agent ${quote(typed)}. ${suggestion(typed, names)}`);
  }
  if (rest.length > 0) {
    const names = namesOf([only, ...rest]);
    throw new BridgeError("AMBIGUOUS_RECIPIENT", `${quote(typed)} could be any of ${names}. Use one of these names.`);
  }
  return peerOf(only, await presenceOf(broker, idKey(only.id)));
}

function namesOf(agents: readonly Profile[]): string {
  return agents
    .map(({ name }) => quote(name))
    .sort()
    .join(", ");
}
