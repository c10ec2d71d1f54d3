import { loadSettings, personOf, selectBroker } from "@bridge-harness/connect/internal";
import { Bridge, type BridgeOptions, type RosterEntry, repositoryOf } from "@bridge-harness/core/internal";
import pLimit from "p-limit";
import type { Share } from "../state.ts";
import { type Listed, mostAgents, mostRooms } from "../wire/news.ts";

const listedForMs = 60 * 60 * 1000;
/** An agent may have joined, or moved, since the roster was read. */
const trustedForMs = 2000;

/** This person's own bridge, and the rule for which of its agents a share covers. */
export class Local {
  readonly options: BridgeOptions;
  readonly bridge: Bridge;
  readonly person: string;
  readonly #oneAtATime = pLimit(1);
  #roster = new Map<string, RosterEntry>();
  #readAt = Number.NEGATIVE_INFINITY;

  constructor(env: NodeJS.ProcessEnv) {
    this.options = { broker: selectBroker(env), limits: loadSettings(env).limits };
    this.bridge = new Bridge(this.options);
    this.person = personOf(env).id;
  }

  get roster(): RosterEntry[] {
    return [...this.#roster.values()];
  }

  refresh(): Promise<void> {
    const askedAt = performance.now();
    return this.#oneAtATime(async () => {
      if (this.#readAt > askedAt) return;
      const startedAt = performance.now();
      this.#roster = new Map((await this.bridge.agents({ all: true })).map((agent) => [agent.id, agent]));
      this.#readAt = startedAt;
    });
  }

  /** Whether mail may cross to or from this agent: one of the repository's, or the person. */
  async covers(share: Share, id: string): Promise<boolean> {
    const isKnown = (): boolean => isIn(share, this.#roster.get(id));
    if (id === this.person || (isKnown() && performance.now() - this.#readAt < trustedForMs)) return true;
    await this.refresh();
    return isKnown();
  }

  /** Those of the repository's agents that are in one of its rooms. */
  async seatedIn(share: Share, room: string): Promise<string[]> {
    await this.refresh();
    return this.roster.filter((agent) => isIn(share, agent) && roomsOf(agent).includes(room)).map(({ id }) => id);
  }

  /** All that colleagues are told of this roster. */
  listing(share: Share): Listed[] {
    const isRecent = ({ status, seenAt }: RosterEntry): boolean =>
      status !== "offline" || Date.now() - seenAt < listedForMs;
    return this.roster
      .filter((agent) => agent.host !== "human" && !agent.temporary && isRecent(agent) && isIn(share, agent))
      .slice(0, mostAgents)
      .map((agent) => {
        const { id, name, host, status, wakeable, branch } = agent;
        return { id, name, host, status, wakeable, branch, rooms: roomsOf(agent).slice(0, mostRooms) };
      });
  }
}

/** A stand-in never is, so nobody's mail is passed on in this person's name. A stored profile may have only its folder. */
function isIn({ repository }: Share, agent: RosterEntry | undefined): boolean {
  if (!agent || agent.origin) return false;
  return (agent.repository ?? (agent.cwd && repositoryOf(agent.cwd, agent.project))) === repository;
}

function roomsOf({ rooms }: RosterEntry): string[] {
  return [...new Set(rooms.flatMap((room) => (room === "lobby" ? room : (/^repo:(.+)/.exec(room)?.[1] ?? []))))];
}
