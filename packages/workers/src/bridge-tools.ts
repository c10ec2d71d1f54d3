import type { Agent } from "@bridge-harness/core";
import type { Turn, TurnTool } from "@bridge-harness/headless";
import { callTool, tools } from "@bridge-harness/kit";

/**
 * The bridge's tools, for a backend that runs in this process. `agent` is called only when one is used.
 * Nobody is there to approve a tool that needs it, such as `spawn_agent`, so only `full` permissions include those.
 */
export function bridgeTools(agent: () => Agent, { env, permissions }: Pick<Turn, "env" | "permissions">): TurnTool[] {
  return tools
    .filter(({ preApproved }) => preApproved || permissions === "full")
    .map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
      async call(input, signal, show) {
        const context = { agent: agent(), env, signal, longestWaitSeconds: 300, confirm: async () => true };
        const { text, notices, isError, image, batch } = await callTool(name, input, context);
        if (signal.aborted) batch?.release();
        else await batch?.confirm();
        const result = [text, ...notices].join("\n");
        if (isError) throw new Error(result);
        if (image) show?.(image);
        return result;
      },
    }));
}
