import { type Agent, callTool, tools } from "@bridge-harness/kit";
import type { Hooks, Tool } from "./host.ts";

/** OpenCode gives a tool no deadline. */
const longestWaitSeconds = 3600;
const permission = "bridge_spawn";

/** The kit's tools, each as `bridge_NAME`. OpenCode runs a plugin's tool with no prompt unless the tool asks. */
export function toolHooks(agentFor: (session: string) => Agent): Hooks {
  const byId = new Map(tools.map((tool) => [`bridge_${tool.name}`, tool]));

  const execute =
    (name: string): Tool["execute"] =>
    async (input, { sessionID, abort, ask }) => {
      const { text, notices, isError, image, batch } = await callTool(name, input, {
        agent: agentFor(sessionID),
        signal: abort,
        longestWaitSeconds,
        confirm: (question) =>
          ask({ permission, patterns: [question], always: [], metadata: {} }).then(
            () => true,
            () => false,
          ),
      });
      const result = [text, ...notices].join("\n");
      if (isError) throw new Error(result);
      if (abort.aborted) batch?.release();
      else await batch?.confirm();
      if (!image) return result;
      const url = `data:${image.mimeType};base64,${image.data}`;
      return { output: result, attachments: [{ type: "file", mime: image.mimeType, url }] };
    };

  return {
    tool: Object.fromEntries(
      [...byId].map(([id, { name, description, inputSchema }]) => [
        id,
        { description, args: inputSchema.properties, execute: execute(name) },
      ]),
    ),
    // From `args` alone, OpenCode would tell the model that every argument is required.
    async "tool.definition"({ toolID }, definition) {
      const tool = byId.get(toolID);
      if (tool) definition.jsonSchema = tool.inputSchema;
    },
    // What no rule names is allowed, and the last rule that matches counts.
    async config(config) {
      config.permission = { ...config.permission, [permission]: config.permission?.[permission] ?? "ask" };
    },
  };
}
