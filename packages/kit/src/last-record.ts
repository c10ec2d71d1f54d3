import { statSync } from "node:fs";
import * as z from "zod/mini";
import { linesFromEnd } from "./transcript/json-lines.ts";

const tailBytes = 256 * 1024;

/** The last line that fits `schema` near the end of a host's file of JSON lines, which need not exist. */
export async function lastRecord<T>(file: string, schema: z.core.$ZodType<T>): Promise<T | undefined> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  for await (const { value, end } of linesFromEnd(file)) {
    if (end < size - tailBytes) break;
    const { data } = z.safeParse(schema, value);
    if (data) return data;
  }
  return undefined;
}
