import { createHash } from "node:crypto";
import { BridgeError, type HistoryLimits, type Key } from "@bridge-harness/core";
import { JetStreamApiError, type StreamConfig, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { apiError, type Connection, isApiError, isUnanswered } from "./connection.ts";
import { repeatWindowMs, retentionConfig } from "./retention.ts";
import { planStorage, type StreamKind } from "./storage-plan.ts";

/** A claim that is not written again for this long is removed by the server, so no client's clock matters. */
export const leaseMs = 15_000;

const format = "bridge-harness, format 2";
/** Its streams hold the same. Renaming the format shuts out the clients that would misread newer records. */
const earlierFormat = "bridge-harness, format 1";

export class Stream {
  readonly name: string;
  readonly #root: string;

  constructor(prefix: string, kind: string) {
    this.name = `${prefix}-${kind}`;
    this.#root = `${prefix}.${kind}`;
  }

  subject(key: Key): string {
    return [this.#root, ...key.map(token)].join(".");
  }

  /** A subject for the broker's own use, which no key has. */
  reserved(name: string): string {
    return `${this.#root}.${name.toUpperCase()}`;
  }

  /** Matches the subjects of all longer keys. */
  below(key: Key): string {
    return `${this.subject(key)}.>`;
  }
}

export type Streams = Readonly<Record<StreamKind, Stream>>;

/** Plain names stay readable. Any other could hold a subject's syntax or outgrow a protocol line, and is hashed. */
function token(part: string): string {
  if (/^[a-z0-9-]{1,64}$/.test(part)) return part;
  return `_${createHash("sha256").update(part, "utf16le").digest("base64url").slice(0, 27)}`;
}

/**
 * Creates the streams that are missing, and says how many copies the least replicated one has. The streams are
 * everyone's, so one that exists is changed only to upgrade it or to add copies.
 */
export async function openStreams(
  connection: Connection,
  prefix: string,
  replicas: number | undefined,
  history: HistoryLimits,
): Promise<{ streams: Streams; copies: number }> {
  const streams = {
    mail: new Stream(prefix, "mail"),
    log: new Stream(prefix, "log"),
    records: new Stream(prefix, "records"),
    claims: new Stream(prefix, "claims"),
  };
  const wanted = replicas ?? 1;
  let plan: ReturnType<typeof planStorage> | undefined;

  async function open(kind: StreamKind, config: Partial<StreamConfig>): Promise<StreamInfo> {
    const stream = streams[kind];
    let info = await find(connection, stream);
    if (!info) {
      plan ??= planStorage(connection, wanted, history.historyBytes);
      info = await create(connection, stream, { ...config, ...(await plan)[kind], num_replicas: wanted });
    }
    if (info.config.description === earlierFormat) {
      info = await connection.manager.streams.update(stream.name, { description: format });
    }
    if (info.config.description !== format) {
      const cause = `the stream ${stream.name} at ${connection.where} belongs to a newer bridge-harness or to another program`;
      throw new BridgeError("UNSUPPORTED_VERSION", `${cause}. Upgrade, or choose another BRIDGE_PREFIX.`);
    }
    if (info.config.num_replicas >= wanted) return info;
    return connection.manager.streams.update(stream.name, { num_replicas: wanted });
  }

  const infos = await Promise.all([
    open("mail", {}),
    open("log", retentionConfig(history)),
    open("records", { max_msgs_per_subject: 1 }),
    open("claims", { max_msgs_per_subject: 1, max_age: nanos(leaseMs), duplicate_window: nanos(leaseMs - 1000) }),
  ]);
  // A leaf node that is in no cluster itself can lead to one.
  connection.severalServers ||= infos.some(({ cluster }) => cluster?.name);
  return { streams, copies: Math.min(...infos.map(({ config }) => config.num_replicas)) };
}

function find(connection: Connection, { name }: Stream): Promise<StreamInfo | undefined> {
  return connection.manager.streams.info(name).catch((error: unknown) => {
    if (isApiError(error, apiError.noStream)) return undefined;
    throw jetStreamOff(connection, error) ?? error;
  });
}

/** Of several clients that race, one creates the stream and the rest get that one's. */
function create({ manager }: Connection, stream: Stream, config: Partial<StreamConfig>): Promise<StreamInfo> {
  const { name } = stream;
  const base = { description: format, subjects: [stream.below([])], duplicate_window: nanos(repeatWindowMs) };
  // In a small account, the loser of the race may be told that there is no room, and not that the stream exists.
  return manager.streams.add({ ...base, ...config, name }).catch((error: unknown) => {
    if (!(error instanceof JetStreamApiError)) throw error;
    return manager.streams.info(name).catch(() => Promise.reject(error));
  });
}

function jetStreamOff({ nats, where, domain }: Connection, error: unknown): BridgeError | undefined {
  const isOff = isUnanswered(error) && !nats.info?.jetstream && !domain;
  if (!isOff && !isApiError(error, apiError.notForAccount)) return undefined;
  const remedy =
    "Start nats-server with --jetstream and enable it for this account; on a leaf node, set BRIDGE_NATS_DOMAIN";
  return new BridgeError("BROKER_REFUSED", `JetStream is not enabled at ${where}. ${remedy}.`);
}

/** How many messages each subject that matches `filter` has. */
export async function subjectCounts(
  connection: Connection,
  stream: Stream,
  filter: string,
): Promise<Record<string, number>> {
  return (await connection.manager.streams.info(stream.name, { subjects_filter: filter })).state.subjects ?? {};
}

/** A message that someone else has deleted is no error. */
export async function deleteMessage({ manager }: Connection, stream: Stream, sequence: number): Promise<void> {
  try {
    await manager.streams.deleteMessage(stream.name, sequence, false);
  } catch (error) {
    if (await manager.streams.getMessage(stream.name, { seq: sequence })) throw error;
  }
}
