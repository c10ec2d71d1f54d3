import { homedir } from "node:os";
import { join } from "node:path";

export const host = "codex";
export const server = "bridge";
export const namespace: string = `mcp__${server}`;
/** The unlisted tool by which a server finds out which thread it serves. */
export const probeTool = "probe";
/** The folder of spawns' tickets, in the bridge's home. */
export const ticketsName = "codex-tickets";
export const longestWaitSeconds = 280;
/** In the server: the Codex that started it. The guard that stands between the two passes its pid on. */
export const hostPid: number = Number(process.argv[2]) || process.ppid;

export function codexHome(env: NodeJS.ProcessEnv, home: string = homedir()): string {
  return env.CODEX_HOME || join(home, ".codex");
}

/** Starts the client's id of each line that we send to start a turn. */
export const ownPrompt = "bridge-harness:";
