import type { Bridge } from "@bridge-harness/core";

/** An agent that the bridge started on this machine. */
export interface Spawned {
  readonly name: string;
  /** Its id on the roster. */
  readonly id?: string;
  readonly kind: "worker" | "pane";
  /** A line about it, such as its permissions and its use of tokens. */
  readonly detail: string;
  readonly stoppable: boolean;
}

/** The dashboard starts no agents, so whoever does tells it how they are listed and stopped. */
export interface SpawnedAgents {
  /** Called about once a second while a page is open. */
  list(bridge: Bridge): Promise<readonly Spawned[]>;
  /** Only ever given an entry of `list` that is `stoppable`. */
  stop(bridge: Bridge, agent: Spawned): Promise<void>;
}
