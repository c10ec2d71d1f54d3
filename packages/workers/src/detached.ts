import { existsSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Bridge, BridgeError } from "@bridge-harness/core";
import { type Environment, findSupervisor, type SupervisorStatus } from "@bridge-harness/headless/internal";
import { drop, isCurrent, isKept, keep, keptStatus, logOf, modelKeys } from "@bridge-harness/keeper";
import { bridgeHome } from "@bridge-harness/system";
import { stopBackground } from "@bridge-harness/system/background";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { Definitions } from "./definitions.ts";
import { waitFor } from "./wait.ts";

type Roster = Pick<Bridge, "agents">;

const name = "supervisor";

export function supervisorLog(env: Environment): string {
  return logOf(env, name);
}

/** Unless one is running, has the keeper run `node ...args`, which must run a supervisor. Resolves once its workers are online. */
export async function ensureSupervisor(bridge: Roster, env: Environment, args: string[]): Promise<SupervisorStatus> {
  const running = await findSupervisor(bridge, env);
  if (running && (!isKept(env, name) || isCurrent(env, name))) return running;
  const [module = "", ...rest] = args;
  await keep(env, {
    name,
    title: "the supervisor of workers",
    module: realpathSync(module),
    args: rest,
    keys: modelKeys(env),
    inherits: true,
    remedy: "To start it afresh with this shell's variables, run `bridge-harness supervisor start`.",
  });
  return waitFor("the supervisor did not start", async () => {
    const [kept, found] = await Promise.all([keptStatus(env, name), findSupervisor(bridge, env)]);
    if (found && found.pid === kept?.pid) return found;
    if (kept?.state !== "failing") return false;
    const printed = readIfThere(supervisorLog(env))?.trim().split("\n").at(-1);
    throw new BridgeError(
      "SUPERVISOR_FAILED",
      `the supervisor did not start: ${kept.problem}. ${printed ?? ""}`.trim(),
    );
  });
}

const pinFile = (env: Environment): string => join(bridgeHome(env), name, "pinned");

/** Until it is stopped, the supervisor runs on with no workers, so that agents can ask it for one. */
export function pinSupervisor(env: Environment): Promise<void> {
  return saveFile(pinFile(env), "");
}

/** Stops a supervisor that the keeper runs only for its workers, if none is left. */
export async function retireSupervisor(bridge: Roster, env: Environment): Promise<void> {
  if (!isKept(env, name) || existsSync(pinFile(env))) return;
  if ((await new Definitions(env).names()).length === 0) await stopSupervisor(bridge, env);
}

/** False if none was running. Resolves once its workers' processes have ended. It stays stopped. */
export async function stopSupervisor(bridge: Roster, env: Environment): Promise<boolean> {
  await rm(pinFile(env), { force: true });
  const wasKept = await drop(env, name);
  const running = await findSupervisor(bridge, env);
  if (!running) return wasKept;
  const stopped = await stopBackground(bridgeHome(env), ({ pid }) => pid === running.pid);
  // One that a program runs with `runSupervisor` knows only the signal.
  if (!wasKept && stopped.length === 0) process.kill(running.pid, "SIGTERM");
  const offline = async () =>
    !(await bridge.agents()).some(({ id, status }) => id === running.id && status !== "offline");
  return waitFor("the supervisor did not stop", offline);
}
