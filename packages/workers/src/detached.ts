import { spawn } from "node:child_process";
import { mkdir, open, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Bridge, BridgeError } from "@bridge-harness/core";
import {
  type Environment,
  findSupervisor,
  type SupervisorStatus,
  supervisorFiles,
} from "@bridge-harness/headless/internal";
import { bridgeHome } from "@bridge-harness/kit";
import { stopBackground } from "@bridge-harness/system/background";
import { waitFor } from "./wait.ts";

type Roster = Pick<Bridge, "agents">;

export function supervisorLog(env: Environment): string {
  return join(dirname(supervisorFiles(env).status), "log");
}

/** Unless one is running, detaches `node ...args`, which must run a supervisor. Resolves once its workers are online. */
export async function ensureSupervisor(bridge: Roster, env: Environment, args: string[]): Promise<SupervisorStatus> {
  const running = await findSupervisor(bridge, env);
  if (running) return running;
  const file = supervisorLog(env);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const log = await open(file, "w", 0o600);
  const child = spawn(process.execPath, args, {
    cwd: dirname(file),
    env: { ...env, BRIDGE_HOME: bridgeHome(env) },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log.fd, log.fd],
  });
  child.unref();
  await log.close();
  return waitFor("the supervisor did not start", async () => {
    const ended = child.exitCode !== null || child.signalCode !== null;
    const found = await findSupervisor(bridge, env);
    if (!ended) return found?.pid === child.pid && found;
    const printed = (await readFile(file, "utf8")).trim();
    // Another command may have started one at the same moment.
    if (found || printed.includes("ALREADY_RUNNING")) return found;
    throw new BridgeError("SUPERVISOR_FAILED", `the supervisor ended at once: ${printed}`);
  });
}

/** False if none was running. Resolves once its workers' processes have ended. */
export async function stopSupervisor(bridge: Roster, env: Environment): Promise<boolean> {
  const running = await findSupervisor(bridge, env);
  if (!running) return false;
  const stopped = await stopBackground(bridgeHome(env), ({ pid }) => pid === running.pid);
  // Version 0.1's supervisor, and one that a program runs, know only the signal.
  if (stopped.length === 0) process.kill(running.pid, "SIGTERM");
  const offline = async () =>
    !(await bridge.agents()).some(({ id, status }) => id === running.id && status !== "offline");
  return waitFor("the supervisor did not stop", offline);
}
