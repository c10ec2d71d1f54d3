import { callTool, Membership, tools } from "@bridge-harness/kit";
import { factsIn } from "./facts.ts";
import type { Tiny } from "./host.ts";

/** `node` starts the broker, since a host's own runtime need not be Node. */
export function createPlugin({ node }: { node: string }): (tiny: Tiny) => void {
  return (tiny) => {
    // `join` returns at once and never throws, so the host starts even if the broker does not.
    const membership = new Membership({ host: "tiny", conversation: tiny.sessionId, node, sendTool: "bridge_send" });
    tiny.on("exit", () => membership.leave());

    // Offer the tools. With no `confirm` to ask the person, spawn_agent is refused unless the settings allow it.
    for (const { name, description, inputSchema } of tools) {
      tiny.addTool({
        name: `bridge_${name}`,
        description,
        parameters: inputSchema,
        async run(input, signal) {
          const { text, notices, batch } = await callTool(name, input, { agent: membership.join(), signal });
          if (signal.aborted) batch?.release();
          else await batch?.confirm();
          return [text, ...notices].join("\n");
        },
      });
    }

    // Count and record. There is a recorder once the agent has joined.
    tiny.on("input", (text) => membership.recorder?.record([{ type: "prompt", at: Date.now(), text }]));
    tiny.on("response", (response) => membership.recorder?.record(factsIn(response)));

    // A one-off run stays off the roster until it uses a tool, and is never woken.
    if (!tiny.interactive) return;

    // Wake, and report. The core decides when, and tries again until the receipt comes.
    const waker = membership.join().wakeWith({
      midTurn: true,
      reportsTurns: true,
      deliver: (batch) => tiny.queue(batch.text),
      interrupt: () => tiny.abort(),
    });
    tiny.on("message", (text) => waker.confirm(text));
    tiny.on("status", (status) => waker.status(status));
    tiny.on("answer", (words) => waker.turnEnded({ words }));
    tiny.on("error", (failure) => waker.turnEnded({ failure }));
    tiny.on("prompt", () => waker.prompted());
    tiny.on("interrupt", () => waker.interrupted());
  };
}
