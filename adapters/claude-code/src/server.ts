// The MCP server that Claude Code starts. It is the agent: it serves the tools, answers the hooks and wakes the host.

import { type Agent, Membership, messageOf } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";
import { Activity } from "./activity.ts";
import { answerDialog } from "./dialog.ts";
import { answerHook, type Member } from "./hooks.ts";
import { findHostPid, recordFile } from "./host-process.ts";
import { inboxOf } from "./inbox.ts";
import { configFolder, dialogTool, hookTool, host, toolPrefix } from "./names.ts";
import { blockingSetting, onBlockingSetting, settingsFiles } from "./settings.ts";
import { shell } from "./shell.ts";
import { Signals } from "./signals.ts";
import { transcriptAt, transcriptNamedIn } from "./transcript.ts";
import { Wakes } from "./wake.ts";

const { env } = process;
const hostPid = findHostPid(env);
const [signalRoot = ""] = process.argv.slice(2);
const activity = new Activity(recordFile(env, hostPid));
const signals = new Signals(signalRoot, hostPid);
const inbox = inboxOf(env, hostPid, activity.record?.messagingSocketPath);
const settings = settingsFiles(configFolder(env), env.CLAUDE_PROJECT_DIR ?? process.cwd());
// The variable is stale in a server that was restarted after /clear.
const conversation = activity.record?.sessionId ?? env.CLAUDE_CODE_SESSION_ID;
const membership = new Membership({
  shell: { hostPid, variables: shell },
  async denyRules(cwd) {
    const { denyRules, rulesOfFlags } = await import("./deny-rules.ts");
    return [...denyRules({ cwd, env }), ...rulesOfFlags(hostPid, { cwd, env })];
  },
  env,
  host,
  conversation,
  sendTool: `${toolPrefix}send`,
});
/** `claude -p`, whose output belongs to a script, or a command such as `claude mcp list`. */
const isOneOff = env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli";
const startUpMs = 10_000;
let member: Member | undefined;

function joined(): Agent {
  // A resumed conversation and a pinned id have mail and a name that must outlast the run.
  if (isOneOff) return membership.join({ temporary: !signals.resumed && !env.BRIDGE_AGENT_ID });
  const agent = membership.join();
  if (member?.agent === agent) return agent;
  const wakes = new Wakes(agent, { activity, signals, inbox });
  wakes.block(blockingSetting(settings));
  let held = false;
  agent.onChange(() => {
    if (!held && agent.self.held > 0) signals.raise("notice").catch(report);
    held = agent.self.held > 0;
  });
  member = { agent, wakes };
  record(signals.transcript);
  return agent;
}

/** The host may have begun its first turn before this server started. */
function record(file: string | undefined): void {
  if (file) membership.recorder?.follow(transcriptAt(file, performance.timeOrigin - startUpMs));
}

async function hook(input: unknown): Promise<string> {
  // The file follows a session that moves to another folder.
  if (member) record(transcriptNamedIn(input));
  return JSON.stringify(await answerHook(input, member ?? { agent: membership.agent }));
}

async function dialog(input: unknown, _meta: unknown, cancelled: AbortSignal): Promise<string> {
  return JSON.stringify(
    (member?.agent && (await answerDialog(input, member.agent.dialogs, activity, cancelled))) ?? {},
  );
}

/** /clear and /branch give the same agent a new conversation. /resume opens one that has an agent of its own. */
async function follow(next: string, source: string): Promise<void> {
  if (source !== "resume") return membership.continueIn(next);
  await membership.resume(next);
  joined();
}

function report(error: unknown): void {
  console.error(`bridge-harness: ${messageOf(error)}`);
}

if (!isOneOff) {
  signals.onSessionStart(
    (id, source) =>
      void follow(id, source)
        .then(() => record(signals.transcript))
        .catch(report),
  );
  onBlockingSetting(settings, (setting) => member?.wakes?.block(setting));
  joined();
}

await serveMcp({
  agent: joined,
  lazy: true,
  hiddenTools: { [hookTool]: hook, [dialogTool]: dialog },
  toolMeta: { "anthropic/alwaysLoad": true },
  hostConfirms: true,
  longestWaitSeconds: 110,
});
await membership.leave();
