// The tools for Cline's editor extension, which takes an MCP server and cannot be woken.
import { Membership } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";
import { shell } from "./shell.ts";

const membership = new Membership({
  host: "mcp",
  shell: { client: "any", variables: shell },
  denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env: process.env }),
});
await serveMcp({ agent: () => membership.join() });
process.exit();
