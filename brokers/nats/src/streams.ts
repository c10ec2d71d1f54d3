import { createHash } from "node:crypto";
import { BridgeError, defaultLimits, type Key, type Limits } from "@bridge-harness/core";
import type { StreamConfig, StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { apiError, type Connection, isApiError, isUnanswered } from "./connection.ts";

/** A claim that is not written again for this long is removed by the server, so no client's clock matters. */
export const leaseMs = 15_000;

const format = "bridge-harness, format 1";
const repeatWindowMs = 120_000;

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

export type Streams = Readonly<Record<"mail" | "log" | "records" | "claims", Stream>>;

/** Plain names stay readable. Any other could hold a subject's syntax or outgrow a protocol line, and is hashed. */
function token(part: string): string {
  if (/^[a-z0-9-]{1,64}$/.test(part)) return part;
  return `_${createHash("sha256").update(part, "utf16le").digest("base64url").slice(0, 27)}`;
}

/** Creates the streams that are missing, and says how many copies the least replicated one has. */
export async function openStreams(
  connection: Connection,
  prefix: string,
  replicas: number | undefined,
  { historyDays, historyBytes }: Limits,
): Promise<{ streams: Streams; copies: number }> {
  const streams = {
    mail: new Stream(prefix, "mail"),
    log: new Stream(prefix, "log"),
    records: new Stream(prefix, "records"),
    claims: new Stream(prefix, "claims"),
  };
  const historyMs = Math.ceil(historyDays * 86_400_000);
  const age = { max_age: nanos(historyMs), duplicate_window: nanos(Math.min(historyMs, repeatWindowMs)) };
  const size = { max_bytes: historyBytes };
  // The streams are shared: a client changes only what it was told to, and never puts a default back.
  const copies = replicas === undefined ? {} : { num_replicas: replicas };
  const retention = {
    ...(historyDays !== defaultLimits.historyDays && age),
    ...(historyBytes !== defaultLimits.historyBytes && size),
  };
  const lease = { max_age: nanos(leaseMs), duplicate_window: nanos(leaseMs - 1000) };
  const infos = await Promise.all([
    ensure(connection, streams.mail, {}, copies),
    ensure(connection, streams.log, { ...age, ...size }, { ...retention, ...copies }),
    ensure(connection, streams.records, { max_msgs_per_subject: 1 }, copies),
    ensure(connection, streams.claims, { max_msgs_per_subject: 1, ...lease }, copies),
  ]);
  return { streams, copies: Math.min(...infos.map(({ config }) => config.num_replicas)) };
}

async function ensure(
  connection: Connection,
  stream: Stream,
  initial: Partial<StreamConfig>,
  wanted: Partial<StreamConfig>,
): Promise<StreamInfo> {
  const { name } = stream;
  const { streams } = connection.manager;
  const info = await streams.info(name).catch(async (error: unknown) => {
    if (!isApiError(error, apiError.noStream)) throw jetStreamOff(connection, error) ?? error;
    const base = { description: format, subjects: [stream.below([])], duplicate_window: nanos(repeatWindowMs) };
    return streams.add({ ...base, ...initial, ...wanted, name }).catch((error: unknown) => {
      if (isApiError(error, apiError.streamExists)) return streams.info(name);
      throw error;
    });
  });
  if (info.config.description !== format) {
    const cause = `the stream ${name} at ${connection.where} belongs to a newer bridge-harness or to another program`;
    throw new BridgeError("UNSUPPORTED_VERSION", `${cause}. Upgrade, or choose another BRIDGE_PREFIX.`);
  }
  const current = new Map(Object.entries(info.config));
  const differs = Object.entries(wanted).some(([field, value]) => current.get(field) !== value);
  return differs ? streams.update(name, wanted) : info;
}

function jetStreamOff({ nats, where }: Connection, error: unknown): BridgeError | undefined {
  if (!isApiError(error, apiError.notForAccount) && !(isUnanswered(error) && !nats.info?.jetstream)) return undefined;
  const remedy = "Start nats-server with --jetstream, and enable it for this account";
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
