// The MCP server that Codex starts for each thread. It is the agent: it serves the tools and wakes its thread.
import { serveMcp } from "@bridge-harness/mcp";
import { Member } from "./member.ts";
import { longestWaitSeconds, probeTool } from "./names.ts";

const member = new Member(process.env);

await serveMcp({
  agent: () => member.agent,
  lazy: true,
  beforeCall: (_, meta) => member.beforeCall(meta),
  hiddenTools: { [probeTool]: (input, meta) => member.finder.probed(input, meta) },
  hostConfirms: true,
  longestWaitSeconds,
});
await member.close();
