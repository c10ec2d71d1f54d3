import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { brokerVariables, connect, loadSettings } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { BridgeError, hasCode, poll, quote } from "@bridge-harness/system";
import { teamOf } from "@bridge-harness/usage/internal";
import { spawnHooksOf } from "./adapter-modules.ts";
import { forgetEnded, noteSingleUse } from "./ended.ts";
import { commandOf, hostFor } from "./launch.ts";
import { addRecord, nameTaken, removeRecord, type Spawned, spawnedAgents, updateRecord } from "./records.ts";
import type { SpawnResult, StartRequest } from "./request.ts";
import { declaredVariables, paneVariables, pasteCommand, spawnersVariables } from "./variables.ts";
import { briefingIn, folderOf, prepareWorkplace } from "./workplace.ts";

/** A host's daemon may keep an agent for a minute after its terminal has closed. */
const leavingMs = 90_000;

export async function startInPane(
  spawner: Agent,
  env: NodeJS.ProcessEnv,
  request: StartRequest,
  depth: number,
): Promise<SpawnResult> {
  const { name, role, hopLimit, membership, continuation } = request;
  const folder = folderOf(spawner, request);
  const installed = await hostFor(request.host, folder, env);
  const host = installed.name;
  const id = continuation?.id ?? `${host}-${randomBytes(4).toString("hex")}`;
  const { team = membership?.team, project = spawner.self.project } =
    (membership ? undefined : await teamOf(spawner, spawner.self.id)) ?? {};
  const identity = {
    BRIDGE_AGENT_ID: id,
    BRIDGE_DISPLAY_NAME: name,
    BRIDGE_PROJECT: project,
    BRIDGE_SPAWN_DEPTH: `${depth}`,
    BRIDGE_DUTY: membership?.duty ?? "work",
    ...(team && { BRIDGE_TEAM: team }),
    ...(role && { BRIDGE_ROLE: role }),
    ...(hopLimit && { BRIDGE_HOP_LIMIT: `${hopLimit}` }),
  };
  const origin = { spawnedBy: spawner.self.id, depth, startedAt: Date.now(), opener: process.pid };
  let spawned: Spawned = { name, id, host, cwd: folder, team: membership?.team, ...origin };
  if (!(await addRecord(env, spawned))) throw nameTaken(name);
  try {
    await checkNumber(env);
    const workplace = await prepareWorkplace(spawner, env, request);
    const { cwd, warning } = workplace;
    const {
      argv,
      variables: forHost,
      isResumed,
      outlivesTerminal,
    } = await commandOf(installed, request, workplace, env);
    const hooks = isResumed ? undefined : await spawnHooksOf(installed);
    if (continuation?.id && !(isResumed && outlivesTerminal)) await awaitFreeId(spawner, spawned, request);
    const { given, passed } = declaredVariables(membership?.env, env);
    const variables = { ...paneVariables(env, identity), ...workplace.variables, ...forHost, ...given };
    // This makes its mailbox, so that it can be sent its task before it has started.
    await (await connect({ env: { ...env, ...variables }, host, cwd, sendOnly: true })).close();
    // A host with hooks may keep the id with its conversation, and be the same agent when that is resumed.
    if (!hooks && !membership) await noteSingleUse(env, name, id);
    // The board may hand it a task the moment that it joins.
    const briefing = membership && briefingIn(workplace, membership);
    if (briefing && !(isResumed && briefing === continuation?.briefing)) await brief(spawner, id, briefing);
    const start = { id, workplace, briefing, isResumed, outlivesTerminal };
    // A spawner that is cancelled or killed while it waits must not leave an agent with nothing to do.
    await sendTask(spawner, id, request);
    const { detectMultiplexer, openPane } = await import("@bridge-harness/terminal");
    const inPane = Boolean(detectMultiplexer(env));
    const command = inPane ? undefined : pasteCommand(cwd, argv, variables, await brokerVariables(env));
    await hooks?.beforeSpawn({ env, cwd, id, variables: identity, inPane, signal: request.signal });
    if (command) {
      await continuation?.onStart(start);
      return { name, id, cwd, warning, state: "manual", command };
    }
    let state: SpawnResult["state"] | undefined;
    try {
      const endingFile = continuation?.endingFile;
      if (endingFile) await rm(endingFile, { force: true });
      const all = { ...(await spawnersVariables(env, request)), variables: { ...passed, ...variables } };
      const pane = await openPane({ title: name, argv, cwd, endingFile, ...all }, env);
      spawned = { ...spawned, cwd, pane };
      await continuation?.onStart({ ...start, pane });
      await updateRecord(env, spawned);
      state = await awaitOnline(spawner, env, spawned, request);
      return { name, id, cwd, warning, state };
    } finally {
      if (state !== "starting") await hooks?.afterSpawn({ env, cwd, id });
    }
  } catch (error) {
    // This ends the request for its task, which nobody would ever read.
    const isStillborn = !continuation?.id && (!spawned.pane || hasCode(error, "SPAWN_FAILED"));
    if (isStillborn) await Promise.allSettled([forgetEnded(spawner, id, 0)]);
    throw error;
  } finally {
    if (!spawned.pane) await removeRecord(env, name);
  }
}

/** One that an earlier start sent may still be unread. */
async function brief(spawner: Agent, id: string, briefing: string): Promise<void> {
  const { self } = spawner;
  const from = { id: self.id, name: self.name, host: self.host, project: self.project };
  await spawner.ledger.keepBriefing(id, { from, content: briefing });
  if ((await spawner.oldestUnread(`id:${id}`))?.content === briefing) return;
  await spawner.send(`id:${id}`, briefing, { wake: false });
}

/** A host that joined while its predecessor was still online would be given another id. */
async function awaitFreeId(spawner: Agent, { id, name }: Spawned, { signal }: StartRequest): Promise<void> {
  const isFree = async (): Promise<boolean> => !(await isOnline(spawner, id));
  if (!(await poll(isFree, { withinMs: leavingMs, everyMs: 250, signal }))) throw nameTaken(name);
}

async function isOnline(spawner: Agent, id: string): Promise<boolean> {
  return (await spawner.agents()).some((entry) => entry.id === id && entry.status !== "offline");
}

export async function sendTask(spawner: Agent, id: string, { task }: StartRequest): Promise<void> {
  if (task?.trim()) await spawner.send(`id:${id}`, task, { spawnTask: true, expectReply: true });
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
  { id, host, cwd }: Spawned,
  { timeoutMs = 60_000, signal }: StartRequest,
): Promise<"online" | "starting"> {
  async function hasJoined(): Promise<boolean> {
    if (await isOnline(spawner, id)) return true;
    if ((await spawnedAgents(env)).some((other) => other.id === id)) return false;
    const remedy = `Start it by hand in ${quote(cwd)} to see why`;
    throw new BridgeError("SPAWN_FAILED", `${host} exited before it came online. ${remedy}.`);
  }
  return (await poll(hasJoined, { withinMs: timeoutMs, everyMs: 250, signal })) ? "online" : "starting";
}
