import { crc32, deflateSync } from "node:zlib";

/** A valid PNG of grey stripes. */
export function png(width = 64, height = 64): Buffer {
  const number = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const part = (type: string, data: Buffer): Buffer[] => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  // Each row starts with its filter, and 0 is none.
  const row = Buffer.from(Array.from({ length: width + 1 }, (_, index) => (index * 16) % 256));
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...part("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    ...part("IDAT", deflateSync(Buffer.alloc(row.length * height, row))),
    ...part("IEND", Buffer.alloc(0)),
  ]);
}
