import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { link, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/core";
import { hasCode, quote } from "@bridge-harness/system";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import { isRunning } from "@bridge-harness/system/processes";
import type { Pane } from "@bridge-harness/terminal";
import * as z from "zod/mini";

/** An agent in a pane that we opened. Nothing else is ever stopped. */
export interface Spawned {
  readonly name: string;
  readonly id: string;
  readonly host: string;
  readonly cwd: string;
  readonly team?: string;
  /** The id of whoever asked for it. */
  readonly spawnedBy: string;
  /** 1 if that one was not itself spawned. */
  readonly depth: number;
  readonly startedAt: number;
  /** The process that is opening its pane, which a worktree's set-up can make take minutes. */
  readonly opener?: number;
  /** Absent while the pane is being opened. */
  readonly pane?: Pane;
}

export const paneSchema: z.ZodMiniType<Pane> = z.object({
  multiplexer: z.enum(["cmux", "tmux", "zellij"]),
  id: z.optional(z.string()),
  address: z.record(z.string(), z.string()),
  pid: z.int().check(z.gt(1)),
  started: z.string(),
});

const record = z.object({
  name: z.string(),
  id: z.string(),
  host: z.string(),
  cwd: z.string(),
  team: z.optional(z.string()),
  spawnedBy: z.string(),
  depth: z.int(),
  startedAt: z.number(),
  opener: z.optional(z.int()),
  pane: z.optional(paneSchema),
});
const format: Format<Spawned> = { schema: record };

/** A record with no pane counts while its opener lives, and at most this long: a pid is used again. */
const openingMs = 60 * 60_000;

/** The spawned agents whose panes are still open. It forgets the others. */
export async function spawnedAgents(env: NodeJS.ProcessEnv): Promise<Spawned[]> {
  const folder = folderOf(env);
  const files = existsSync(folder) ? (await readdir(folder)).filter((file) => file.endsWith(".json")) : [];
  const found = await Promise.all(files.map((file) => readIfRunning(join(folder, file))));
  return found.filter((spawned) => spawned !== undefined).sort((a, b) => a.startedAt - b.startedAt);
}

/** False if the name has a record already, so that two spawns of one name cannot both go ahead. */
export async function addRecord(env: NodeJS.ProcessEnv, spawned: Spawned): Promise<boolean> {
  const draft = await writeDraft(env, spawned);
  try {
    await link(draft, pathOf(env, spawned.name));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  } finally {
    await rm(draft);
  }
}

export async function updateRecord(env: NodeJS.ProcessEnv, spawned: Spawned): Promise<void> {
  await saveFile(pathOf(env, spawned.name), toStored(format, spawned));
}

export function removeRecord(env: NodeJS.ProcessEnv, name: string): Promise<void> {
  return rm(pathOf(env, name), { force: true });
}

async function writeDraft(env: NodeJS.ProcessEnv, spawned: Spawned): Promise<string> {
  const draft = `${pathOf(env, spawned.id)}.draft`;
  await saveFile(draft, toStored(format, spawned));
  return draft;
}

async function readIfRunning(path: string): Promise<Spawned | undefined> {
  const text = readIfThere(path);
  if (text === undefined) return undefined;
  const spawned = fromStored(format, text, path);
  const { isPaneOpen } = await import("@bridge-harness/terminal");
  if (spawned.pane ? await isPaneOpen(spawned.pane) : isOpening(spawned)) return spawned;
  // It may have been started again meanwhile.
  if (readIfThere(path) === text) rmSync(path, { force: true });
  return undefined;
}

function isOpening({ opener, startedAt }: Spawned): boolean {
  return opener !== undefined && isRunning(opener) && Date.now() - startedAt < openingMs;
}

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "spawned");
}

function pathOf(env: NodeJS.ProcessEnv, name: string): string {
  return join(folderOf(env), `${digestOf(name)}.json`);
}

/** An agent's name as a file can have it. */
export function digestOf(name: string): string {
  return createHash("sha256").update(name).digest("hex").slice(0, 32);
}

export function nameTaken(name: string): BridgeError {
  return new BridgeError("NAME_TAKEN", `an agent called ${quote(name)} is already running. Choose another name.`);
}
