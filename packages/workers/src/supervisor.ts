import { createHash } from "node:crypto";
import { once } from "node:events";
import { watch } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { BridgeError, messageOf } from "@bridge-harness/core";
import {
  anyAgent,
  type Environment,
  type Headless,
  type SupervisorStatus,
  supervisorFiles,
} from "@bridge-harness/headless/internal";
import { bridgeHome, connect } from "@bridge-harness/kit";
import { withoutIdentity } from "@bridge-harness/system";
import { dropBudget } from "@bridge-harness/usage/internal";
import pLimit from "p-limit";
import { applyBudget } from "./budget.ts";
import { Conversations } from "./conversations.ts";
import { Definitions, dutyOf, type WorkerDefinition } from "./definitions.ts";
import { type Log, openLog } from "./log.ts";
import { answerRequest } from "./requests.ts";
import { writeStored } from "./stored.ts";
import { Worker } from "./worker.ts";

export interface SupervisorOptions {
  readonly env: Environment;
  /** Rejects if there is no such host, or it cannot run headless. */
  backend(host: string): Promise<Headless>;
  readonly signal: AbortSignal;
  /** Gets the supervisor's own events. Each worker has a log file. */
  readonly log: Log;
}

const retryMs = 10_000;

/** Runs the workers of one `BRIDGE_HOME` until `signal` aborts, and follows changes to their definitions. */
export async function runSupervisor(options: SupervisorOptions): Promise<void> {
  const { backend, log, signal } = options;
  const env = withoutIdentity(options.env);
  const definitions = new Definitions(env);
  const statusFile = supervisorFiles(env).status;
  const workers = new Map<string, Worker>();
  await mkdir(definitions.folder, { recursive: true, mode: 0o700 });

  // An id has one live holder and a dead holder's is free, which makes it the lock. In a project of its own,
  // the supervisor gets no lobby mail.
  const id = `supervisor-${createHash("sha256")
    .update(`${hostname()} ${bridgeHome(env)}`)
    .digest("hex")
    .slice(0, 8)}`;
  const agent = await connect({ env, id, host: "supervisor", project: "bridge-harness-supervisor" });
  if (agent.self.id !== id) {
    await agent.close();
    throw new BridgeError("ALREADY_RUNNING", "a supervisor is running. Run `bridge-harness supervisor stop` first.");
  }

  const inOrder = pLimit(1);
  const inTurn = (work: () => Promise<unknown>) => inOrder(work).catch((error: unknown) => log(messageOf(error)));
  let retry: NodeJS.Timeout | undefined;
  const refresh = () => inTurn(reconcile);

  async function start(definition: WorkerDefinition): Promise<Worker> {
    const { name, key, host, cwd, project, role = "worker", team, hopLimit } = definition;
    const limits = hopLimit ? { hops: hopLimit } : {};
    const fileOf = (outsider?: string) => definitions.conversationFile(definition, outsider);
    const ownBackend = async () => (definition.acp ? anyAgent(definition.acp) : backend(host));
    const open = async () => Conversations.open(await ownBackend(), fileOf);
    const log = openLog(definitions.logFile(name));
    // It goes online even so, and returns its mail with this cause.
    const conversations = await open().catch((error: unknown) => void log(messageOf(error)));
    const duty = dutyOf(definition);
    const denyRules = async () => (await (await ownBackend()).denyRules?.({ cwd, env })) ?? [];
    const agent = await connect({
      env,
      denyRules,
      conversation: key,
      name,
      host,
      cwd,
      project,
      role,
      duty,
      team,
      limits,
      supervised: true,
    });
    await applyBudget(agent, definition, fileOf()).catch(async (error: unknown) => {
      await agent.close();
      throw error;
    });
    for (const event of ["online", ...agent.takeNotices()]) log(event);
    return new Worker({ definition, agent, open, env, log, onUsage: () => void inTurn(publish) }, conversations);
  }

  async function reconcile(): Promise<void> {
    if (signal.aborted) return;
    clearTimeout(retry);
    for (const name of new Set([...workers.keys(), ...(await definitions.names())])) {
      try {
        const definition = await definitions.find(name);
        const running = workers.get(name);
        if (isDeepStrictEqual(definition, running?.definition)) continue;
        workers.delete(name);
        await running?.stop();
        if (definition) workers.set(name, await start(definition));
        else if (running && !running.definition.member) await dropBudget(agent, running.id);
        log(`${definition ? "started" : "stopped"} ${name}`);
      } catch (error) {
        log(`cannot start ${name}: ${messageOf(error)}`);
        clearTimeout(retry);
        retry = setTimeout(refresh, retryMs).unref();
      }
    }
    await publish();
  }

  function publish(): Promise<void> {
    const summaries = [...workers.values()].map(({ id, usage, definition }) => {
      const { name, host, permissions, budget, requestedBy } = definition;
      return { name, id, host, permissions, usage, budget, requestedBy };
    });
    return writeStored(statusFile, { id, pid: process.pid, workers: summaries } satisfies SupervisorStatus);
  }

  const watcher = watch(definitions.folder, refresh).on("error", (error) => log(messageOf(error)));
  try {
    await refresh();
    const idOf = (name: string) => workers.get(name)?.id;
    agent.serve((message) => answerRequest(message, { agent, env, definitions, backend, refresh, idOf, log }));
    log(`supervising ${definitions.folder}`);
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    watcher.close();
    await inOrder(() => Promise.all([...workers.values()].map((worker) => worker.stop())));
    await inTurn(() => rm(statusFile, { force: true }));
    await agent.close();
  }
}
