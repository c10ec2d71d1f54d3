import type * as z from "zod/mini";

/** Undefined unless the text is JSON of this shape. */
export function parse<T>(schema: z.ZodMiniType<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** One line of JSON, and then bytes that it describes. */
export function withBytes(head: object, bytes: readonly Buffer[]): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), ...bytes]);
}

export function splitHead<T>(schema: z.ZodMiniType<T>, whole: Buffer): { head: T; rest: Buffer } | undefined {
  const end = whole.indexOf("\n");
  const head = end < 0 ? undefined : parse(schema, whole.toString("utf8", 0, end));
  return head && { head, rest: whole.subarray(end + 1) };
}

/** Cuts `bytes` into runs of these lengths. */
export function cut(bytes: Buffer, lengths: readonly number[]): Buffer[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
}
