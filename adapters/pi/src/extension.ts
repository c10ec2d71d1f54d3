import { randomUUID } from "node:crypto";
import { BridgeError } from "@bridge-harness/core";
import { Membership } from "@bridge-harness/kit";
import { guardEdits } from "./edits.ts";
import { addGate } from "./gate.ts";
import { type Context, type ExtensionApi, hostOf, offFlag, offLine, tag } from "./host.ts";
import { park, unpark } from "./parking.ts";
import { showStatus } from "./status-line.ts";
import { registerBridgeTool } from "./tool.ts";
import { factsIn, transcriptOf } from "./transcript.ts";
import { wakeThrough } from "./wake.ts";

export interface ExtensionOptions {
  /** The Node that starts the broker. The host's own runtime may be Bun, or the host itself. */
  readonly node?: string;
}

const mcpClientNames = { pi: "pi", omp: "omp-coding-agent" };

export function createExtension({ node }: ExtensionOptions): (api: ExtensionApi) => void {
  return (api) => {
    if (!isFirstCopy(api)) return;
    // Both hosts may also start `bridge-harness mcp` from a project's settings. This tells it not to join again.
    process.env.BRIDGE_JOINED_CLIENT = mcpClientNames[hostOf(api)];

    let membership = new Membership({ host: hostOf(api), node, sendTool: "agent_bridge's send action" });
    const waking = wakeThrough(api);
    let hideStatus: (() => void) | undefined;

    api.registerFlag(offFlag, { description: "Do not join bridge-harness", type: "boolean" });
    const isOff = () => api.getFlag(offFlag) === true;

    function detach(): void {
      hideStatus?.();
      waking.detach();
    }

    async function enter(context: Context, reason?: string): Promise<void> {
      // A print run or a subagent cannot be woken. It joins, as an agent of its own, only if it uses the tool.
      if (context.mode !== "tui" && context.mode !== "rpc") return;
      if (isOff()) return context.ui.setStatus(tag, offLine);
      detach();
      membership = unpark() ?? membership;
      const session = sessionOf(context);
      const agent =
        reason === "resume" ? await membership.resume(session.conversation, session) : membership.join(session);
      waking.attach(agent, context, reason === "new");
      hideStatus = showStatus(agent, context);
      membership.continueIn(session.conversation);
      const transcript = transcriptOf(context);
      if (transcript) membership.recorder?.follow(transcript);
    }

    registerBridgeTool(api, waking, (context) => {
      if (isOff())
        throw new BridgeError("BRIDGE_OFF", `the user started this session with --${offFlag}. Ask them to restart it.`);
      return membership.join(sessionOf(context));
    });
    guardEdits(api, () => membership.agent);
    api.on("message_end", ({ message }, context) => {
      if (context.sessionManager.getSessionFile()) return;
      membership.recorder?.record(factsIn({ id: randomUUID(), timestamp: new Date().toISOString(), message }));
    });
    if (hostOf(api) === "pi") addGate(api, () => membership.agent);
    api.on("session_start", ({ reason }, context) => enter(context, reason));
    api.on("session_switch", ({ reason }, context) => enter(context, reason));
    api.on("session_branch", (_, context) => enter(context));
    api.on("session_shutdown", ({ reason = "quit" }) => {
      detach();
      return reason === "quit" ? membership.leave() : park(membership);
    });
  };
}

function sessionOf({ cwd, sessionManager }: Context): { cwd: string; conversation: string } {
  return { cwd, conversation: sessionManager.getSessionId() };
}

/** With a setup for the user and another for the project, the host loads two copies. */
function isFirstCopy({ events }: ExtensionApi): boolean {
  let first = true;
  events.emit(tag, () => {
    first = false;
  });
  if (first) events.on(tag, (objection) => typeof objection === "function" && objection());
  return first;
}

const extension: (api: ExtensionApi) => void = createExtension({});
export default extension;
