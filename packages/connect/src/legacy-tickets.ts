// How version 0.1 tells a spawned host who it is. Adapters and spawners of that version still use these files.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "@bridge-harness/core";
import * as z from "zod/mini";
import { bridgeHome } from "./home.ts";

const ticket = z.object({ version: z.literal(1), variables: z.record(z.string(), z.string()) });

/** Time for a person to paste a command, or to answer the host's question about the folder. */
const validMs = 10 * 60 * 1000;

/**
 * For a host that does not pass its terminal's environment on to its adapter. Gives the `BRIDGE_*` variables that name
 * this conversation, if it was spawned: a spawn leaves them for the next conversation of that host in that folder.
 * @deprecated Two spawns in one folder overwrite each other. Use `Adapter.spawnHooks`.
 */
export function spawnVariables(
  env: NodeJS.ProcessEnv,
  host: string,
  cwd: string,
  conversation: string,
): Record<string, string> {
  const [waiting, taken] = [waitingPath(env, host, cwd), pathOf(env, "conversation", host, conversation)];
  const leftAt = statSync(waiting, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  try {
    if (!existsSync(taken) && Date.now() - leftAt < validMs) renameSync(waiting, taken);
    return ticket.parse(JSON.parse(readFileSync(taken, "utf8"))).variables;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return {};
    throw error;
  }
}

export function leaveTicket(
  env: NodeJS.ProcessEnv,
  host: string,
  cwd: string,
  variables: Record<string, string>,
): void {
  const path = waitingPath(env, host, cwd);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, JSON.stringify({ version: 1, variables }));
  renameSync(`${path}.${process.pid}`, path);
}

export function removeTicket(env: NodeJS.ProcessEnv, host: string, cwd: string): void {
  if (existsSync(cwd)) rmSync(waitingPath(env, host, cwd), { force: true });
}

function waitingPath(env: NodeJS.ProcessEnv, host: string, cwd: string): string {
  return pathOf(env, "folder", host, realpathSync(cwd));
}

function pathOf(env: NodeJS.ProcessEnv, ...parts: string[]): string {
  return join(bridgeHome(env), "spawned", "tickets", createHash("sha256").update(parts.join("\0")).digest("hex"));
}
