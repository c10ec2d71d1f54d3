// A thread's MCP server is started by Codex's daemon, and never sees the variables of the thread's own terminal.
// So a spawn leaves them in a ticket, and each new thread in that folder takes the first ticket in line.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { SpawnHooks } from "@bridge-harness/install";
import { bridgeHome } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import { host } from "./names.ts";

const ticket = z.object({ version: z.literal(1), variables: z.record(z.string(), z.string()) });

/** Time for a person to paste a command, or to answer Codex's question about the folder. */
const validMs = 10 * 60 * 1000;
/** A Codex that takes longer to start is probably asking the person something. */
const startUpMs = 15_000;

export const beforeSpawn: SpawnHooks["beforeSpawn"] = async ({ env, cwd, id, variables, inPane, signal }) => {
  const folder = lineFolder(env, cwd);
  // Names sort in line order. A pane starts at once, and so goes ahead of a command that has yet to be pasted.
  const path = join(folder, `${inPane ? 0 : 1}-${Date.now()}-${id}.json`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.draft`, JSON.stringify({ version: 1, variables }));
  renameSync(`${path}.draft`, path);
  // Two panes that start together could take each other's names, and `stop` would then close the wrong one.
  const deadline = performance.now() + startUpMs;
  while (inPane && ticketsInLine(folder).indexOf(path) > 0 && performance.now() < deadline && !signal?.aborted) {
    await sleep(100);
  }
};

export const afterSpawn: SpawnHooks["afterSpawn"] = ({ env, cwd, id }) => {
  if (!existsSync(cwd)) return;
  for (const path of ticketsInLine(lineFolder(env, cwd))) {
    if (path.endsWith(`-${id}.json`)) rmSync(path, { force: true });
  }
};

/** The variables that say who a thread is, if it was spawned. It keeps its ticket, for when it is resumed. */
export function takeTicket(env: NodeJS.ProcessEnv, cwd: string, thread: string): Record<string, string> {
  const taken = join(ticketFolder(env), `${digest(thread)}.json`);
  if (!existsSync(taken)) {
    const candidates = [keptByFirstFormat(env, thread), ...ticketsInLine(lineFolder(env, cwd))].filter(existsSync);
    if (candidates.length > 0) mkdirSync(ticketFolder(env), { recursive: true, mode: 0o700 });
    if (!candidates.some((path) => move(path, taken))) return {};
  }
  return ticket.parse(JSON.parse(readFileSync(taken, "utf8"))).variables;
}

/** Where a thread's ticket lies in a home of the first format, until the thread is resumed. */
function keptByFirstFormat(env: NodeJS.ProcessEnv, thread: string): string {
  const name = createHash("sha256").update(["conversation", host, thread].join("\0")).digest("hex");
  return join(bridgeHome(env), "spawned", "tickets", name);
}

/** False if another thread took it first. */
function move(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}

/** It removes those that have expired. */
function ticketsInLine(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < validMs) return path;
    rmSync(path, { force: true });
    return [];
  });
}

function lineFolder(env: NodeJS.ProcessEnv, cwd: string): string {
  return join(ticketFolder(env), digest(realpathSync(cwd)));
}

function ticketFolder(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "codex-tickets");
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
