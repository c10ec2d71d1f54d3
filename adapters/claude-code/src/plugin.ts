import { join } from "node:path";
import type { Json, SetupContext } from "@bridge-harness/install";
import { bridgeHome } from "@bridge-harness/kit";
import manifest from "../package.json" with { type: "json" };
import { dialogTool, hookTool, host, plugin, server, serverId, signalFiles, toolPrefix } from "./names.ts";

/** A dialog may wait for a person who is away for days. */
const dialogSeconds = 14 * 24 * 60 * 60;

/** The plugin's files, by their paths in its folder. */
export function pluginFiles({ node, packageFolder, env }: SetupContext): Record<string, Json> {
  const signalRoot = join(bridgeHome(env), host);
  // With `args`, no shell comes between, so the hook's parent is the host.
  const command = (action: string) => ({
    type: "command",
    command: node,
    args: [join(packageFolder, "dist", "command-hook.js"), action, signalRoot],
  });
  const rewake = { ...command("ring"), asyncRewake: true, rewakeMessage: "Notice:", rewakeSummary: "Mail from peers" };

  return {
    ".claude-plugin/plugin.json": { name: plugin, version: manifest.version, description: manifest.description },
    ".mcp.json": {
      mcpServers: { [server]: { command: node, args: [join(packageFolder, "dist", "server.js"), signalRoot] } },
    },
    "hooks/hooks.json": {
      hooks: {
        SessionStart: [{ hooks: [command("start")] }],
        UserPromptSubmit: [served({ prompt: "prompt" })],
        PreToolUse: [
          { matcher: `^${toolPrefix}`, ...served({ tool: "tool_name" }) },
          { matcher: "Edit|MultiEdit|Write", ...served({ file: "tool_input.file_path" }) },
          { matcher: "NotebookEdit", ...served({ file: "tool_input.notebook_path" }) },
        ],
        PermissionRequest: [served({ tool: "tool_name", input: "tool_input", cwd: "cwd" }, dialogTool, dialogSeconds)],
        PostToolBatch: [served({ transcript: "transcript_path" })],
        Stop: [served({ words: "last_assistant_message", transcript: "transcript_path" })],
        StopFailure: [served({ words: "last_assistant_message", error: "error", transcript: "transcript_path" })],
        FileChanged: [
          { matcher: signalFiles.bell, hooks: [rewake] },
          { matcher: signalFiles.notice, ...served() },
        ],
      },
    },
  };
}

/** A hook that calls the running server with these fields of its event, and so starts no process. */
function served(fields: Record<string, string> = {}, tool: string = hookTool, timeout = 10): { hooks: Json } {
  const wanted = Object.entries({ event: "hook_event_name", subagent: "agent_id", ...fields });
  const input = Object.fromEntries(wanted.map(([name, field]) => [name, `\${${field}}`]));
  return { hooks: [{ type: "mcp_tool", server: serverId, tool, input, timeout }] };
}
