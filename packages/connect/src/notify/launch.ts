import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bridgeHome } from "@bridge-harness/system";
import { launchDetached } from "@bridge-harness/system/processes";
import { chooseBroker } from "../select-broker.ts";
import { notifierEnvironment } from "./environment.ts";

const longestLog = 1024 * 1024;

export function launchNotifier(env: NodeJS.ProcessEnv): Promise<void> {
  const script = fileURLToPath(new URL("notifier.js", import.meta.url));
  return launchInBackground(env, script, join(bridgeHome(env), "notify.log"));
}

/** Starts one of our programs that outlives its starter: the notifier, or the link to colleagues. */
export async function launchInBackground(env: NodeJS.ProcessEnv, script: string, logFile: string): Promise<void> {
  await mkdir(bridgeHome(env), { recursive: true, mode: 0o700 });
  const log = await open(logFile, "a", 0o600);
  try {
    if ((await log.stat()).size > longestLog) await log.truncate();
    const node = chooseBroker(env).env.BRIDGE_NODE ?? (process.versions.bun ? "node" : process.execPath);
    await launchDetached(node, [script], { env: notifierEnvironment(env), log: log.fd });
  } finally {
    await log.close();
  }
}
