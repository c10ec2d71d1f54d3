import type { Attention, Bridge, Need } from "@bridge-harness/core";
import { Channel } from "./channel.ts";
import { targetsOf } from "./targets.ts";

/** When a broker restarts, every agent is offline for a moment. */
const offlineGraceMs = 5000;
const endsOnReturn: readonly Need["kind"][] = ["stuck-mail", "failed-request"];

/** Tells the targets that an environment and the settings name of what needs the person on one bridge. */
export class Notifier {
  readonly #bridge: Bridge;
  readonly #env: NodeJS.ProcessEnv;
  readonly #log: (text: string) => void;
  #channels = new Map<string, Channel>();
  #firstSeen = new Map<string, number>();
  #isSettling = false;

  constructor(bridge: Bridge, env: NodeJS.ProcessEnv, log: (text: string) => void) {
    this.#bridge = bridge;
    this.#env = env;
    this.#log = log;
  }

  /** Whether a target has yet to hear of a need that was still true at the last `tell`. */
  get owes(): boolean {
    return this.#isSettling || [...this.#channels.values()].some(({ owes }) => owes);
  }

  /** Follows the settings. False if they name no target. */
  findTargets(): boolean {
    const channels = targetsOf(this.#env).map((target) => {
      const key = JSON.stringify(target);
      return [key, this.#channels.get(key) ?? new Channel(this.#bridge, target, this.#env, this.#log)] as const;
    });
    this.#channels = new Map(channels);
    this.#isSettling &&= channels.length > 0;
    return channels.length > 0;
  }

  /** Call it again and again with what is true now. It does not wait for the targets. */
  tell(attention: Attention): void {
    const all = [...attention.needs, ...(attention.news ?? [])];
    const needs = this.#settled({ ...attention, needs: all });
    this.#isSettling = needs.length < all.length;
    for (const channel of this.#channels.values()) channel.offer(needs);
  }

  /** Resolves once no notification is on its way. */
  async settle(): Promise<void> {
    await Promise.all([...this.#channels.values()].map(({ sending }) => sending));
  }

  /** Leaves out what has only just appeared: it may pass by itself, and the rest of a burst may follow. */
  #settled({ needs, agents }: Attention): Need[] {
    const now = performance.now();
    const online = new Set(agents.filter(({ status }) => status !== "offline").map(({ id }) => id));
    this.#firstSeen = new Map(needs.map(({ id }) => [id, this.#firstSeen.get(id) ?? now]));
    return needs.filter(({ id, kind, agent }) => {
      const mayReturn = kind === "stuck-task" || (!online.has(agent.id) && endsOnReturn.includes(kind));
      return now - (this.#firstSeen.get(id) ?? now) > (mayReturn ? offlineGraceMs : 0);
    });
  }
}
