import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { type Bridge, BridgeError, messageOf, type RosterEntry } from "@bridge-harness/core";
import { type Environment, listWorkers, type Usage } from "@bridge-harness/headless";
import { hasCode, quote } from "@bridge-harness/system";
import { readConversation } from "./conversation.ts";
import { Definitions, type WorkerDefinition, workerName } from "./definitions.ts";
import { ensureSupervisor } from "./detached.ts";
import { waitFor } from "./wait.ts";

type Roster = Pick<Bridge, "agents">;

export type WorkerSettings = Omit<WorkerDefinition, "key" | "conversation">;

export interface WorkerReport extends Partial<WorkerSettings> {
  readonly name: string;
  readonly status: RosterEntry["status"];
  readonly unread?: number;
  readonly usage?: Usage;
  /** Why mail would not start a turn now. */
  readonly reason?: string;
}

/** Records a new worker. A running supervisor starts it. */
export async function defineWorker(
  bridge: Roster,
  env: Environment,
  settings: WorkerSettings & Partial<Pick<WorkerDefinition, "key" | "conversation">>,
): Promise<WorkerSettings> {
  const definitions = new Definitions(env);
  const name = workerName(settings.name);
  const namesake = (agent: RosterEntry) => agent.status !== "offline" && [agent.name, agent.id].includes(name);
  if ((await definitions.find(name)) || (await bridge.agents()).some(namesake)) {
    throw new BridgeError("NAME_TAKEN", `a worker or an online agent is called ${quote(name)}. Choose another name.`);
  }
  const definition = { key: randomUUID(), conversation: randomUUID(), ...settings, name };
  await definitions.save(definition);
  return definition;
}

/** Defines a worker and resolves once it is online. `supervisorArgs` are as for {@link ensureSupervisor}. */
export async function addWorker(
  bridge: Roster,
  env: Environment,
  settings: WorkerSettings,
  supervisorArgs: string[],
): Promise<WorkerSettings> {
  const worker = await defineWorker(bridge, env, settings);
  await ensureSupervisor(bridge, env, supervisorArgs);
  await waitFor(`${worker.name} did not start`, () => isRunning(bridge, env, worker.name));
  return worker;
}

async function isRunning(bridge: Roster, env: Environment, name: string): Promise<boolean> {
  return (await listWorkers(bridge, env)).some((worker) => worker.name === name);
}

export function workerSettings(env: Environment, name: string): Promise<WorkerSettings> {
  return new Definitions(env).get(name);
}

/** The worker keeps its id and mail. A turn in progress starts again under the new settings. */
export async function updateWorker(
  env: Environment,
  name: string,
  { reset, ...changes }: Partial<Omit<WorkerSettings, "name" | "host">> & { readonly reset?: boolean },
): Promise<void> {
  const definitions = new Definitions(env);
  const before = await definitions.get(name);
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const replaced = (changes.budget ?? changes.budgetDollars) ? { budget: undefined, budgetDollars: undefined } : {};
  await definitions.save({
    ...before,
    ...replaced,
    ...given,
    conversation: reset ? randomUUID() : before.conversation,
  });
}

/** Resolves once it is offline, and its conversation and log are deleted. The senders of its unread mail are told. */
export async function removeWorker(
  bridge: Roster & Partial<Pick<Bridge, "forget">>,
  env: Environment,
  typed: string,
): Promise<void> {
  const definitions = new Definitions(env);
  const name = workerName(typed);
  const id = (await listWorkers(bridge, env)).find((worker) => worker.name === name)?.id;
  await definitions.remove(name);
  await waitFor(`${name} did not stop`, async () => !(await isRunning(bridge, env, name)));
  await definitions.removeData(name);
  if (id) await forgetWorker(bridge, id);
}

/** A removed worker's id is never used again. The broker may take a moment to see that it has left. */
export async function forgetWorker(bridge: Partial<Pick<Bridge, "forget">>, id: string): Promise<void> {
  await waitFor("the worker did not go offline", async () => {
    try {
      await bridge.forget?.(`id:${id}`);
    } catch (error) {
      if (hasCode(error, "AGENT_ONLINE")) return false;
      if (!hasCode(error, "UNKNOWN_RECIPIENT")) throw error;
    }
    return true;
  });
}

/** Every worker, running or not. One whose files cannot be read is listed with the cause. */
export async function reportWorkers(bridge: Roster, env: Environment): Promise<WorkerReport[]> {
  const definitions = new Definitions(env);
  const [names, running, roster] = await Promise.all([definitions.names(), listWorkers(bridge, env), bridge.agents()]);
  const report = async (name: string): Promise<WorkerReport> => {
    const id = running.find((worker) => worker.name === name)?.id;
    const offline = { status: "offline", unread: undefined, reason: "no supervisor runs it" } as const;
    const { status, unread, reason } = roster.find((agent) => agent.id === id) ?? offline;
    try {
      const definition = await definitions.get(name);
      const { key, conversation, env: variables, ...settings } = definition;
      const usage = (await readConversation(definitions.conversationFile(definition)))?.usage;
      return { ...settings, status, unread, usage, reason };
    } catch (error) {
      return { name, status, unread, reason: messageOf(error) };
    }
  };
  return Promise.all(names.sort().map(report));
}

export async function readWorkerLog(env: Environment, name: string): Promise<string> {
  const definitions = new Definitions(env);
  await definitions.get(name);
  return readFile(definitions.logFile(name), "utf8").catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  });
}
