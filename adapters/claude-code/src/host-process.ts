import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ancestry } from "@bridge-harness/shell";
import { configFolder } from "./names.ts";

/** Where the Claude Code with this pid keeps its status. */
export function recordFile(env: NodeJS.ProcessEnv, pid: number): string {
  return join(configFolder(env), "sessions", `${pid}.json`);
}

/** The Claude Code that started this server. It is the parent, unless a shell prefix has put a wrapper in between. */
export function findHostPid(env: NodeJS.ProcessEnv): number {
  if (!env.CLAUDE_CODE_SHELL_PREFIX) return process.ppid;
  const listener = Number.parseInt(basename(env.CLAUDE_CODE_MESSAGING_SOCKET ?? ""), 10);
  return (
    ancestry().ancestors.find(({ pid }) => pid === listener || existsSync(recordFile(env, pid)))?.pid ?? process.ppid
  );
}
