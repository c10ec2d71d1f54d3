import { BridgeError, hasCode, messageOf } from "@bridge-harness/core";
import { JetStreamApiError, type JetStreamClient, type JetStreamManager, jetstreamManager } from "@nats-io/jetstream";
import { errors, type Msg, type NatsConnection, type Subscription } from "@nats-io/transport-node";
import type { Dialled } from "./dial.ts";

/** The numbers of the JetStream errors that are told apart. */
export const apiError = {
  noPeers: 10005,
  unavailable: 10008,
  notForAccount: 10039,
  streamExists: 10058,
  noStream: 10059,
  wrongSequence: 10071,
  streamOffline: 10118,
  sequenceInFlight: 10164,
} as const;

/** A cluster gets over these by itself, and a stream that has gone is created by the next connection. */
const passing = [apiError.noPeers, apiError.unavailable, apiError.noStream, apiError.streamOffline];

export function isApiError(error: unknown, ...codes: number[]): boolean {
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

export function isUnanswered(error: unknown): boolean {
  return error instanceof errors.RequestError && error.isNoResponders();
}

export function textOf({ data }: { data: Uint8Array }): string {
  // The client's own decoder drops a leading byte order mark.
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString();
}

/** One connection to NATS, which ends at the first doubt about it. */
export class Connection {
  readonly nats: NatsConnection;
  readonly manager: JetStreamManager;
  readonly jetstream: JetStreamClient;
  readonly where: string;
  readonly clustered: boolean;
  readonly closed: Promise<BridgeError>;
  readonly #open = new Set<(cause: BridgeError) => void>();
  #cause: BridgeError | undefined;
  #gathering: Promise<void> | undefined;

  static async over(dialled: Dialled): Promise<Connection> {
    // @ts-expect-error JetStream's client is typed for transport 3.4. Only 3.5 lets go of a socket that stalls.
    return new Connection(dialled, await jetstreamManager(dialled.nats, { checkAPI: false, timeout: 4000 }));
  }

  private constructor({ nats, where }: Dialled, manager: JetStreamManager) {
    this.nats = nats;
    this.where = where;
    this.manager = manager;
    this.jetstream = manager.jetstream();
    this.clustered = Boolean(nats.info?.cluster);
    this.closed = new Promise((resolve) => this.#open.add(resolve));
    void nats.closed().then((error) => this.end(error ?? "the connection was closed"));
  }

  /** Why it has ended, once it has. */
  get cause(): BridgeError | undefined {
    return this.#cause;
  }

  /** Turns what `work` throws into a final refusal, or into the end of the connection. */
  call<T>(work: () => Promise<T>): Promise<T> {
    if (this.#cause) return Promise.reject(this.#cause);
    return new Promise((resolve, reject) => {
      this.#open.add(reject);
      work()
        .then(resolve, (error: unknown) => reject(this.refusal(error) ?? this.end(error)))
        .finally(() => this.#open.delete(reject));
    });
  }

  /** What is sent straight after this resolves shares one write to the socket with the rest of this tick's. */
  gather(): Promise<void> {
    this.#gathering ??= new Promise<void>((resolve) => process.nextTick(resolve)).then(() => {
      this.#gathering = undefined;
    });
    return this.#gathering;
  }

  subscribe(subject: string, onMessage: (message: Msg) => void): Subscription {
    return this.nats.subscribe(subject, {
      callback: (error, message) => (error ? void this.end(error) : onMessage(message)),
    });
  }

  /** Runs `task` for as long as the connection lasts, or until the result is called. */
  every(milliseconds: number, task: () => void): () => void {
    const timer = setInterval(task, milliseconds).unref();
    const stop = (): void => {
      clearInterval(timer);
      this.#open.delete(stop);
    };
    if (this.#cause) stop();
    else this.#open.add(stop);
    return stop;
  }

  end(reason: unknown): BridgeError {
    if (this.#cause) return this.#cause;
    const why = isUnanswered(reason) ? "no JetStream server answered" : messageOf(reason);
    const cause = new BridgeError("BROKER_UNREACHABLE", `lost NATS at ${this.where}: ${why}.`, { cause: reason });
    this.#cause = cause;
    for (const fail of this.#open) fail(cause);
    this.#open.clear();
    void this.nats.close();
    return cause;
  }

  /** The error for the caller, if trying again would not help. */
  refusal(error: unknown): BridgeError | undefined {
    if (error instanceof BridgeError) return hasCode(error, "BROKER_UNREACHABLE") ? undefined : error;
    const cause = error instanceof errors.RequestError ? error.cause : error;
    if (cause instanceof errors.PermissionViolationError) {
      return this.#refused(cause, "Give this user the permissions that docs/brokers/nats.md lists");
    }
    if (!(cause instanceof JetStreamApiError) || isApiError(cause, ...passing)) return undefined;
    return this.#refused(cause, "Check the server's disk, its JetStream limits and BRIDGE_NATS_REPLICAS");
  }

  #refused(cause: Error, remedy: string): BridgeError {
    return new BridgeError("BROKER_REFUSED", `NATS at ${this.where} refused: ${cause.message}. ${remedy}.`, { cause });
  }
}
