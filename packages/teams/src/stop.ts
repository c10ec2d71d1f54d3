import { type Agent, agentName, BridgeError } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { spawnHooksOf } from "./adapter-modules.ts";
import { forgetEnded } from "./ended.ts";
import { removeRecord, spawnedAgents } from "./records.ts";

/** How long a host whose pane has closed may take to go offline. */
const leavingMs = 5000;

/**
 * Ends a spawned agent and closes its pane, or removes a worker that was spawned. Its worktree stays. Unless it is a
 * member that `team up` brings back, or its host keeps its identity, the senders of its unread mail are told.
 */
export async function stopSpawned(
  stopper: Agent,
  env: NodeJS.ProcessEnv,
  typed: string,
  { ownOnly = false, comesBack = false }: { readonly ownOnly?: boolean; readonly comesBack?: boolean } = {},
): Promise<void> {
  const name = agentName(typed);
  const id = (await stopper.agents()).find((entry) => entry.name === name)?.id;
  const isIt = (other: { name: string; id?: string }): boolean => other.name === name || other.id === (id ?? name);
  const spawned = (await spawnedAgents(env)).find(isIt);
  if (spawned?.pane && (!ownOnly || spawned.spawnedBy === stopper.self.id)) {
    await (await import("@bridge-harness/terminal")).closePane(spawned.pane, env);
    await removeRecord(env, spawned.name);
    const { installedHosts } = await import("@bridge-harness/install/internal");
    const installed = (await installedHosts(env)).find((host) => host.name === spawned.host);
    const hooks = installed && (await spawnHooksOf(installed));
    if (hooks) return hooks.afterSpawn({ env, cwd: spawned.cwd, id: spawned.id });
    return comesBack || spawned.team ? undefined : forgetEnded(stopper, spawned.id, leavingMs);
  }
  const { listWorkers, stopWorker } = await import("@bridge-harness/headless");
  const worker = (await listWorkers(stopper, env)).find(isIt);
  const isOwn = [stopper.self.id, stopper.self.name].includes(worker?.requestedBy ?? "");
  if (worker?.requestedBy && (!ownOnly || isOwn)) return stopWorker(stopper, env, worker.name, comesBack);
  const by = ownOnly ? "you" : "bridge-harness on this machine";
  throw new BridgeError("NOT_SPAWNED", `no running agent ${quote(name)} was spawned by ${by}, so nothing was stopped.`);
}
