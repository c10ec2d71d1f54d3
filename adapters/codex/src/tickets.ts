// A thread's MCP server is started by Codex's daemon, and never sees the variables of the thread's own terminal. So a
// spawn leaves them in a ticket, and marks its thread with an empty folder of the ticket's name among its roots.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { SpawnHooks } from "@bridge-harness/install";
import { bridgeHome, hasCode, poll } from "@bridge-harness/system";
import { readIfThere, saveFileSync } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { host, ticketsName } from "./names.ts";

const ticket = z.object({ version: z.literal(1), variables: z.record(z.string(), z.string()) });
const Waiting = z.object({ cwd: z.string(), inPane: z.boolean(), leftAt: z.number() });
type Waiting = z.infer<typeof Waiting> & { readonly path: string };

const markPattern = new RegExp(`${ticketsName}[\\\\/]marks[\\\\/]([\\w.-]+)`, "g");
/** Time for a person to paste a command, or to answer Codex's question about the folder. */
const validMs = 10 * 60 * 1000;
/** A Codex that takes longer to start is probably asking the person something. */
const startUpMs = 15_000;

export const beforeSpawn: SpawnHooks["beforeSpawn"] = async ({ env, cwd, id, variables, inPane, signal }) => {
  const path = `${markOf(env, id)}.json`;
  mkdirSync(markOf(env, id), { recursive: true, mode: 0o700 });
  saveFileSync(path, JSON.stringify({ version: 1, variables, cwd: realpathSync(cwd), inPane, leftAt: Date.now() }));
  // Two unmarked threads that start together could take each other's names, and `stop` would then close the wrong one.
  const isFirst = (): boolean => (waitingIn(env, cwd).find((each) => each.inPane)?.path ?? path) === path;
  if (inPane) await poll(isFirst, { withinMs: startUpMs, everyMs: 100, signal });
};

export const afterSpawn: SpawnHooks["afterSpawn"] = ({ env, id }) => {
  for (const ending of ["json", "unmarked"]) rmSync(`${markOf(env, id)}.${ending}`, { force: true });
};

/**
 * The variables that say who a thread is, if it was spawned. It keeps its ticket, for when it is resumed. `launch` is
 * text in which its mark would be: its roots, or its command line. Without that, it takes no new ticket.
 */
export function takeTicket(
  env: NodeJS.ProcessEnv,
  cwd: string,
  thread: string,
  launch?: string,
): Record<string, string> {
  const taken = join(ticketFolder(env), `${digest(thread)}.json`);
  if (!existsSync(taken)) {
    const offered = launch === undefined ? [] : ticketsFor(env, cwd, launch);
    const candidates = [keptByFirstFormat(env, thread), ...offered].filter(existsSync);
    if (candidates.length > 0) mkdirSync(ticketFolder(env), { recursive: true, mode: 0o700 });
    if (!candidates.some((path) => move(path, taken))) return {};
  }
  return ticket.parse(JSON.parse(readFileSync(taken, "utf8"))).variables;
}

/** A Codex that is read-only refuses a mark, and its ticket then goes to the next unmarked thread in its folder. */
function ticketsFor(env: NodeJS.ProcessEnv, cwd: string, launch: string): string[] {
  const marked = [...launch.matchAll(markPattern)].map(([, id = ""]) => `${markOf(env, id)}.json`);
  if (marked.length > 0) return marked;
  return waitingIn(env, cwd).flatMap(({ path }) => (path.endsWith(".unmarked") ? path : []));
}

/** The tickets for a folder that no thread has taken, oldest first. */
function waitingIn(env: NodeJS.ProcessEnv, cwd: string): Waiting[] {
  const folder = markOf(env, "");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /\.(json|unmarked)$/.test(name)) : [];
  const tickets = names.sort().flatMap((name) => {
    const path = join(folder, name);
    const left = Waiting.safeParse(JSON.parse(readIfThere(path) ?? "null")).data;
    return left?.cwd === realpathSync(cwd) && Date.now() - left.leftAt < validMs ? { ...left, path } : [];
  });
  return tickets.sort((a, b) => a.leftAt - b.leftAt);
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

function markOf(env: NodeJS.ProcessEnv, id: string): string {
  return join(ticketFolder(env), "marks", id);
}

function ticketFolder(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), ticketsName);
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
