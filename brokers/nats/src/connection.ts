import { BridgeError, messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { JetStreamApiError, type JetStreamClient, type JetStreamManager, jetstreamManager } from "@nats-io/jetstream";
import { errors, type Msg, type NatsConnection, type Subscription } from "@nats-io/transport-node";
import type { Dialled } from "./dial.ts";

/** The numbers of the JetStream errors that are told apart. */
export const apiError = {
  accountFull: 10002,
  noPeers: 10005,
  unavailable: 10008,
  noResources: 10023,
  tooManyConsumers: 10026,
  tooManyStreams: 10027,
  notForAccount: 10039,
  noStorage: 10047,
  noStream: 10059,
  wrongSequence: 10071,
  notStored: 10077,
  sizeRequired: 10113,
  streamOffline: 10118,
  streamTooLarge: 10122,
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

export function isDenied(error: unknown): boolean {
  return (error instanceof errors.RequestError ? error.cause : error) instanceof errors.PermissionViolationError;
}

/** Names the limit of the server or the account that an error is about. */
function remedyFor(error: JetStreamApiError): string {
  if (isApiError(error, apiError.tooManyConsumers)) {
    return "Each online agent takes one consumer on the mail stream and one on the records stream. Raise the account's max_consumers, or close some agents";
  }
  if (isApiError(error, apiError.tooManyStreams)) return "A bridge takes four streams. Raise the account's max_streams";
  if (isApiError(error, apiError.sizeRequired)) {
    return "Let this user publish to $JS.API.INFO, so that the streams can be sized to fit the account";
  }
  if (isApiError(error, apiError.notStored) && error.message.includes("maximum bytes")) {
    return "A stream has reached its max_bytes, and nothing old was dropped. Have agents read their mail, or raise it with `nats stream edit`";
  }
  if (isApiError(error, apiError.accountFull, apiError.noResources, apiError.noStorage, apiError.streamTooLarge)) {
    return "Storage has run out. Raise the account's max_file or the server's max_file_store, or keep less history (limits.historyBytes for a new bridge, else `bridge-harness broker retention --bytes`)";
  }
  return "Check the server's disk, its JetStream limits and BRIDGE_NATS_REPLICAS";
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
  readonly domain: string | undefined;
  /** Whether a cluster or a leaf node is involved. Writes can then be lost singly, and news of a subscription lags. */
  severalServers: boolean;
  readonly closed: Promise<BridgeError>;
  readonly #onEnd = new Set<(cause: BridgeError) => void>();
  #cause: BridgeError | undefined;

  static async over(dialled: Dialled, domain: string | undefined): Promise<Connection> {
    const options = { checkAPI: false, timeout: 4000, domain };
    // @ts-expect-error JetStream's client is typed for transport 3.4. Only 3.5 lets go of a socket that stalls.
    return new Connection(dialled, domain, await jetstreamManager(dialled.nats, options));
  }

  private constructor({ nats, where }: Dialled, domain: string | undefined, manager: JetStreamManager) {
    this.nats = nats;
    this.where = where;
    this.manager = manager;
    this.jetstream = manager.jetstream();
    this.domain = domain;
    this.severalServers = Boolean(nats.info?.cluster || domain);
    this.closed = new Promise((resolve) => this.onEnd(resolve));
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
      const forget = this.onEnd(reject);
      work()
        .then(resolve, (error: unknown) => reject(this.refusal(error) ?? this.end(error)))
        .finally(forget);
    });
  }

  /** Calls `listener` when the connection ends, or now if it has. Returns the function that removes it. */
  onEnd(listener: (cause: BridgeError) => void): () => void {
    if (this.#cause) listener(this.#cause);
    else this.#onEnd.add(listener);
    return () => void this.#onEnd.delete(listener);
  }

  subscribe(subject: string, onMessage: (message: Msg) => void): Subscription {
    return this.nats.subscribe(subject, {
      callback: (error, message) => (error ? void this.end(error) : onMessage(message)),
    });
  }

  /** Runs `task` for as long as the connection lasts, or until the result is called. */
  every(milliseconds: number, task: () => void): () => void {
    const timer = setInterval(task, milliseconds).unref();
    const forget = this.onEnd(() => clearInterval(timer));
    return () => {
      clearInterval(timer);
      forget();
    };
  }

  end(reason: unknown): BridgeError {
    if (this.#cause) return this.#cause;
    const inDomain = this.domain ? ` in the domain ${this.domain} (BRIDGE_NATS_DOMAIN)` : "";
    const why = isUnanswered(reason) ? `no JetStream server answered${inDomain}` : messageOf(reason);
    const cause = new BridgeError("BROKER_UNREACHABLE", `lost NATS at ${this.where}: ${why}.`, { cause: reason });
    this.#cause = cause;
    for (const listener of this.#onEnd) listener(cause);
    this.#onEnd.clear();
    void this.nats.close();
    return cause;
  }

  /** The error for the caller, if trying again would not help. */
  refusal(error: unknown): BridgeError | undefined {
    if (error instanceof BridgeError) return hasCode(error, "BROKER_UNREACHABLE") ? undefined : error;
    const cause = error instanceof errors.RequestError ? error.cause : error;
    if (cause instanceof errors.PermissionViolationError) {
      return this.#refused(cause, "Give this user the permissions that brokers/nats/README.md lists");
    }
    if (!(cause instanceof JetStreamApiError) || isApiError(cause, ...passing)) return undefined;
    return this.#refused(cause, remedyFor(cause));
  }

  #refused(cause: Error, remedy: string): BridgeError {
    return new BridgeError("BROKER_REFUSED", `NATS at ${this.where} refused: ${cause.message}. ${remedy}.`, { cause });
  }
}
