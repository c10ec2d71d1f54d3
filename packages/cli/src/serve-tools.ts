import type { Socket } from "node:net";
import { type Agent, createAgent } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";
import { connectToWrapper } from "@bridge-harness/shell";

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
      if (client !== process.env.BRIDGE_JOINED_CLIENT)
        agent ??= folder().then((cwd) => createAgent({ host: "mcp", cwd }));
      return agent;
    },
  });
}
