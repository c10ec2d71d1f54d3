import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { saveFile } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import type { Place } from "./adapter.ts";
import type { Change, Json } from "./change.ts";

/** One of the settings folders that a person keeps for a host. */
export interface Account {
  readonly folder: string;
  /** Those of the host's `accountVariables` that were set. */
  readonly variables: Readonly<Record<string, string>>;
}

/** What setup recorded about a host, so that others can use it without importing its adapter. */
export interface InstalledHost {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly scope: Place["scope"];
  readonly root: string;
  /** Absent for a project, for a host that has no `accountVariables`, and in some stored records. */
  readonly account?: Account;
  /** The command that opens it in a terminal, if it has one. */
  readonly launch?: readonly string[];
  /** As on its adapter. */
  readonly launchFlags?: string;
  /** As on its adapter, or false if that has none. Absent in some stored records. */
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
  /** Where it is kept. */
  readonly file: string;
  readonly owner: string;
  readonly root: string;
  readonly account?: Account;
  readonly entries: readonly Entry[];
  readonly created: readonly Container[];
  readonly host?: InstalledHost;
}

const strings = z.array(z.string());
const common = { path: z.string(), optional: z.optional(z.boolean()) };
const change = z.union([
  z.object({ ...common, kind: z.literal("file"), value: z.string() }),
  z.object({ ...common, kind: z.literal("block"), name: z.string(), value: z.string() }),
  z.object({ ...common, kind: z.enum(["json", "toml"]), at: strings, value: z.json() }),
  z.object({ ...common, kind: z.literal("json-item"), at: strings, value: z.json() }),
]);
const schema = z.object({
  owner: z.string(),
  root: z.string(),
  account: z.optional(z.object({ folder: z.string(), variables: z.record(z.string(), z.string()) })),
  entries: z.array(z.object({ change, replaced: z.optional(z.json()) })),
  created: z.array(z.object({ path: z.string(), at: z.optional(strings) })),
  host: z.optional(
    z.object({
      name: z.string(),
      aliases: strings,
      scope: z.enum(["user", "project"]),
      root: z.string(),
      launch: z.optional(strings),
      launchFlags: z.optional(z.string()),
      spawnHooks: z.optional(z.union([z.string(), z.literal(false)])),
      node: z.string(),
      packageName: z.string(),
      packageVersion: z.string(),
      packageFolder: z.string(),
    }),
  ),
});
const format: Format<Omit<Receipt, "file">> = { schema };

/** Every host that was set up, once for each place and account. */
export async function installedHosts(env: NodeJS.ProcessEnv): Promise<InstalledHost[]> {
  return (await readReceipts(env)).flatMap(({ host, account }) => (host ? { ...host, account } : []));
}

/** What one owner added at a place: a receipt for each account. */
export async function receiptsOf(owner: string, { env, root }: Place): Promise<Receipt[]> {
  return (await readReceipts(env)).filter((receipt) => receipt.owner === owner && receipt.root === root);
}

export async function readReceipts(env: NodeJS.ProcessEnv): Promise<Receipt[]> {
  const folder = receiptFolder(env);
  const names = existsSync(folder) ? await readdir(folder) : [];
  const files = names.filter((name) => name.endsWith(".json")).sort();
  return Promise.all(files.map((name) => readReceipt(join(folder, name))));
}

/** Only a second account at a place is part of the name. */
export function newReceiptFile(
  env: NodeJS.ProcessEnv,
  owner: string,
  root: string,
  account: Account | undefined,
): string {
  const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 12);
  const stem = join(receiptFolder(env), `${encodeURIComponent(owner)}-${digest(root)}`);
  return account && existsSync(`${stem}.json`) ? `${stem}_${digest(account.folder)}.json` : `${stem}.json`;
}

/** A receipt for nothing is deleted. */
export async function saveReceipt({ file: path, ...receipt }: Receipt): Promise<void> {
  if (receipt.entries.length === 0 && !receipt.host) return rm(path, { force: true });
  await saveFile(path, toStored(format, receipt));
}

function receiptFolder(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "installs");
}

async function readReceipt(path: string): Promise<Receipt> {
  return { ...fromStored(format, await readFile(path, "utf8"), path), file: path };
}
