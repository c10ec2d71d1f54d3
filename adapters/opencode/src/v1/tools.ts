import { type Agent, tools } from "@bridge-harness/kit";
import { spawnPermission as permission, runTool } from "../run-tool.ts";
import type { Hooks, Tool } from "./host.ts";

/** The kit's tools, each as `bridge_NAME`. OpenCode runs a plugin's tool with no prompt unless the tool asks. */
export function toolHooks(agentFor: (session: string) => Agent): Hooks {
  const byId = new Map(tools.map((tool) => [`bridge_${tool.name}`, tool]));

  const execute =
    (name: string): Tool["execute"] =>
    async (input, { sessionID, abort, ask }) => {
      const context = { agent: agentFor(sessionID), signal: abort };
      const { text, isError, file } = await runTool(name, input, context, (question) =>
        ask({ permission, patterns: [question], always: [], metadata: {} }),
      );
      if (isError) throw new Error(text);
      return file ? { output: text, attachments: [{ type: "file", ...file }] } : text;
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
