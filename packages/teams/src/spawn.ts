import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { brokerVariables, connect, loadSettings } from "@bridge-harness/connect/internal";
import { type Agent, agentName, BridgeError } from "@bridge-harness/core/internal";
import { worktreeFor } from "@bridge-harness/landing";
import { hasCode, quote } from "@bridge-harness/system";
import { forgetEnded, forgetPredecessor, noteSingleUse } from "./ended.ts";
import { checkedModel, launchOf, paneVariables, pasteCommand } from "./launch.ts";
import { addRecord, removeRecord, type Spawned, spawnedAgents, updateRecord } from "./records.ts";
import { spawnHooksOf } from "./spawn-hooks.ts";

export interface SpawnRequest {
  /** A host that has been set up, by name or alias. */
  readonly host: string;
  readonly name: string;
  /** Sent as a request from the spawner. */
  readonly task?: string;
  readonly role?: string;
  /** The host is started with `--model` and this. */
  readonly model?: string;
  /** Default: the spawner's folder. */
  readonly cwd?: string;
  /** Works in a git worktree of its own. */
  readonly worktree?: boolean;
  /** Copies the uncommitted work into that worktree. */
  readonly carry?: boolean;
  /** A read-only worker with no terminal, in place of a pane. It needs the supervisor, and works in the spawner's folder. */
  readonly worker?: boolean;
  readonly hopLimit?: number;
  /** How long to wait for it to come online. Default 60,000. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface SpawnResult {
  readonly name: string;
  readonly id: string;
  readonly cwd: string;
  /** `starting`: its pane is open, but it has not joined yet. `manual`: there is no multiplexer to open a pane in. */
  readonly state: "online" | "starting" | "manual";
  /** With `manual`, what to paste into a terminal. */
  readonly command?: string;
  /** What its worktree lacks of the spawner's. */
  readonly warning?: string;
}

/** How long a host whose pane has closed may take to go offline. */
const leavingMs = 5000;

/** Starts another agent in the spawner's project. Its task waits in its mailbox, however late it comes online. */
export async function spawnAgent(spawner: Agent, env: NodeJS.ProcessEnv, request: SpawnRequest): Promise<SpawnResult> {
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
  const online = (await spawner.agents()).filter(({ status }) => status !== "offline");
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

async function sendTask(spawner: Agent, id: string, { task }: SpawnRequest): Promise<void> {
  if (task?.trim()) await spawner.send(`id:${id}`, task, { spawnTask: true, expectReply: true });
}

/**
 * Ends a spawned agent and closes its pane, or removes a worker that was spawned. Its worktree stays. Unless it can be
 * resumed, the senders of its unread mail are told.
 */
export async function stopSpawned(
  stopper: Agent,
  env: NodeJS.ProcessEnv,
  typed: string,
  { ownOnly = false }: { readonly ownOnly?: boolean } = {},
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
    return hooks
      ? hooks.afterSpawn({ env, cwd: spawned.cwd, id: spawned.id })
      : forgetEnded(stopper, spawned.id, leavingMs);
  }
  const { listWorkers, stopWorker } = await import("@bridge-harness/headless");
  const worker = (await listWorkers(stopper, env)).find(isIt);
  const isOwn = [stopper.self.id, stopper.self.name].includes(worker?.requestedBy ?? "");
  if (worker?.requestedBy && (!ownOnly || isOwn)) return stopWorker(stopper, env, worker.name);
  const by = ownOnly ? "you" : "bridge-harness on this machine";
  throw new BridgeError("NOT_SPAWNED", `no running agent ${quote(name)} was spawned by ${by}, so nothing was stopped.`);
}

async function startWorker(spawner: Agent, env: NodeJS.ProcessEnv, request: SpawnRequest): Promise<SpawnResult> {
  if (request.worktree || request.cwd) {
    throw new BridgeError(
      "INVALID_INPUT",
      "a worker is read-only and works in its spawner's folder. Leave the folder out.",
    );
  }
  const { requestWorker } = await import("@bridge-harness/headless");
  const { name, host, role, model, hopLimit } = request;
  const id = await requestWorker(spawner, env, { name, host, role, model, hopLimit });
  await sendTask(spawner, id, request);
  return { name, id, cwd: spawner.self.cwd, state: "online" };
}

async function startInPane(
  spawner: Agent,
  env: NodeJS.ProcessEnv,
  request: SpawnRequest,
  depth: number,
): Promise<SpawnResult> {
  const { name, role, model, carry, hopLimit } = request;
  const { project } = spawner.self;
  const { host: installed, argv: launch } = await launchOf(request.host, env);
  const argv = model ? [...launch, "--model", model] : launch;
  const host = installed.name;
  const hooks = await spawnHooksOf(installed);
  const folder = resolve(spawner.self.cwd, request.cwd ?? ".");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BridgeError("INVALID_INPUT", `there is no folder ${quote(folder)}.`);
  }
  const id = `${host}-${randomBytes(4).toString("hex")}`;
  const identity = {
    BRIDGE_AGENT_ID: id,
    BRIDGE_DISPLAY_NAME: name,
    BRIDGE_PROJECT: project,
    BRIDGE_SPAWN_DEPTH: `${depth}`,
    ...(role && { BRIDGE_ROLE: role }),
    ...(hopLimit && { BRIDGE_HOP_LIMIT: `${hopLimit}` }),
  };
  const variables = paneVariables(env, identity);
  let spawned: Spawned = { name, id, host, cwd: folder, spawnedBy: spawner.self.id, depth, startedAt: Date.now() };
  if (!(await addRecord(env, spawned))) throw nameTaken(name);
  try {
    await checkNumber(env);
    const worktree = request.worktree ? await worktreeFor({ name, cwd: folder, project, carry }, env) : undefined;
    const cwd = worktree?.folder ?? folder;
    const result = { name, id, cwd, warning: worktree?.warning };
    // This makes its mailbox, so that it can be sent its task before it has started.
    await (await connect({ env: { ...env, ...variables }, host, cwd, sendOnly: true })).close();
    // A host with hooks may keep the id with its conversation, and be the same agent when that is resumed.
    if (!hooks) await noteSingleUse(env, name, id);
    // A spawner that is cancelled or killed while it waits must not leave an agent with nothing to do.
    await sendTask(spawner, id, request);
    const { detectMultiplexer, openPane } = await import("@bridge-harness/terminal");
    const inPane = Boolean(detectMultiplexer(env));
    const command = inPane ? undefined : pasteCommand(cwd, argv, variables, await brokerVariables(env));
    await hooks?.beforeSpawn({ env, cwd, id, variables: identity, inPane, signal: request.signal });
    if (command) return { ...result, state: "manual", command };
    let state: SpawnResult["state"] | undefined;
    try {
      const pane = await openPane({ title: name, argv, cwd, variables: { ...variables, PATH: env.PATH } }, env);
      spawned = { ...spawned, cwd, pane };
      await updateRecord(env, spawned);
      state = await awaitOnline(spawner, env, spawned, request);
      return { ...result, state };
    } finally {
      if (state !== "starting") await hooks?.afterSpawn({ env, cwd, id });
    }
  } catch (error) {
    // This ends the request for its task, which nobody would ever read.
    if (!spawned.pane || hasCode(error, "SPAWN_FAILED")) await Promise.allSettled([forgetEnded(spawner, id, 0)]);
    throw error;
  } finally {
    if (!spawned.pane) await removeRecord(env, name);
  }
}

/** The new agent's record is written first and so is counted, which keeps spawns that race under the cap. */
async function checkNumber(env: NodeJS.ProcessEnv): Promise<void> {
  const limit = loadSettings(env).spawn.agents;
  if ((await spawnedAgents(env)).length <= limit) return;
  throw new BridgeError(
    "SPAWN_LIMIT",
    `at most ${limit} spawned agents may run at once (spawn.agents). Stop one first.`,
  );
}

async function awaitOnline(
  spawner: Agent,
  env: NodeJS.ProcessEnv,
  spawned: Spawned,
  request: SpawnRequest,
): Promise<"online" | "starting"> {
  const { id, host, cwd } = spawned;
  const deadline = spawned.startedAt + (request.timeoutMs ?? 60_000);
  while (Date.now() < deadline && !request.signal?.aborted) {
    await sleep(250);
    const isOnline = (await spawner.agents()).some((entry) => entry.id === id && entry.status !== "offline");
    if (isOnline) return "online";
    if ((await spawnedAgents(env)).some((other) => other.id === id)) continue;
    throw new BridgeError(
      "SPAWN_FAILED",
      `${host} exited before it came online. Start it by hand in ${quote(cwd)} to see why.`,
    );
  }
  return "starting";
}

function nameTaken(name: string): BridgeError {
  return new BridgeError("NAME_TAKEN", `an agent called ${quote(name)} is already running. Choose another name.`);
}

/** What the spawner is told. */
export function describeSpawned({ name, cwd, state, command, warning }: SpawnResult): string {
  const also = warning ? ` ${warning}` : "";
  return {
    online: `${name} is online, in ${JSON.stringify(cwd)}.${also}`,
    starting: `${name} is not online yet. Its pane is open, and may be asking the person to log in or to trust the folder. Its mail waits for it.${also}`,
    manual: `${name} was not started, as this is no cmux, tmux or zellij pane. Its mail waits for it.${also} To start it, paste this into a new terminal:\n${command}`,
  }[state];
}
