import { readdir, readFile, stat } from "node:fs/promises";
import { BridgeError } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { describeIssue, parseTypedJson } from "@bridge-harness/system/json";
import type * as z from "zod/mini";
import { isWithin, realPath } from "../permissions/needs.ts";

const mostBytes = 10_000_000;
const knownKeys = [
  "permissions",
  "allow",
  "ask",
  "deny",
  "defaultMode",
  "hooks",
  "mcpServers",
  "maxOutputTokens",
  "privateHosts",
];

export function ifMissing(error: unknown): undefined {
  if (["ENOENT", "ENOTDIR", "ELOOP"].some((code) => hasCode(error, code))) return undefined;
  throw error;
}

/**
 * Undefined if there is no such file, or if it is a link that leads out of `within`: a project must not be able to
 * put one of the person's own files before the model.
 */
export async function readText(file: string, within?: string): Promise<string | undefined> {
  const found = await stat(file).catch(ifMissing);
  if (!found?.isFile() || (within && !isWithin(realPath(within), realPath(file)))) return undefined;
  if (found.size > mostBytes) throw new BridgeError("INVALID_INPUT", `${file} is over ${mostBytes} bytes. Shorten it.`);
  return (await readFile(file, "utf8")).replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** A missing or empty file is an empty object. */
export async function readJson<T>(file: string, schema: z.ZodMiniType<T>): Promise<T> {
  const parsed = schema.safeParse(parseTypedJson((await readText(file)) ?? "", file, knownKeys, "INVALID_INPUT"));
  if (parsed.success) return parsed.data;
  throw new BridgeError("INVALID_INPUT", `in ${file}, ${describeIssue(parsed.error)}.`);
}

export async function namesIn(folder: string): Promise<string[]> {
  return ((await readdir(folder).catch(ifMissing)) ?? []).sort();
}

/** The keys of `value` that `schema` does not read. */
export function unreadKeys(value: unknown, { shape }: { readonly shape: object }): string[] {
  return Object.keys(value ?? {}).filter((key) => !Object.hasOwn(shape, key) && key !== "$schema");
}

export function skippedIn(file: string, keys: readonly string[]): string[] {
  return keys.length > 0 ? [`In ${file}, this agent skips ${[...new Set(keys)].join(", ")}.`] : [];
}
