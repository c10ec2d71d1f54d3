// What this home should run: a file for each row. Only the keeper writes it, and it holds no secret.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/system";
import { readIfThere, saveFileSync } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { keeperFiles, rowNames } from "./files.ts";

export interface Row {
  readonly name: string;
  readonly title: string;
  /** A path. */
  readonly module: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  /** The version that `module` is of. */
  readonly release: string;
  /** The part of its environment that is no secret. */
  readonly variables: Readonly<Record<string, string>>;
  /** The names of the variables without which it is not started. */
  readonly keys: readonly string[];
  /** See `checkOf`. */
  readonly check: string;
  readonly inherits: boolean;
  readonly remedy?: string;
}

export const rowSchema: z.ZodMiniType<Row> = z.object({
  name: z.string().check(z.minLength(1)),
  title: z.string(),
  module: z.string(),
  args: z.array(z.string()),
  cwd: z.optional(z.string()),
  release: z.string(),
  variables: z.record(z.string(), z.string()),
  keys: z.array(z.string()),
  check: z.string(),
  inherits: z.boolean(),
  remedy: z.optional(z.string()),
});

const format: Format<Row> = { schema: rowSchema };

/** A row that cannot be read is given as its error, so that it holds up no other. */
export function readRow(env: NodeJS.ProcessEnv, name: string): Row | BridgeError | undefined {
  const file = fileOf(env, name);
  const text = readIfThere(file);
  try {
    return text === undefined ? undefined : fromStored(format, text, file);
  } catch (error) {
    if (error instanceof BridgeError) return error;
    throw error;
  }
}

export function readRows(env: NodeJS.ProcessEnv): Row[] {
  return rowNames(env).flatMap((name) => {
    const row = readRow(env, name);
    return !row || row instanceof BridgeError ? [] : row;
  });
}

export function saveRow(env: NodeJS.ProcessEnv, row: Row): void {
  saveFileSync(fileOf(env, row.name), toStored(format, row));
}

export function removeRow(env: NodeJS.ProcessEnv, name: string): void {
  rmSync(fileOf(env, name), { force: true });
}

function fileOf(env: NodeJS.ProcessEnv, name: string): string {
  return join(keeperFiles(env).table, `${encodeURIComponent(name)}.json`);
}

/** For when no keeper runs: nothing is started again. */
export function clearTable(env: NodeJS.ProcessEnv): void {
  rmSync(keeperFiles(env).table, { recursive: true, force: true });
}
