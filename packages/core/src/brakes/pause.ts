import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { Table } from "../protocol/table.ts";
import { Signal } from "../signal.ts";

/** A person's last word on wakes, for one agent or for {@link everyone}. One agent's own outranks everyone's. */
interface Switch {
  readonly agent: string;
  readonly paused: boolean;
  readonly at: number;
}

/** No agent can have this id. */
export const everyone = "*";
export const pausedReason = "wakes are paused; `bridge-harness resume` lets them through";

const switches = new Table<Switch>("wakes", z.object({ agent: z.string(), paused: z.boolean(), at: z.number() }));

export async function setPaused(broker: Broker, agent: string, paused: boolean): Promise<void> {
  await switches.put(broker, [agent], { agent, paused, at: Date.now() });
  if (agent !== everyone) return;
  const single = (await switches.list(broker)).filter((entry) => entry.agent !== everyone);
  await Promise.all(single.map((entry) => forgetSwitch(broker, entry.agent)));
}

export function forgetSwitch(broker: Broker, agent: string): Promise<void> {
  return switches.put(broker, [agent], undefined);
}

export async function readSwitches(broker: Broker): Promise<(agent: string) => Switch | undefined> {
  const byAgent = new Map((await switches.list(broker)).map((entry) => [entry.agent, entry]));
  return (agent) => byAgent.get(agent) ?? byAgent.get(everyone);
}

/** Reads two keys and lists none, so that joining costs the same however many agents there are. */
async function readSwitch(broker: Broker, agent: string): Promise<Switch | undefined> {
  const [own, common] = await Promise.all([switches.find(broker, [agent]), switches.find(broker, [everyone])]);
  return own ?? common;
}

/** Follows the switch that applies to one agent. */
export class PauseWatch {
  readonly changed: Signal = new Signal();
  /** Fires for a `resume` that comes while this process runs. */
  readonly resumed: Signal = new Signal();
  /** When wakes were last resumed before this process started. */
  resumedAt = 0;
  /** Present while a change is being fetched. A wake waits for it, or mail sent right after `pause` would slip by. */
  refreshing: Promise<void> | undefined;
  #current: Switch | undefined;
  #started = false;

  constructor(link: Link, agent: () => string) {
    link.onConnect(async (broker) => {
      const refresh = async (): Promise<void> => this.#apply(await readSwitch(broker, agent()));
      const queueRefresh = (): Promise<void> => {
        const queued = Promise.resolve(this.refreshing)
          .then(refresh)
          .catch((error: unknown) => link.drop(broker, error))
          .then(() => {
            if (this.refreshing === queued) this.refreshing = undefined;
          });
        this.refreshing = queued;
        return queued;
      };
      await switches.watch(broker, queueRefresh);
      await queueRefresh();
    });
  }

  get paused(): boolean {
    return this.#current?.paused ?? false;
  }

  #apply(next: Switch | undefined): void {
    const isResume = next !== undefined && !next.paused && (next.at !== this.#current?.at || this.paused);
    this.#current = next;
    if (isResume && this.#started) this.resumed.emit();
    else if (isResume) this.resumedAt = Math.min(next.at, Date.now());
    this.#started = true;
    this.changed.emit();
  }
}
