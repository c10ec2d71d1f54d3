import { resolve } from "node:path";
import { loadSettings } from "@bridge-harness/connect/internal";
import {
  anyAgent,
  checkLevel,
  findSupervisor,
  type Headless,
  type Permissions,
} from "@bridge-harness/headless/internal";
import { busyWhile, stoppable } from "@bridge-harness/keeper";
import { connectPerson, observe } from "@bridge-harness/kit";
import { BridgeError } from "@bridge-harness/system";
import {
  parseAmount,
  readBudgets,
  refuseUnpriced,
  type Standing,
  standingText,
  teamOf,
} from "@bridge-harness/usage/internal";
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
import { hostShells, inAgentShell } from "../agent-shell.ts";
import { findBackend, warnOfCaveats } from "../backends.ts";
import { exitCodes } from "../exit-codes.ts";
import { interruption } from "../input.ts";
import { print, printJson, table, warn } from "../output.ts";
import { observing, refuseInAgentShell } from "../session.ts";
import { retireSupervisor, startSupervisor, supervisorArgs } from "../supervisor.ts";
import type { TurnFlags } from "./workers-turns.ts";

interface WorkerFlags extends TurnFlags {
  readonly budget?: string;
  readonly ask?: boolean;
}

const { env } = process;

export async function add(
  name: string,
  {
    host,
    cwd,
    timeout,
    budget,
    ...flags
  }: WorkerFlags & { host?: string; acp?: string; cwd: string; permissions: Permissions },
): Promise<void> {
  const backend = await chosenBackend(host, flags.acp);
  checkLevel({ ...backend, name: flags.acp ?? backend.name }, flags.permissions);
  const project = env.BRIDGE_PROJECT?.trim() || undefined;
  const settings = { ...flags, name, host: backend.name, cwd: resolve(cwd), project, timeoutSeconds: timeout };
  const caps = { ...(await budgetOf(budget, flags.model)), ...(await teamOfShell()) };
  await observing(async (bridge) => {
    const worker = await addWorker(bridge, env, { ...settings, ...caps }, supervisorArgs);
    warnOfCaveats(backend, flags.permissions);
    await print(
      `${worker.name} is online: ${worker.acp ?? worker.host} with ${worker.permissions} permissions in ${worker.cwd}.`,
    );
  });
}

async function budgetOf(
  typed: string | undefined,
  model?: string,
): Promise<{ budget?: number; budgetDollars?: number }> {
  if (typed === undefined) return {};
  const { tokens, dollars } = parseAmount(typed, "tokens");
  if (dollars) await refuseUnpriced([model], loadSettings(env).prices ?? {});
  return { budget: tokens, budgetDollars: dollars };
}

/** A worker that a member adds from its shell counts toward its team. */
async function teamOfShell(): Promise<{ team?: string; project?: string } | undefined> {
  if (!(await inAgentShell(env))) return undefined;
  const [shell] = await Promise.allSettled([connectPerson({ hostShells, sendOnly: true })]);
  // Some hosts give no way to know whose shell it is.
  if (shell.status === "rejected") return { team: env.BRIDGE_TEAM?.trim() || undefined };
  const agent = shell.value;
  return teamOf(agent, agent.self.id).finally(() => agent.close());
}

async function chosenBackend(host: string | undefined, acp: string | undefined): Promise<Headless> {
  if (host !== undefined) return findBackend(host);
  if (acp === undefined) throw new BridgeError("INVALID_INPUT", "give the worker --host HOST or --acp COMMAND.");
  await refuseInAgentShell("worker add --acp");
  return anyAgent(acp);
}

export async function update(
  name: string,
  { timeout, budget, ...flags }: WorkerFlags & { permissions?: Permissions; reset?: boolean },
): Promise<void> {
  if (flags.permissions) {
    const { host, acp } = await workerSettings(env, name);
    checkLevel(acp ? { name: acp, onlyFull: true } : await findBackend(host), flags.permissions);
  }
  if (budget !== undefined || flags.reset) await refuseInAgentShell("worker update --budget");
  const caps =
    budget === undefined ? {} : await budgetOf(budget, flags.model ?? (await workerSettings(env, name)).model);
  await updateWorker(env, name, { ...flags, ...caps, timeoutSeconds: timeout });
  await print(`Updated ${name}.`);
}

export function list({ json }: { json?: boolean }): Promise<void> {
  return observing(async (bridge) => {
    const budgets = (await readBudgets(bridge, loadSettings(env).prices)).filter(({ scope }) => scope.kind !== "team");
    const standingOf = (name: string): Standing | undefined => budgets.find((each) => each.name === name);
    // `budget` may have changed what a definition says.
    const workers = (await reportWorkers(bridge, env)).map((worker) => {
      const limit = standingOf(worker.name)?.limit;
      const isKnown = limit || worker.status !== "offline";
      return isKnown ? { ...worker, budget: limit?.tokens, budgetDollars: limit?.dollars } : worker;
    });
    if (json) return printJson(workers);
    if (workers.length === 0) return print("No workers. Add one with: bridge-harness worker add NAME --host HOST");
    const rows = workers.map(({ name, host, acp, permissions, status, unread, usage, reason }) => {
      const standing = standingOf(name);
      const used = standing ? standingText(standing) : `${usage ? usage.inputTokens + usage.outputTokens : 0} tokens`;
      return [name, acp ?? host, permissions, status, unread, used, reason].map((cell) => String(cell ?? ""));
    });
    await print(table([["NAME", "HOST", "PERMISSIONS", "STATUS", "UNREAD", "SPENT", ""], ...rows]));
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
