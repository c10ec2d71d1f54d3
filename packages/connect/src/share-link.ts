import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bridge } from "@bridge-harness/core";
import { bridgeHome, hasCode } from "@bridge-harness/system";

const checkEveryMs = 3000;
/** The link writes its state every two seconds. A process id alone could be another program's after a reboot. */
const silentForMs = 10_000;

/** Where the link to colleagues keeps things. `script` names its program, and exists while it is needed. */
export function linkFiles(
  env: NodeJS.ProcessEnv,
): Record<"folder" | "database" | "script" | "state" | "lock" | "log", string> {
  const folder = join(bridgeHome(env), "share");
  const named = (extension: string): string => join(folder, `link.${extension}`);
  return {
    folder,
    database: named("db"),
    script: named("path"),
    state: named("json"),
    lock: named("lock"),
    log: named("log"),
  };
}

/** Also true while one is being started. */
export function isLinkRunning(env: NodeJS.ProcessEnv): boolean {
  const { state } = linkFiles(env);
  try {
    const pid = /"pid":(\d+)/.exec(readFileSync(state, "utf8"))?.[1];
    return Math.abs(Date.now() - statSync(state).mtimeMs) < silentForMs && (!pid || process.kill(Number(pid), 0));
  } catch (error) {
    if (["ENOENT", "ESRCH", "EPERM"].some((code) => hasCode(error, code))) return false;
    throw error;
  }
}

/** Starts the link if this home has a share. Of several that start at once, one stays. */
export async function ensureLink(env: NodeJS.ProcessEnv): Promise<void> {
  const { script, state, log } = linkFiles(env);
  if (!existsSync(script) || isLinkRunning(env)) return;
  writeFileSync(state, "starting", { mode: 0o600 });
  await (await import("./notify/launch.ts")).launchInBackground(env, readFileSync(script, "utf8"), log);
}

/** Sees to the link for as long as this agent runs. It never rejects: local mail does not depend on it. */
export async function keepLinked(agent: Bridge, env: NodeJS.ProcessEnv): Promise<void> {
  await Promise.allSettled([ensureLink(env)]);
  setTimeout(() => agent.isClosed || void keepLinked(agent, env), checkEveryMs).unref();
}
