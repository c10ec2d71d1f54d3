import { BridgeError, hasCode, messageOf } from "@bridge-harness/system";
import type { Broker, BrokerConnector } from "../broker.ts";
import { completeLimits, defaultLimits, type Limits } from "../limits.ts";
import { randomId } from "../protocol/ids.ts";
import { Signal } from "../signal.ts";
import { Clock } from "./clock.ts";

/** Long enough for a NATS cluster to elect a leader. */
const outagePatienceMs = 15_000;
/** Ends a call to a broker that accepts connections and then fails each one. */
const callPatienceMs = 40_000;
const longestBackoffMs = 2000;

interface Call {
  readonly since: number;
  run(broker: Broker): Promise<void>;
  fail(error: unknown): void;
}

/** Keeps a client connected. Calls outlive a connection: they are repeated, in order, on the next one. */
export class Link {
  readonly clock: Clock = new Clock();
  /** Fires on connecting, on losing the connection and on closing. */
  readonly changed: Signal = new Signal();
  /** What features add to a sweep that this client makes. Each is given the time to judge by. */
  readonly chores: Set<(now: number) => Promise<void>> = new Set();
  readonly #connector: BrokerConnector;
  readonly #session = randomId(20);
  readonly #greetings = new Set<(broker: Broker) => Promise<void>>();
  readonly #readLimits: () => Partial<Limits>;
  readonly #calls = new Set<Call>();
  readonly #wanted = new Signal();
  #limits: Limits;
  #running: Promise<void> | undefined;
  #opened: Broker | undefined;
  #ready: Broker | undefined;
  #problem: Error | undefined;
  #lostAt = Number.NEGATIVE_INFINITY;
  #closed = false;

  constructor(connector: BrokerConnector, limits: Partial<Limits> | (() => Partial<Limits>)) {
    this.#connector = connector;
    this.#readLimits = typeof limits === "function" ? limits : () => limits;
    this.#limits = typeof limits === "function" ? defaultLimits : completeLimits(limits);
  }

  get limits(): Limits {
    return this.#limits;
  }

  /** The connection, once every greeting has run on it. */
  get broker(): Broker | undefined {
    return this.#ready;
  }

  /** Why there is no connection. */
  get problem(): Error | undefined {
    return this.#problem;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Runs on each later connection before any call does. Returns the function that removes it. */
  onConnect(greeting: (broker: Broker) => Promise<void>): () => void {
    this.#greetings.add(greeting);
    return () => void this.#greetings.delete(greeting);
  }

  /** `work` must be safe to repeat. It starts at once if there is a connection, so calls keep their order. */
  call<T>(work: (broker: Broker) => Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(closedError());
    // A broker's client counts time on from when it connected, as the clock does.
    if (this.#ready && this.clock.hasJumped) this.drop(this.#ready, "this machine's clock jumped");
    return new Promise((resolve, reject) => {
      const call: Call = {
        since: performance.now(),
        fail: (error) => {
          this.#calls.delete(call);
          reject(error);
        },
        run: async (broker) => {
          try {
            resolve(await work(broker));
            this.#calls.delete(call);
          } catch (error) {
            if (hasCode(error, "BROKER_UNREACHABLE")) this.drop(broker, error);
            else call.fail(error);
          }
        },
      };
      this.#calls.add(call);
      if (this.#ready) void call.run(this.#ready);
      else this.start();
    });
  }

  start(): void {
    this.#running ??= this.#stayConnected();
    this.#wanted.emit();
  }

  /** Gives up a connection that can no longer be trusted. The next one starts from what the broker has stored. */
  drop(broker: Broker, cause: unknown): void {
    if (broker !== this.#opened) return;
    this.#opened = this.#ready = undefined;
    this.#problem = asError(cause);
    void broker.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const call of this.#calls) call.fail(closedError());
    this.#wanted.emit();
    this.changed.emit();
    // An attempt to connect may take seconds to fail. It cleans up after itself, so only a connection is waited for.
    const broker = this.#opened;
    this.#opened = this.#ready = undefined;
    await broker?.close();
  }

  async #stayConnected(): Promise<void> {
    for (let backoffMs = 25; !this.#closed; backoffMs = Math.min(backoffMs * 2, longestBackoffMs)) {
      const started = performance.now();
      const cause = await this.#serve();
      if (this.#closed) return;
      this.#problem = cause;
      this.#failOverdue(cause);
      this.changed.emit();
      if (performance.now() - started > longestBackoffMs) backoffMs = 25;
      // A refusal stands until a person mends something, and their next call tries again at once.
      const waitMs = hasCode(cause, "BROKER_UNREACHABLE") ? backoffMs : 10 * backoffMs;
      await this.#wanted.next(waitMs * (0.5 + Math.random()));
    }
  }

  /** The life of one connection. Resolves with what ended it. */
  async #serve(): Promise<Error> {
    let broker: Broker | undefined;
    try {
      this.#limits = completeLimits(this.#readLimits());
      broker = await this.#connector({ session: this.#session, limits: this.limits });
      if (this.#closed) return closedError();
      this.#opened = broker;
      this.#problem = undefined;
      await this.clock.set(broker);
      for (const greeting of this.#greetings) await greeting(broker);
      if (this.#opened === broker) {
        this.#ready = broker;
        for (const call of [...this.#calls]) void call.run(broker);
        this.changed.emit();
      }
      const cause = await broker.closed;
      this.#lostAt = performance.now();
      return unreachable(this.#problem ?? cause);
    } catch (error) {
      return asError(error);
    } finally {
      this.#opened = this.#ready = undefined;
      await broker?.close();
    }
  }

  /** Calls wait only for a broker that was there a moment ago. */
  #failOverdue(cause: Error): void {
    const now = performance.now();
    const hopeless = !hasCode(cause, "BROKER_UNREACHABLE") || now - this.#lostAt > outagePatienceMs;
    for (const call of this.#calls) if (hopeless || now - call.since > callPatienceMs) call.fail(cause);
  }
}

function asError(cause: unknown): Error {
  return cause instanceof Error ? cause : new Error(String(cause));
}

function unreachable(cause: Error): Error {
  if (hasCode(cause, "BROKER_UNREACHABLE")) return cause;
  return new BridgeError("BROKER_UNREACHABLE", `the connection ended: ${messageOf(cause)}`, { cause });
}

export function closedError(): BridgeError {
  return new BridgeError("CLOSED", "this client has been closed.");
}
