// Joining the bridge, and seeing to it that the home's keeper runs.
import * as bare from "@bridge-harness/connect";
import type { Agent } from "@bridge-harness/core";
import { attend } from "@bridge-harness/keeper/attend";
import { ShellAgent } from "@bridge-harness/shell";
import { holdsTask } from "@bridge-harness/tasks/internal";

/** Joins the bridge that the environment and the settings name. Once this resolves, the agent can be addressed. */
export async function connect(options: bare.ConnectOptions = {}): Promise<Agent> {
  return attended(await bare.connect(options), options);
}

/**
 * For adapters: returns at once, connects in the background, and never throws. While the settings are wrong, the
 * agent's calls fail with the cause and its host carries on. Once they are mended, it joins by itself.
 */
export function createAgent(options: bare.ConnectOptions = {}): Agent {
  const agent = bare.createAgent(options);
  void attended(agent, options);
  return agent;
}

/**
 * Joins as the person at the terminal, unless `BRIDGE_AGENT_ID` names someone else. In an agent's shell it acts as
 * that agent, and rejects if the host gives no way to know which that is.
 */
export async function connectPerson(options: bare.ConnectOptions = {}): Promise<Agent> {
  const agent = await bare.connectPerson(options);
  // A shell may be in a sandbox, and its agent sees to the keeper.
  return agent instanceof ShellAgent ? agent : attended(agent, options);
}

/** The keeper finds a bridge by the environment, so it cannot follow a program that brings its own broker. */
async function attended(agent: Agent, { env = process.env, node, broker, tasks }: bare.ConnectOptions): Promise<Agent> {
  if (!broker) await attend(agent, { BRIDGE_NODE: node, ...env }, () => tasks !== false && holdsTask(agent));
  return agent;
}
