import { agentName, BridgeError } from "@bridge-harness/core/internal";
import { printable, quote } from "@bridge-harness/system";
import type { SpawnRequest } from "@bridge-harness/teams";
import * as z from "zod/mini";
import { defineTool, described, type Tool, waitMs } from "./tool.ts";

export const spawn: Tool = defineTool({
  name: "spawn_agent",
  description: "Start an agent in a new terminal pane, with a task. Its answer arrives as mail.",
  input: {
    tool: described(z.string(), "A host that is set up, by its command's name"),
    name: z.string(),
    task: z.optional(z.string()),
    role: z.optional(z.string()),
    model: z.optional(z.string()),
    worktree: described(z.optional(z.boolean()), "In its own git worktree"),
    carry: described(z.optional(z.boolean()), "Copy uncommitted work there"),
    worker: described(z.optional(z.boolean()), "Read-only, with no pane"),
  },
  preApproved: false,
  async run({ tool: host, ...request }, context) {
    const { agent, env = process.env, confirm, signal } = context;
    const { describeSpawned, spawnAgent, worktreePlace } = await import("@bridge-harness/teams/internal");
    const question = questionFor({ ...request, host }, worktreePlace(agentName(request.name), agent.self.cwd));
    const { loadSettings, settingsPath } = await import("@bridge-harness/connect/internal");
    if (!loadSettings(env).spawn.allow && !(await confirm?.(question))) {
      const remedy = `The person can run \`bridge-harness spawn\`, or set "spawn": {"allow": true} in ${settingsPath(env)}.`;
      throw new BridgeError(
        "SPAWN_REFUSED",
        confirm ? "the person declined." : `this host cannot ask for consent. ${remedy}`,
      );
    }
    return describeSpawned(
      await spawnAgent(agent, env, { ...request, host, signal, timeoutMs: waitMs(60, context) * 0.8 }),
    );
  },
});

/** The task comes last and whole, so nothing in it is hidden or passes for our own words. */
function questionFor(request: SpawnRequest, { folder, branch }: { folder: string; branch: string }): string {
  const { host, name, role, model, worktree, carry, worker, task } = request;
  const terms = [
    `Start ${quote(host)} as ${quote(agentName(name))}`,
    role && `in the role ${JSON.stringify(role)}`,
    model && `on the model ${JSON.stringify(model)}`,
    worker && "as a read-only worker",
    worktree && `in the worktree ${JSON.stringify(folder)} on the branch ${branch}`,
    carry && "with a copy of the uncommitted work",
    task?.trim() ? `with the task below?\n\n${task}` : "with no task?",
  ];
  return printable(terms.filter(Boolean).join(", "));
}

export const stop: Tool = defineTool({
  name: "stop_agent",
  description: "End an agent that you spawned.",
  input: { name: z.string() },
  async run({ name }, { agent, env = process.env }) {
    await (await import("@bridge-harness/teams")).stopSpawned(agent, env, name, { ownOnly: true });
    return `Stopped ${quote(name)}.`;
  },
});
