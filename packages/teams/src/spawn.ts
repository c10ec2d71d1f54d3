import { loadSettings } from "@bridge-harness/connect/internal";
import { type Agent, agentName, BridgeError } from "@bridge-harness/core/internal";
import { forgetPredecessor } from "./ended.ts";
import { checkedModel } from "./launch.ts";
import { startInPane } from "./pane.ts";
import { nameTaken, spawnedAgents } from "./records.ts";
import type { SpawnRequest, SpawnResult, StartRequest } from "./request.ts";
import { startWorker } from "./worker.ts";

/**
 * Starts another agent in the spawner's project. Its task waits in its mailbox, however late it comes online. It has
 * the permissions that the person's settings give its host, whatever the request holds.
 */
export function spawnAgent(spawner: Agent, env: NodeJS.ProcessEnv, request: SpawnRequest): Promise<SpawnResult> {
  return startAgent(spawner, env, { ...request, membership: undefined, continuation: undefined });
}

export async function startAgent(spawner: Agent, env: NodeJS.ProcessEnv, request: StartRequest): Promise<SpawnResult> {
  const name = agentName(request.name);
  const { task } = request;
  const model = checkedModel(request.model);
  if (request.carry && !request.worktree) {
    throw new BridgeError("INVALID_INPUT", "only a new worktree can carry uncommitted work. Ask for a worktree too.");
  }
  if (task && Buffer.byteLength(JSON.stringify(task)) > spawner.limits.messageBytes - 1024) {
    throw new BridgeError(
      "MESSAGE_TOO_LARGE",
      `the task is over ${spawner.limits.messageBytes} bytes (limits.messageBytes).`,
    );
  }
  const running = await spawnedAgents(env);
  const online = (await spawner.agents()).filter(
    ({ id, status }) => status !== "offline" && id !== request.continuation?.id,
  );
  if ([...running, ...online].some((other) => other.name === name || other.id === name)) throw nameTaken(name);
  const own = running.find(({ id }) => id === spawner.self.id)?.depth ?? (Number(env.BRIDGE_SPAWN_DEPTH) || 0);
  const limit = loadSettings(env).spawn.depth;
  if (own >= limit) {
    throw new BridgeError(
      "SPAWN_LIMIT",
      `spawned agents may be at most ${limit} deep (spawn.depth). Do the task yourself.`,
    );
  }
  await forgetPredecessor(spawner, env, name);
  return (request.worker ? startWorker : startInPane)(spawner, env, { ...request, name, model }, own + 1);
}
