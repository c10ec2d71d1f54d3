import { createCipheriv, createHash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { defaultLimits } from "@bridge-harness/core";
import { selectBroker } from "@bridge-harness/kit";
import type { Sandbox } from "@bridge-harness/testing";

export const mebibyte = 1024 ** 2;

export const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** Bytes that look random, and are the same for the same seed. */
export function noise(bytes: number, seed = 0): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(bytes));
}

/** A valid PNG of grey noise. */
export function png(width = 64, height = 64): Buffer {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const part = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  const rows = noise((width + 1) * height);
  for (let at = 0; at < rows.length; at += width + 1) rows[at] = 0;
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...part("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    ...part("IDAT", deflateSync(rows)),
    ...part("IEND", Buffer.alloc(0)),
  ]);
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
