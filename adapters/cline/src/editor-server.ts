// The tools for Cline's editor extension, which takes an MCP server and cannot be woken.
import { type Agent, createAgent } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";

let agent: Agent | undefined;
await serveMcp({ agent: () => (agent ??= createAgent({ host: "mcp" })) });
process.exit();
