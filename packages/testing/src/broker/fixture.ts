import { randomBytes } from "node:crypto";
import { type Broker, type BrokerConnector, defaultLimits, type Limits } from "@bridge-harness/core/internal";
import { type Address, Relay } from "./relay.ts";

/** A running server of the broker under test. */
export interface BrokerServer {
  readonly address: Address;
  /** The suite passes `address`, or that of a relay to it which it cuts and stalls. */
  connector(address: Address): BrokerConnector;
  /** `kill -9`. Resolves once the process is gone. */
  kill(): Promise<void>;
  /** Starts a killed server again, on the same address and data. */
  restart(): Promise<void>;
  /** Ends the server, if it runs, and removes its data. */
  stop(): Promise<void>;
}

interface Options {
  readonly server?: BrokerServer;
  readonly session?: string;
  readonly limits?: Partial<Limits>;
}

/** Letters and digits that no other test uses: fit for a session, an id, a mailbox or a key. */
export function unique(): string {
  return randomBytes(10).toString("hex");
}

/** Hands out servers and connections, and ends them after each test. Tests share one server unless they ask. */
export class Fixture {
  readonly #start: () => Promise<BrokerServer>;
  #shared: Promise<BrokerServer> | undefined;
  readonly #cleanups: (() => Promise<void>)[] = [];

  constructor(start: () => Promise<BrokerServer>) {
    this.#start = start;
  }

  async ownServer(): Promise<BrokerServer> {
    const server = await this.#start();
    this.#cleanups.push(() => server.stop());
    return server;
  }

  async connect(options: Options = {}): Promise<Broker> {
    const server = await this.#server(options);
    return this.#open(server.connector(server.address), options);
  }

  async connectThroughRelay(options: Options = {}): Promise<{ broker: Broker; relay: Relay }> {
    const server = await this.#server(options);
    const relay = new Relay(server.address);
    const address = await relay.listen();
    this.#cleanups.push(() => relay.close());
    return { broker: await this.#open(server.connector(address), options), relay };
  }

  async connectToNothing(): Promise<Broker> {
    const server = await this.#server({});
    const relay = new Relay(server.address);
    const address = await relay.listen();
    await relay.close();
    return this.#open(server.connector(address), {});
  }

  async endTest(): Promise<void> {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
  }

  async endSuite(): Promise<void> {
    await (await this.#shared)?.stop();
  }

  async #server({ server }: Options): Promise<BrokerServer> {
    if (server) return server;
    this.#shared ??= this.#start();
    return this.#shared;
  }

  async #open(connector: BrokerConnector, { session = unique(), limits }: Options): Promise<Broker> {
    const broker = await connector({ session, limits: { ...defaultLimits, ...limits } });
    this.#cleanups.push(() => broker.close());
    return broker;
  }
}
