import { createReadStream, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import * as z from "zod/mini";

const tailBytes = 256 * 1024;

/** The last line that fits `schema` near the end of a host's file of JSON lines, which need not exist. */
export async function lastRecord<T>(file: string, schema: z.core.$ZodType<T>): Promise<T | undefined> {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (!size) return undefined;
  const lines = (await text(createReadStream(file, { start: Math.max(0, size - tailBytes) }))).split("\n");
  return lines.flatMap((line) => z.safeParse(schema, parsed(line)).data ?? []).at(-1);
}

/** The first line may be cut, and the last half written. */
function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
