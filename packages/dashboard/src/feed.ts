import { personOf } from "@bridge-harness/connect";
import { type Bridge, messageOf } from "@bridge-harness/core";
import type { Calls, Overview, ServerEvent, TrafficPage } from "./protocol.ts";
import { Repeater } from "./repeater.ts";
import { listSpawned } from "./spawned.ts";
import { Traffic } from "./traffic.ts";

/**
 * What open pages are told, as JSON. Messages are pushed as they come. The roster is polled, since a change of status
 * is sent to nobody, and only while a page is open.
 */
export class Feed {
  readonly #bridge: Bridge;
  readonly #env: NodeJS.ProcessEnv;
  readonly #traffic: Traffic;
  readonly #person: string;
  /** With the last event of each type that describes a state, so that an unchanged one is not sent again. */
  readonly #pages = new Map<(json: string) => void, Map<string, string>>();
  readonly #overviews = new Repeater(1000, () => this.#survey());
  readonly #deliveries = new Repeater(200, () => this.#reportDeliveries());
  #overview: Overview = { agents: [], needs: [], pausedForAll: false, reservations: [], spawned: [], exchanges: [] };
  #deliveryProblem: string | undefined;

  constructor(bridge: Bridge, env: NodeJS.ProcessEnv) {
    this.#bridge = bridge;
    this.#env = env;
    this.#person = personOf(env).id;
    this.#traffic = new Traffic(bridge, (message) => this.#tell({ type: "message", message }));
    bridge.onChange(() => {
      this.#tell({ type: "connection", connection: bridge.connection });
      if (bridge.connection.connected) this.refresh();
    });
  }

  /** Returns the function that unsubscribes. */
  subscribe(page: (json: string) => void): () => void {
    this.#pages.set(page, new Map());
    this.#tell({ type: "connection", connection: this.#bridge.connection });
    this.#overviews.runSoon();
    this.#deliveries.runSoon();
    return () => {
      this.#pages.delete(page);
      if (this.#pages.size === 0) this.close();
    };
  }

  history(query: Calls["history"]["input"]): Promise<TrafficPage> {
    return this.#traffic.page(query);
  }

  refresh(): void {
    if (this.#pages.size > 0) this.#overviews.runSoon();
  }

  close(): void {
    this.#pages.clear();
    this.#overviews.stop();
    this.#deliveries.stop();
  }

  async #survey(): Promise<void> {
    const bridge = this.#bridge;
    let problem = this.#deliveryProblem;
    // A part that fails keeps its last value, and does not take the others with it.
    const last = this.#overview;
    const read = <Part>(reading: Promise<Part>, fallback: Part): Promise<Part> =>
      reading.catch((error: unknown) => {
        problem = messageOf(error);
        return fallback;
      });
    const [{ agents, needs, pausedForAll }, reservations, spawned, exchanges] = await Promise.all([
      read<Pick<Overview, "agents" | "needs" | "pausedForAll">>(bridge.attention(this.#person), last),
      read<Overview["reservations"]>(bridge.reservations(), last.reservations),
      read<Overview["spawned"]>(listSpawned(bridge, this.#env), last.spawned),
      read<Overview["exchanges"]>(this.#traffic.exchanges(), last.exchanges),
    ]);
    if (!bridge.connection.connected) return;
    this.#overview = { agents, needs, pausedForAll, reservations, spawned, exchanges, problem };
    this.#tell({ type: "overview", overview: this.#overview });
  }

  async #reportDeliveries(): Promise<void> {
    if (!this.#bridge.connection.connected) return;
    try {
      const deliveries = await this.#traffic.changedDeliveries();
      if (deliveries.length > 0) this.#tell({ type: "deliveries", deliveries });
      this.#deliveryProblem = undefined;
    } catch (error) {
      this.#deliveryProblem = messageOf(error);
    }
  }

  #tell(event: ServerEvent): void {
    const json = JSON.stringify(event);
    const isState = event.type === "connection" || event.type === "overview";
    for (const [page, told] of this.#pages) {
      if (told.get(event.type) === json) continue;
      if (isState) told.set(event.type, json);
      page(json);
    }
  }
}
