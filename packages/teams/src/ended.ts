import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bridgeHome } from "@bridge-harness/connect";
import type { Bridge } from "@bridge-harness/core";
import { countdown, hasCode } from "@bridge-harness/system";
import { digestOf } from "./records.ts";

/** Notes that nothing is going to bring this agent back, so that its successor may forget it. */
export async function noteSingleUse(env: NodeJS.ProcessEnv, name: string, id: string): Promise<void> {
  await mkdir(dirname(pathOf(env, name)), { recursive: true, mode: 0o700 });
  await writeFile(pathOf(env, name), id);
}

/** Forgets the single-use agent that was last spawned under this name, unless it is online. */
export async function forgetPredecessor(bridge: Bridge, env: NodeJS.ProcessEnv, name: string): Promise<void> {
  const path = pathOf(env, name);
  if (!existsSync(path)) return;
  await forgetEnded(bridge, (await readFile(path, "utf8")).trim(), 0);
  await rm(path, { force: true });
}

/** Tells the senders of its unread mail. An agent that is still online after `patienceMs` is left as it is. */
export async function forgetEnded(bridge: Bridge, id: string, patienceMs: number): Promise<void> {
  for (const left = countdown(patienceMs); ; await sleep(100)) {
    try {
      await bridge.forget(`id:${id}`);
      return;
    } catch (error) {
      if (hasCode(error, "UNKNOWN_RECIPIENT")) return;
      if (!hasCode(error, "AGENT_ONLINE")) throw error;
      if (left() <= 0) return;
    }
  }
}

function pathOf(env: NodeJS.ProcessEnv, name: string): string {
  return join(bridgeHome(env), "spawned-ids", digestOf(name));
}
