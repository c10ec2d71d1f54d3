import type { Socket } from "node:net";
import type { Agent } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";
import { connectToWrapper } from "@bridge-harness/shell/wrapper";
import { everyHostsRules, plainClients } from "./plain-clients.ts";

/** The tools for any MCP client. It wakes nothing. Under `wrap`, they are those of the wrapped agent. */
export async function serveTools(): Promise<never> {
  const wrapper = await connectToWrapper(process.env);
  await (wrapper ? passOn(wrapper) : serveOwnAgent());
  process.exit();
}

async function passOn(wrapper: Socket): Promise<void> {
  process.stdin.pipe(wrapper).pipe(process.stdout);
  await new Promise((resolve) => {
    process.stdout.on("error", resolve);
    wrapper.on("close", () => process.stdout.write("", resolve));
  });
}

async function serveOwnAgent(): Promise<void> {
  let agent: Promise<Agent> | undefined;
  await serveMcp({
    // A host that has joined through its own adapter names itself here, since it may start this server as well.
    agent: (client, folder) => {
      if (client !== process.env.BRIDGE_JOINED_CLIENT) agent ??= folder().then((cwd) => join(client, cwd));
      return agent;
    },
  });
}

/** Loads what joining takes only now, so that the client has its list of tools meanwhile. */
async function join(client: string, cwd: string): Promise<Agent> {
  const { Membership } = await import("@bridge-harness/kit");
  const [, variables] = Object.entries(plainClients).find(([word]) => client.toLowerCase().includes(word)) ?? [];
  const shell = { client: variables ? "host" : "any", variables } as const;
  return new Membership({ host: "mcp", cwd, shell, denyRules: everyHostsRules }).join();
}
