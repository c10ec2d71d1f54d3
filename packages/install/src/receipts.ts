import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome, checkNesting } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/core";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import type { Place } from "./adapter.ts";
import type { Change, Json } from "./change.ts";

/** What setup recorded about a host, so that others can use it without importing its adapter. */
export interface InstalledHost {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly scope: Place["scope"];
  readonly root: string;
  /** The command that opens it in a terminal, if it has one. */
  readonly launch?: readonly string[];
  /** As on its adapter, or false if that has none. Absent in a record of version 0.1. */
  readonly spawnHooks?: string | false;
  readonly node: string;
  readonly packageName: string;
  readonly packageVersion: string;
  readonly packageFolder: string;
}

export interface Entry {
  readonly change: Change;
  /** What `force` overwrote. It is put back on removal. */
  readonly replaced?: Json;
}

/** A file or folder, or with `at` an object or array in a JSON file, that was made to hold a change. */
export interface Container {
  readonly path: string;
  readonly at?: readonly string[];
}

/** All that one owner added at one place. Removal works from this alone. */
export interface Receipt {
  readonly owner: string;
  readonly root: string;
  readonly entries: readonly Entry[];
  readonly created: readonly Container[];
  readonly host?: InstalledHost;
}

const version = 1;
const strings = z.array(z.string());
const common = { path: z.string(), optional: z.optional(z.boolean()) };
const change = z.union([
  z.object({ ...common, kind: z.literal("file"), value: z.string() }),
  z.object({ ...common, kind: z.literal("block"), name: z.string(), value: z.string() }),
  z.object({ ...common, kind: z.enum(["json", "toml"]), at: strings, value: z.json() }),
  z.object({ ...common, kind: z.literal("json-item"), at: strings, value: z.json() }),
]);
const schema = z.object({
  version: z.literal(version),
  owner: z.string(),
  root: z.string(),
  entries: z.array(z.object({ change, replaced: z.optional(z.json()) })),
  created: z.array(z.object({ path: z.string(), at: z.optional(strings) })),
  host: z.optional(
    z.object({
      name: z.string(),
      aliases: strings,
      scope: z.enum(["user", "project"]),
      root: z.string(),
      launch: z.optional(strings),
      spawnHooks: z.optional(z.union([z.string(), z.literal(false)])),
      node: z.string(),
      packageName: z.string(),
      packageVersion: z.string(),
      packageFolder: z.string(),
    }),
  ),
});

/**
 * Every host that was set up, once for each place.
 * @internal
 */
export async function installedHosts(env: NodeJS.ProcessEnv): Promise<InstalledHost[]> {
  return (await readReceipts(env)).flatMap((receipt) => receipt.host ?? []);
}

export async function readReceipts(env: NodeJS.ProcessEnv): Promise<Receipt[]> {
  const folder = receiptFolder(env);
  const names = existsSync(folder) ? await readdir(folder) : [];
  const files = names.filter((name) => name.endsWith(".json")).sort();
  return Promise.all(files.map((name) => readReceipt(join(folder, name))));
}

/** A receipt for nothing is deleted. */
export async function saveReceipt(env: NodeJS.ProcessEnv, receipt: Receipt): Promise<void> {
  const place = createHash("sha256").update(receipt.root).digest("hex").slice(0, 12);
  const path = join(receiptFolder(env), `${encodeURIComponent(receipt.owner)}-${place}.json`);
  if (receipt.entries.length === 0 && !receipt.host) return rm(path, { force: true });
  await mkdir(receiptFolder(env), { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, `${JSON.stringify({ version, ...receipt }, null, 2)}\n`, { mode: 0o600 });
}

function receiptFolder(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "installs");
}

async function readReceipt(path: string): Promise<Receipt> {
  const text = await readFile(path, "utf8");
  let stored: unknown;
  try {
    stored = JSON.parse(text);
    return schema.parse(stored);
  } catch (cause) {
    if (z.object({ version: z.number().check(z.gt(version)) }).safeParse(stored).success) {
      throw new BridgeError("UNSUPPORTED_VERSION", `${path} was written by a newer bridge-harness. Upgrade this one.`);
    }
    // Checked only now, since a sound receipt wraps a value that may itself be at the limit.
    checkNesting(text, path);
    throw new BridgeError("UNUSABLE_FILE", `${path} is damaged. Delete it and run setup again.`, { cause });
  }
}
