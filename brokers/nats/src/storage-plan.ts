import { DiscardPolicy, type StreamConfig } from "@nats-io/jetstream";
import { type Connection, isDenied } from "./connection.ts";

export type StreamKind = "mail" | "log" | "records" | "claims";

const mebibyte = 1024 ** 2;

/**
 * The sizes of new streams in an account that is small, or that demands a size for each. Together they take at most
 * half of it, which leaves room for its other streams. In any other account this adds nothing.
 */
export async function planStorage(
  connection: Connection,
  replicas: number,
  historyBytes: number,
): Promise<Partial<Record<StreamKind, Partial<StreamConfig>>>> {
  const account = await connection.manager.getAccountInfo().catch((error: unknown) => {
    // Permissions written for the first release do not allow the question.
    if (!isDenied(error)) throw error;
  });
  if (!account) return {};
  const limits = new Map(Object.entries(account.tiers ?? {})).get(`R${replicas}`)?.limits ?? account.limits;
  const storage = orUnlimited(limits.max_storage) / replicas;
  const perStream = orUnlimited(limits.storage_max_stream_bytes);
  if (!limits.max_bytes_required && Math.min(storage / 2, perStream) >= historyBytes) return {};

  const size = (share: number, most: number): number => Math.floor(Math.min(share * storage, most, perStream));
  // A full stream drops its oldest messages by default, which only history may do.
  const discard = DiscardPolicy.New;
  return {
    log: { max_bytes: size(0.25, historyBytes) },
    mail: { max_bytes: size(0.2, 1024 * mebibyte), discard },
    records: { max_bytes: size(0.03, 256 * mebibyte), discard },
    claims: { max_bytes: size(0.02, 64 * mebibyte), discard },
  };
}

function orUnlimited(limit: number): number {
  return limit > 0 ? limit : Infinity;
}
