// Cline runs a copy of this for each session, in a worker thread of its terminal interface or of its hub.
import { resolve } from "node:path";
import { answerCall, promptly, reservationWarning, tools } from "@bridge-harness/kit";
import { isCounted } from "@bridge-harness/kit/transcript";
import { type Plugin, type Step, toolPrefix } from "./host.ts";
import { Session } from "./session.ts";
import { factsIn } from "./transcript.ts";

const longestWaitSeconds = 3600;

const inSubagent = ({ snapshot }: Partial<Step>): boolean => Boolean(snapshot?.parentAgentId);

/** `node` starts the broker: here, `process.execPath` is Cline itself. */
export function createPlugin({ node }: { node: string }): Plugin {
  const approved = tools.filter(({ preApproved }) => preApproved).map(({ name }) => toolPrefix + name);
  let session: Session | undefined;

  return {
    name: "bridge-harness",
    manifest: { capabilities: ["tools", "hooks"] },

    setup(api, context) {
      // A worker is on the bridge already, and has only the tools that its level allows.
      if (process.env.BRIDGE_WORKER) return;
      const id = context.session?.sessionId;
      session = id ? new Session(id, context, node) : undefined;
      context.onDispose(async () => session?.close());
      for (const { name, description, inputSchema } of tools) {
        api.registerTool({
          name: toolPrefix + name,
          description,
          inputSchema,
          timeoutMs: (longestWaitSeconds + 60) * 1000,
          retryable: false,
          // Cline switches a plugin off after five errors in a row, so a failure is a result.
          async execute(input, call) {
            if (!session) return "The bridge's tools work only in a session.";
            const agent = await session.agent();
            const context = { agent, signal: call.signal, longestWaitSeconds, subagent: inSubagent(call) };
            return (await answerCall(name, input, context)).text;
          },
        });
      }
    },

    hooks: {
      beforeRun: (step) => (inSubagent(step) ? undefined : session?.waking.beforeRun(step)),
      afterRun(end) {
        if (!session || inSubagent(end)) return;
        session.waking.afterRun(end);
        void promptly(session.turnEnded());
      },
      beforeTool(step) {
        if (approved.includes(step.toolCall.toolName)) return { policy: { autoApprove: true } };
        session?.waking.beforeTool(step);
        return undefined;
      },
      onEvent(event) {
        const { type, toolCall } = event;
        session?.record(inSubagent(event) ? factsIn(event).filter(isCounted) : factsIn(event));
        if (toolCall && type === "tool-started") session?.waking.toolStarted(toolCall);
        if (toolCall && type === "tool-finished") session?.waking.toolFinished(toolCall);
      },
      async afterTool(step) {
        const agent = session?.joined;
        const file = step.toolCall.toolName === "editor" && step.input?.path;
        const notes = await Promise.all([
          agent && typeof file === "string" ? reservationWarning(agent, resolve(file)) : undefined,
          inSubagent(step) ? undefined : session?.waking.mailAfterTool(),
        ]);
        return { appendContext: notes.filter(Boolean).join("\n") || undefined };
      },
    },
  };
}
