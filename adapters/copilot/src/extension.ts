// Copilot CLI runs this in a process of its own for the session on screen, and again for each session that follows.
import { type Agent, answerCall, Membership, promptly, Succession, tools } from "@bridge-harness/kit";
import { wantsToAnswer } from "./consent.ts";
import type { JoinSession, Session, Tool } from "./host.ts";
import { host, toolPrefix } from "./names.ts";
import { recordSession } from "./transcript.ts";
import { Waking } from "./wake.ts";

/** Copilot CLI gives an extension's tool no deadline. */
const longestWaitSeconds = 3600;

/** `node` starts the broker: here, `process.execPath` is Copilot CLI itself. */
export async function serve({ node }: { node: string }, joinSession: JoinSession): Promise<void> {
  const { env, ppid } = process;
  const membership = new Membership({ host, node, sendTool: `${toolPrefix}send`, shell: { hostPid: ppid } });
  const succession = new Succession({ env, host, key: `${ppid}`, lastsMs: 60_000 });

  // An extension that pre-approves its own tools, or has hooks, opens a dialog at every start. So this one has neither.
  const mayAnswer = await wantsToAnswer(env, process.cwd()).catch(() => false);
  const joining = joinSession({
    ...(mayAnswer && { onPermissionRequest: () => ({ kind: "no-result" }) }),
    tools: tools.map(
      ({ name, description, inputSchema }): Tool => ({
        name: toolPrefix + name,
        description,
        parameters: inputSchema,
        defer: "never",
        async handler(input, { signal, agentId }) {
          const agent = (await opening).join();
          // Copilot CLI has asked the person about each tool that setup's hook does not allow.
          const confirm = async () => true;
          const context = { agent, signal, longestWaitSeconds, confirm, subagent: agentId !== undefined };
          const { text, image, isError } = await answerCall(name, input, context);
          return {
            textResultForLlm: text,
            binaryResultsForLlm: image && [{ type: "image", ...image }],
            resultType: isError ? "failure" : "success",
          };
        },
      }),
    ),
  });
  const opening = joining.then(open);

  async function open(session: Session): Promise<{ join(): Agent }> {
    const conversation = session.sessionId;
    // Only the terminal interface can show a canvas. Without it, this is `copilot -p` or an editor's session.
    const attended = session.capabilities.ui?.canvases === true;
    const resumed = (await session.getEvents()).some(({ type }) => type === "session.resume");
    process.once("SIGTERM", () => {
      if (attended) succession.leaveNote(conversation);
      void promptly(membership.leave()).then(() => process.exit());
    });
    const isCleared = attended && !resumed && succession.follow(conversation);

    const temporary = !attended && !resumed && !env.BRIDGE_AGENT_ID;
    const join = () => membership.join({ conversation, temporary });
    if (attended) {
      const { processing } = await session.rpc.metadata.isProcessing();
      const waking = new Waking(session, join(), processing, mayAnswer);
      if (isCleared) waking.contextLost();
      session.on((event) => waking.hear(event));
      recordSession(session, membership.recorder);
    }
    return { join };
  }

  await opening;
}
