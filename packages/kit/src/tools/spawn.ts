import { loadSettings, settingsPath } from "@bridge-harness/connect";
import { BridgeError, quote } from "@bridge-harness/core";
import * as z from "zod/mini";
import { defineTool, described, type Tool, waitMs } from "./tool.ts";

export const spawn: Tool = defineTool({
  name: "spawn_agent",
  description: "Start another agent in a new terminal pane, and send it a task. Its answer arrives as mail.",
  input: {
    tool: described(z.string(), "claude, pi, omp, codex, gemini..."),
    name: z.string(),
    task: z.optional(z.string()),
    worktree: described(z.optional(z.boolean()), "In a git worktree of its own"),
    worker: described(z.optional(z.boolean()), "Read-only, with no pane"),
  },
  preApproved: false,
  async run({ tool: host, ...request }, context) {
    const { agent, env = process.env, confirm, signal } = context;
    const question = `Start ${quote(host)} as ${quote(request.name)}, with the task ${quote(request.task ?? "")}?`;
    if (!loadSettings(env).spawn.allow && !(await confirm?.(question))) {
      const remedy = `The person can run \`bridge-harness spawn\`, or set "spawn": {"allow": true} in ${settingsPath(env)}.`;
      throw new BridgeError(
        "SPAWN_REFUSED",
        confirm ? "the person declined." : `this host cannot ask for consent. ${remedy}`,
      );
    }
    const { describeSpawned, spawnAgent } = await import("@bridge-harness/teams");
    return describeSpawned(
      await spawnAgent(agent, env, { ...request, host, signal, timeoutMs: waitMs(60, context) * 0.8 }),
    );
  },
});

export const stop: Tool = defineTool({
  name: "stop_agent",
  description: "End an agent that you spawned.",
  input: { name: z.string() },
  async run({ name }, { agent, env = process.env }) {
    await (await import("@bridge-harness/teams")).stopSpawned(agent, env, name, { ownOnly: true });
    return `Stopped ${quote(name)}.`;
  },
});
