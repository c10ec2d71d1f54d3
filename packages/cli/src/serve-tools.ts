import { type Agent, createAgent } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";

/** The tools for any MCP client. It wakes nothing. */
export async function serveTools(): Promise<never> {
  let agent: Promise<Agent> | undefined;
  await serveMcp({
    // A host that has joined through its own adapter names itself here, since it may start this server as well.
    agent: (client, folder) => {
      if (client !== process.env.BRIDGE_JOINED_CLIENT)
        agent ??= folder().then((cwd) => createAgent({ host: "mcp", cwd }));
      return agent;
    },
  });
  process.exit();
}
