// The MCP server that Qwen Code starts. It is the agent: it serves the tools, answers the hooks and wakes the host.

import { type Agent, Membership, reservationWarning, subagentRefusal } from "@bridge-harness/kit";
import { meetingFile, serveHooks } from "@bridge-harness/kit/hooks";
import { serveMcp } from "@bridge-harness/mcp";
import { type HookEvent, hookEvent, sessionOnScreen } from "./host.ts";
import { eventsKind, host, inputKind, pidVariable, toolPrefix } from "./names.ts";
import { shell } from "./shell.ts";
import { transcriptAt } from "./transcript.ts";
import { Turns } from "./turns.ts";

const { env, ppid } = process;
const [, , folder = ""] = process.argv;
const meeting = { folder, hostPid: Number(env[pidVariable] ?? ppid) };
const onScreen = sessionOnScreen(env, ppid);
const membership = new Membership({
  host,
  conversation: onScreen ?? env.QWEN_CODE_SESSION_ID,
  sendTool: `${toolPrefix}send`,
  shell: { hostPid: ppid, variables: shell },
  denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env }),
});
const files = env[pidVariable]
  ? { input: meetingFile(meeting, inputKind), events: meetingFile(meeting, eventsKind) }
  : undefined;
let attended: { readonly agent: Agent; readonly turns: Turns } | undefined;

function joined(): Agent {
  if (!onScreen) return membership.join({ temporary: !env.BRIDGE_AGENT_ID });
  const agent = membership.join();
  if (attended?.agent !== agent) {
    attended?.turns.stop();
    attended = { agent, turns: new Turns(agent, files) };
  }
  return agent;
}

/** /clear gives the same agent a new conversation. /resume opens one that has an agent of its own. */
async function follow({ session_id, source }: HookEvent): Promise<void> {
  if (!attended || membership.has(session_id)) return;
  if (source !== "resume") return membership.continueIn(session_id);
  await membership.resume(session_id);
  joined();
}

function beforeTool({ tool_name = "", agent_id }: HookEvent): object {
  const refusal = agent_id && tool_name.startsWith(toolPrefix) && subagentRefusal(tool_name.slice(toolPrefix.length));
  const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: refusal };
  return refusal ? { hookSpecificOutput: denial } : {};
}

/** What a hook adds before a tool never reaches the model. */
async function afterEdit({ tool_input }: HookEvent): Promise<object> {
  const file = tool_input?.file_path;
  const warning = typeof file === "string" && membership.agent && (await reservationWarning(membership.agent, file));
  return warning ? { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: warning } } : {};
}

const stopHooks = await serveHooks(meeting, async (line, gone) => {
  const event = hookEvent.parse(JSON.parse(line));
  if (event.hook_event_name === "SessionStart") await follow(event);
  if (event.transcript_path && !event.agent_id) membership.recorder?.follow(transcriptAt(event.transcript_path));
  if (event.hook_event_name === "PostToolUse") return afterEdit(event);
  const answer = (await attended?.turns.hook(event, gone)) ?? {};
  return event.hook_event_name === "PreToolUse" ? beforeTool(event) : answer;
});

// A one-off run joins only if it uses a tool. Qwen Code gives a tool ten minutes.
await serveMcp({ agent: joined, lazy: !onScreen, hostConfirms: true, longestWaitSeconds: 240 });
await Promise.all([stopHooks(), membership.leave()]);
process.exit();
