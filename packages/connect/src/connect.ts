import { resolve } from "node:path";
import {
  Agent,
  type AgentOptions,
  agentName,
  Bridge,
  BridgeError,
  type BrokerConnector,
  join,
  type Limits,
} from "@bridge-harness/core/internal";
import type { HostShell, Resident } from "@bridge-harness/shell";
import { callAgent, findShell, present, ShellAgent } from "@bridge-harness/shell";
import { bridgeHome, hasCode } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { usage, usageWith } from "@bridge-harness/usage/internal/feature";
import { originOf } from "./conversations.ts";
import { personOf } from "./person.ts";
import { proofsOf, provingFor } from "./proofs.ts";
import { cleaned, selectBroker } from "./select-broker.ts";
import { loadSettings } from "./settings.ts";

const whoPatienceMs = 30_000;

/** What is given here outranks `BRIDGE_AGENT_ID`, `BRIDGE_DISPLAY_NAME`, `BRIDGE_PROJECT` and `BRIDGE_ROLE`. */
export interface ConnectOptions extends Partial<AgentOptions> {
  /** Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
  /** The Node.js that starts the embedded broker, for a host that is not Node. */
  readonly node?: string;
  /** False leaves out the task board, for an agent that has no way to finish a task. */
  readonly tasks?: boolean;
  /** For `connectPerson`: the hosts whose shells are never the person's, besides those that have joined. */
  readonly hostShells?: readonly HostShell[];
}

/** Joins the bridge that the environment and the settings name. Once this resolves, the agent can be addressed. */
export async function connect(options: ConnectOptions = {}): Promise<Agent> {
  const limits = limitsOf(options);
  return join({ ...agentOptions(options), limits });
}

/**
 * For adapters: returns at once, connects in the background, and never throws. While the settings are wrong, the
 * agent's calls fail with the cause and its host carries on. Once they are mended, it joins by itself.
 */
export function createAgent(options: ConnectOptions = {}): Agent {
  try {
    return new Agent({ ...agentOptions(options), limits: () => limitsOf(options) });
  } catch (error) {
    return new Agent({ host: options.host, features: [tasks, usage], broker: () => Promise.reject(error) });
  }
}

/**
 * Joins as the person at the terminal, unless `BRIDGE_AGENT_ID` names someone else. In an agent's shell it acts as
 * that agent, and rejects if the host gives no way to know which that is.
 */
export async function connectPerson(options: ConnectOptions = {}): Promise<Agent> {
  const env = cleaned(options.env ?? process.env);
  const shell = await findShell(env, options.hostShells);
  if (shell) {
    const id = options.id ?? env.BRIDGE_AGENT_ID;
    if (id && agentName(id) === personOf(env).id) {
      throw new BridgeError("NOT_ALLOWED", "an agent's shell cannot speak as the person. Leave BRIDGE_AGENT_ID out.");
    }
    if (shell instanceof BridgeError && !id) throw shell;
    const agent = shell instanceof BridgeError ? undefined : await connectShell(shell, id, options);
    return agent ?? connect({ host: "cli", ...options });
  }
  if (env.BRIDGE_AGENT_ID) return connect({ host: "cli", ...options });
  // Without an id, a name in the environment is that of the agent whose shell this is, or a second persona.
  if (env.BRIDGE_DISPLAY_NAME) return connect({ host: "cli", conversation: env.BRIDGE_DISPLAY_NAME, ...options });
  return connect({ host: "human", ...personOf(env), proofs: provingFor(env), ...options });
}

/** Undefined if `id` was chosen for this command, and is another's. */
async function connectShell(
  shell: Resident,
  id: string | undefined,
  options: ConnectOptions,
): Promise<Agent | undefined> {
  const who = await callAgent(shell, { method: "who" }, AbortSignal.timeout(whoPatienceMs)).catch((error: unknown) => {
    // A sandbox that blocks the socket may still let a command with an id reach a broker on the network.
    if (id && hasCode(error, "AGENT_UNREACHABLE")) return undefined;
    throw error;
  });
  if (!who) return undefined;
  const self = present(who.self);
  // A shared host has the variables of whichever terminal started it, which may be a spawned agent's.
  const isOfSpawn = shell.shared && (options.env ?? process.env).BRIDGE_SPAWN_DEPTH && id?.startsWith(`${self.host}-`);
  if (id && id !== self.id && id !== who.inheritedId && !isOfSpawn) return undefined;
  const own = { project: options.project ?? self.project, id: self.id, name: self.name, host: self.host };
  const agent = new ShellAgent(shell, { ...agentOptions({ ...options, ...own }), limits: limitsOf(options) });
  await agent.ready().catch(async (error: unknown) => {
    await agent.close();
    throw error;
  });
  return agent;
}

/** Sees and steers the bridge without being on the roster. It connects on first use. */
export function observe(options: Pick<ConnectOptions, "env"> = {}): Bridge {
  return new Bridge({
    broker: brokerOf(options),
    limits: limitsOf(options),
    attachmentFolder: folderOf(options),
    proofs: proofsOf(options.env ?? process.env),
    features: [tasks, usageOf(options)],
  });
}

function brokerOf({ env = process.env, node, broker }: ConnectOptions): BrokerConnector {
  return broker ?? selectBroker({ BRIDGE_NODE: node, ...env });
}

function folderOf({ env = process.env, attachmentFolder }: ConnectOptions): string {
  return attachmentFolder ?? resolve(bridgeHome(env), "attachments");
}

function usageOf({ env = process.env }: ConnectOptions): typeof usage {
  return usageWith(() => loadSettings(env).prices ?? {});
}

function limitsOf({ env = process.env, limits }: ConnectOptions): Limits {
  return { ...loadSettings(env).limits, ...(typeof limits === "function" ? limits() : limits) };
}

function agentOptions(options: ConnectOptions): AgentOptions {
  const env = cleaned(options.env ?? process.env);
  const { host = "program", conversation } = options;
  return {
    ...options,
    broker: brokerOf(options),
    attachmentFolder: folderOf(options),
    id: options.id ?? env.BRIDGE_AGENT_ID,
    name: options.name ?? env.BRIDGE_DISPLAY_NAME,
    project: options.project ?? env.BRIDGE_PROJECT,
    projectScope: () => loadSettings(env).projects ?? "worktree",
    role: options.role ?? env.BRIDGE_ROLE,
    duty: options.duty ?? env.BRIDGE_DUTY,
    team: options.team ?? env.BRIDGE_TEAM,
    conversation: conversation && originOf(env, host, conversation),
    features: [
      ...new Set([...(options.tasks === false ? [] : [tasks]), usageOf(options), ...(options.features ?? [])]),
    ],
    secrets: options.secrets ?? (() => options.env ?? process.env),
    proofs: options.proofs ?? proofsOf(env),
    overseer: options.overseer ?? personOf(env).id,
  };
}
