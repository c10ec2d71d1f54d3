import { type Bridge, messageOf } from "@bridge-harness/core";
import type { Boards } from "./boards.ts";
import type { Person } from "./person.ts";
import type { Overview, ServerEvent } from "./protocol.ts";
import { Repeater } from "./repeater.ts";
import { listSpawned } from "./spawned.ts";
import { Traffic } from "./traffic.ts";

type Attended = Awaited<ReturnType<Person["attention"]>>;

/**
 * What open pages are told, as JSON. Messages are pushed as they come. The roster is polled, since a change of status
 * is sent to nobody, and only while a page is open.
 */
export class Feed {
  readonly traffic: Traffic;
  readonly #bridge: Bridge;
  readonly #env: NodeJS.ProcessEnv;
  readonly #person: Person;
  readonly #boards: Boards;
  /** With the last event of each type that describes a state, so that an unchanged one is not sent again. */
  readonly #pages = new Map<(json: string) => void, Map<string, string>>();
  readonly #overviews = new Repeater(1000, () => this.#survey());
  readonly #deliveries = new Repeater(200, () => this.#reportDeliveries());
  #attention: Attended = { me: [], agents: [], needs: [], requests: [], pausedForAll: false };
  #activity: Omit<Overview, keyof Attended> = { reservations: [], spawned: [], exchanges: [] };
  #deliveryProblem: string | undefined;

  constructor(bridge: Bridge, env: NodeJS.ProcessEnv, person: Person, boards: Boards) {
    this.#bridge = bridge;
    this.#env = env;
    this.#person = person;
    this.#boards = boards;
    this.traffic = new Traffic(bridge, (message) => this.#tell({ type: "message", message }));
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
    const last = this.#activity;
    const read = <Part>(reading: Promise<Part>, fallback: Part): Promise<Part> =>
      reading.catch((error: unknown) => {
        problem = messageOf(error);
        return fallback;
      });
    const attending = read(this.#person.attention(), this.#attention);
    const summing = attending.then(({ needs }) => this.#boards.summarise(needs));
    const [attention, boards, repository, reservations, spawned, exchanges] = await Promise.all([
      attending,
      read(summing, undefined),
      last.repository ?? read(bridge.repositoryOf(process.cwd()), undefined),
      read<Overview["reservations"]>(bridge.reservations(), last.reservations),
      read<Overview["spawned"]>(listSpawned(bridge, this.#env), last.spawned),
      read<Overview["exchanges"]>(this.traffic.exchanges(), last.exchanges),
    ]);
    if (!bridge.connection.connected) return;
    this.#attention = attention;
    this.#activity = { repository, reservations, spawned, exchanges };
    if (boards) this.#tell({ type: "boards", ...boards });
    this.#tell({ type: "overview", overview: { ...attention, ...this.#activity, problem } });
  }

  async #reportDeliveries(): Promise<void> {
    if (!this.#bridge.connection.connected) return;
    try {
      const deliveries = await this.traffic.changedDeliveries();
      if (deliveries.length > 0) this.#tell({ type: "deliveries", deliveries });
      this.#deliveryProblem = undefined;
    } catch (error) {
      this.#deliveryProblem = messageOf(error);
    }
  }

  #tell(event: ServerEvent): void {
    const json = JSON.stringify(event);
    const isState = event.type !== "message" && event.type !== "deliveries";
    for (const [page, told] of this.#pages) {
      if (told.get(event.type) === json) continue;
      if (isState) told.set(event.type, json);
      page(json);
    }
  }
}
