import { isDeepStrictEqual } from "node:util";
import { projectOf } from "@bridge-harness/core/internal";
import { type Appearance, StandIn } from "@bridge-harness/core/stand-in";
import { tasks } from "@bridge-harness/tasks";
import { choiceOf, type Peer } from "../state.ts";
import { digest } from "../wire/keys.ts";
import { tagOf } from "../wire/members.ts";
import { type Listed, mostAgents, type Named, tamed } from "../wire/news.ts";
import { log } from "./chore.ts";
import type { Context } from "./context.ts";

const rememberedMs = 8 * 24 * 60 * 60 * 1000;
const hourMs = 60 * 60 * 1000;

interface Open {
  readonly standIn: StandIn;
  readonly name: string;
  place?: { readonly repository: string; readonly branch?: string; readonly rooms: string[] };
}

/** Whether an id on this bridge is that of one of this member's agents. */
export const standsFor = (member: string, id: string): boolean => id.endsWith(`@${tagOf(member)}`);

/** One member's agents on this person's roster. Everything that they say of themselves is cut down to size here. */
export class StandIns {
  readonly #context: Context;
  readonly #onOpen: (standIn: StandIn) => void;
  /** By the agent's id on the member's bridge. */
  readonly #open = new Map<string, Open>();

  constructor(context: Context, onOpen: (standIn: StandIn) => void) {
    this.#context = context;
    this.#onOpen = onOpen;
  }

  all(): [agent: string, standIn: StandIn][] {
    return [...this.#open].map(([agent, { standIn }]) => [agent, standIn]);
  }

  get(agent: string): StandIn | undefined {
    return this.#open.get(agent)?.standIn;
  }

  /** Keeps an agent's stand-in for as long as an answer may come, even once the agent is no longer listed. */
  remember(agent: Named | string): void {
    const { store, id: member, share } = this.#context;
    const { correspondents, theirs } = store.peer(member);
    const id = typeof agent === "string" ? agent : agent.id;
    const before = correspondents.find((each) => each.id === id);
    const known = typeof agent === "string" ? (theirs?.agents.find((each) => each.id === id) ?? before) : agent;
    if (!known || (before?.name === known.name && Date.now() - before.at < hourMs)) return;
    store.updatePeer(share().id, member, (peer) => {
      const others = peer.correspondents.filter((each) => each.id !== id).slice(0, mostAgents - 1);
      peer.correspondents = [{ id, name: known.name, host: known.host, at: Date.now() }, ...others];
    });
  }

  /** Opens, closes and updates them to match what the member last said. Only an allowed member's are in rooms. */
  async match(online: boolean): Promise<void> {
    const { store, id, share } = this.#context;
    const peer = store.peer(id);
    const inRooms = choiceOf(share(), id).standing === "allowed";
    const wanted = this.#wanted(peer);
    // One that is renamed goes first, since another may be about to take its name.
    for (const [agent, { standIn, name, place }] of this.#open) {
      if (wanted.get(agent)?.name === name) continue;
      if (place?.rooms.length) await standIn.describe({ rooms: [] });
      this.#open.delete(agent);
      await standIn.close();
    }
    const { repository } = share();
    for (const agent of wanted.values()) {
      const appearance = this.#appearanceOf(agent, peer, online);
      const open = this.#open.get(agent.id) ?? this.#start(agent, appearance);
      const rooms = agent.rooms.filter((room) => /^[^\p{C}\s]{1,59}$/u.test(room)).map((room) => `repo:${room}`);
      const place = {
        repository,
        branch: agent.branch && tamed(agent.branch, 64),
        rooms: inRooms ? [...new Set(rooms)] : [],
      };
      if (!isDeepStrictEqual(place, open.place)) await open.standIn.describe(place);
      open.place = place;
      await open.standIn.show(appearance);
      for (const notice of open.standIn.takeNotices()) log(`stand in for ${open.name}`, notice);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map(([, standIn]) => standIn.close()));
    this.#open.clear();
  }

  /** By their ids there, with the names that they have here. */
  #wanted({ theirs, correspondents }: Peer): Map<string, Listed> {
    const unlisted = correspondents
      .filter(({ at }) => Date.now() - at < rememberedMs)
      .map((agent): Listed => ({ ...agent, status: "offline", wakeable: false, rooms: [] }));
    const wanted = new Map<string, Listed>();
    const names = new Set<string>();
    for (const agent of [...(theirs?.agents ?? []), ...unlisted]) {
      if (wanted.has(agent.id)) continue;
      const claimed = tamed(agent.name.normalize("NFKC").toLowerCase(), 32);
      const name = names.has(claimed) ? `${tamed(claimed, 23)}-${digest(agent.id).slice(0, 8)}` : claimed;
      names.add(name);
      wanted.set(agent.id, { ...agent, name: `${name}@${this.#context.member.name}` });
    }
    return wanted;
  }

  #appearanceOf({ status, wakeable }: Listed, { theirs }: Peer, online: boolean): Appearance {
    if (!online || status === "offline") return { status: "offline" };
    const { member, share } = this.#context;
    const me = share().me.name;
    const obstacle = {
      held: `your mail is held until ${member.name} runs \`bridge-harness share allow ${me}\``,
      refused: `your mail is refused by ${member.name}`,
      allowed: wakeable ? undefined : `mail does not wake it on ${member.name}'s machine just now`,
    }[theirs?.standing ?? "held"];
    return { status, obstacle };
  }

  #start({ id, name, host }: Listed, appearance: Appearance): Open {
    const { local, member, share, id: memberId } = this.#context;
    const standIn = new StandIn({
      ...local.options,
      id: `${digest(memberId, id).slice(0, 16)}@${tagOf(memberId)}`,
      name,
      // A bare host would make it this bridge's person, or what that host's name means as an address.
      host: `remote-${tamed(host, 24)}`,
      project: projectOf(share().root),
      origin: { kind: "member", name: member.name },
      appearance,
      forwards: true,
      features: [tasks],
    });
    const open = { standIn, name };
    this.#open.set(id, open);
    this.#onOpen(standIn);
    return open;
  }
}
