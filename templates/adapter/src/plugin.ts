import { callTool, createAgent, tools } from "@bridge-harness/kit";
import type { Tiny } from "./host.ts";

/** `node` starts the broker, since a host's own runtime need not be Node. */
export function createPlugin({ node }: { node: string }): (tiny: Tiny) => void {
  return (tiny) => {
    // Join. This returns at once and never throws, so the host starts even if the broker does not.
    const agent = createAgent({ host: "tiny", conversation: tiny.sessionId, node, sendTool: "bridge_send" });
    tiny.on("exit", () => agent.close());

    // Offer the tools. With no `confirm` to ask the person, spawn_agent is refused unless the settings allow it.
    for (const { name, description, inputSchema } of tools) {
      tiny.addTool({
        name: `bridge_${name}`,
        description,
        parameters: inputSchema,
        async run(input, signal) {
          const { text, notices, batch } = await callTool(name, input, { agent, signal });
          if (signal.aborted) batch?.release();
          else await batch?.confirm();
          return [text, ...notices].join("\n");
        },
      });
    }

    // Wake, and report. The core decides when, and tries again until the receipt comes.
    const waker = agent.wakeWith({ midTurn: true, deliver: (batch) => tiny.queue(batch.text) });
    tiny.on("message", (text) => waker.confirm(text));
    tiny.on("status", (status) => waker.status(status));
    tiny.on("prompt", () => waker.prompted());
    tiny.on("interrupt", () => waker.interrupted());
  };
}
