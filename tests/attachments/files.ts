import { createCipheriv, createHash } from "node:crypto";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import type { Sandbox } from "@bridge-harness/testing";

export const mebibyte = 1024 ** 2;

export const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** Bytes that look random, and are the same for the same seed. */
export function noise(bytes: number, seed = 0): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(bytes));
}

/** The sandbox's broker itself, to see and to spoil what is stored. */
export async function storeOf(box: Sandbox) {
  const broker = await selectBroker(box.env)({ session: "inspector", limits: defaultLimits });
  box.defer(() => broker.close());
  const list = async (table: string) => (await broker.records.list([table])).map((text) => JSON.parse(text));
  return {
    records: broker.records,
    uploads: () => list("attachment"),
    holds: () => list("attachment-hold"),
    chunks: async () => (await broker.records.list(["chunk"])).length,
  };
}
