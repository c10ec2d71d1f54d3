import { resolve } from "node:path";
import {
  anyAgent,
  checkLevel,
  findSupervisor,
  type Headless,
  type Permissions,
} from "@bridge-harness/headless/internal";
import { busyWhile, stoppable } from "@bridge-harness/keeper";
import { observe } from "@bridge-harness/kit";
import { BridgeError } from "@bridge-harness/system";
import {
  addWorker,
  pinSupervisor,
  readWorkerLog,
  removeWorker,
  reportWorkers,
  runSupervisor,
  stopSupervisor,
  supervisorLog,
  updateWorker,
  workerSettings,
} from "@bridge-harness/workers";
import { findBackend, warnOfCaveats } from "../backends.ts";
import { exitCodes } from "../exit-codes.ts";
import { interruption } from "../input.ts";
import { print, printJson, table, warn } from "../output.ts";
import { observing, refuseInAgentShell } from "../session.ts";
import { retireSupervisor, startSupervisor, supervisorArgs } from "../supervisor.ts";
import type { TurnFlags } from "./workers-turns.ts";

interface WorkerFlags extends TurnFlags {
  readonly budget?: number;
}

const { env } = process;

export async function add(
  name: string,
  {
    host,
    cwd,
    timeout,
    ...flags
  }: WorkerFlags & { host?: string; acp?: string; cwd: string; permissions: Permissions },
): Promise<void> {
  const backend = await chosenBackend(host, flags.acp);
  checkLevel({ ...backend, name: flags.acp ?? backend.name }, flags.permissions);
  const project = env.BRIDGE_PROJECT?.trim() || undefined;
  const settings = { ...flags, name, host: backend.name, cwd: resolve(cwd), project, timeoutSeconds: timeout };
  await observing(async (bridge) => {
    const worker = await addWorker(bridge, env, settings, supervisorArgs);
    warnOfCaveats(backend, flags.permissions);
    await print(
      `${worker.name} is online: ${worker.acp ?? worker.host} with ${worker.permissions} permissions in ${worker.cwd}.`,
    );
  });
}

async function chosenBackend(host: string | undefined, acp: string | undefined): Promise<Headless> {
  if (host !== undefined) return findBackend(host);
  if (acp === undefined) throw new BridgeError("INVALID_INPUT", "give the worker --host HOST or --acp COMMAND.");
  await refuseInAgentShell("worker add --acp");
  return anyAgent(acp);
}

export async function update(
  name: string,
  { timeout, ...flags }: WorkerFlags & { permissions?: Permissions; reset?: boolean },
): Promise<void> {
  if (flags.permissions) {
    const { host, acp } = await workerSettings(env, name);
    checkLevel(acp ? { name: acp, onlyFull: true } : await findBackend(host), flags.permissions);
  }
  await updateWorker(env, name, { ...flags, timeoutSeconds: timeout });
  await print(`Updated ${name}.`);
}

export function list({ json }: { json?: boolean }): Promise<void> {
  return observing(async (bridge) => {
    const workers = await reportWorkers(bridge, env);
    if (json) return printJson(workers);
    if (workers.length === 0) return print("No workers. Add one with: bridge-harness worker add NAME --host HOST");
    const rows = workers.map(({ name, host, acp, permissions, status, unread, usage, budget, reason }) => {
      const used = `${usage ? usage.inputTokens + usage.outputTokens : 0}${budget ? ` of ${budget}` : ""}`;
      return [name, acp ?? host, permissions, status, unread, used, reason].map((cell) => String(cell ?? ""));
    });
    await print(table([["NAME", "HOST", "PERMISSIONS", "STATUS", "UNREAD", "TOKENS", ""], ...rows]));
  });
}

export async function logs(name: string): Promise<void> {
  await print((await readWorkerLog(env, name)).trimEnd());
}

export async function remove(name: string): Promise<void> {
  await observing(async (bridge) => {
    await removeWorker(bridge, env, name);
    await retireSupervisor(bridge);
  });
  await print(`Removed ${name}.`);
}

export async function start({ foreground }: { foreground?: boolean }): Promise<void> {
  if (foreground) {
    const signal = interruption();
    await stoppable("the supervisor of workers");
    busyWhile(isAnyWorkerBusy);
    return runSupervisor({ env, backend: findBackend, signal, log: warn });
  }
  return observing(async (bridge) => {
    const { pid } = await startSupervisor(bridge);
    await pinSupervisor(env);
    await print(`The supervisor is running (pid ${pid}).`);
  });
}

async function isAnyWorkerBusy(): Promise<boolean> {
  const bridge = observe();
  const workers = await reportWorkers(bridge, env).finally(() => bridge.close());
  return workers.some(({ status }) => status === "busy" || status === "waiting");
}

export function status({ json }: { json?: boolean }): Promise<void> {
  return observing(async (bridge) => {
    const found = await findSupervisor(bridge, env);
    if (!found) process.exitCode = exitCodes.failed;
    if (json)
      return printJson({ running: found !== undefined, id: found?.id, pid: found?.pid, log: supervisorLog(env) });
    const state = found ? `running (pid ${found.pid}, workers: ${found.workers.length})` : "not running";
    await print(`The supervisor is ${state}. When detached, it logs to ${supervisorLog(env)}.`);
  });
}

export function stop(): Promise<void> {
  return observing(async (bridge) => {
    await print((await stopSupervisor(bridge, env)) ? "Stopped the supervisor." : "The supervisor is not running.");
  });
}
