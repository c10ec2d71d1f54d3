// The MCP server that Gemini CLI starts. It holds the agent, and answers the hooks.

import { type Agent, BridgeError, Membership } from "@bridge-harness/kit";
import { serveHooks } from "@bridge-harness/kit/hooks";
import { serveMcp } from "@bridge-harness/mcp";
import { isWindows } from "@bridge-harness/system";
import { Doorbell } from "./doorbell.ts";
import { parseHookEvent } from "./hook-events.ts";
import { meeting } from "./meeting-place.ts";
import { missedStart } from "./missed-start.ts";
import { isOneOff } from "./one-off.ts";
import { shell } from "./shell.ts";
import { transcriptAt } from "./transcript.ts";
import { Turns } from "./turns.ts";

const membership = new Membership({
  host: "gemini",
  shell: { hostPid: process.ppid, variables: shell },
  denyRules: async (cwd) => (await import("./deny-rules.ts")).denyRules({ cwd, env: process.env }),
});
/** At start-up, the first hook and this server come within this time of each other. */
const startUpMs = 30_000;

const oneOff = await isOneOff(process.ppid);
let turns: Turns | undefined;

// Only hooks are told the session. By the time of the first, a resumed conversation has been loaded too.
let begin: (session: string | undefined) => void = () => {};
const session = new Promise<string | undefined>((resolve) => {
  begin = resolve;
});

async function join(): Promise<Agent> {
  const conversation = await session;
  const agent = membership.join({ conversation });
  turns ??= new Turns(agent, new Doorbell(oneOff), conversation !== undefined);
  return agent;
}

const stopHooks = await serveHooks(meeting(), async (line, gone) => {
  const event = parseHookEvent(line);
  begin(event.session_id);
  if (!oneOff) await join();
  if (event.source === "clear") membership.continueIn(event.session_id);
  if (event.transcript_path) membership.recorder?.follow(transcriptAt(event.transcript_path, event.session_id));
  return turns?.hook(event, gone) ?? {};
});

// With no hook in time, either this server was restarted or hooks are switched off.
const missed = await missedStart();
const beginWithoutHook = () => begin(missed?.event.session_id);
const mayCome = !isWindows && !(missed && missed.ageMs < startUpMs);
setTimeout(beginWithoutHook, mayCome ? startUpMs : 0).unref();

await serveMcp({
  // A one-off run joins only if it uses a tool.
  agent: oneOff ? join : join(),
  lazy: oneOff,
  hostConfirms: true,
  handOver: (batch) => turns?.handOver(batch),
  // On Esc, Gemini CLI stops waiting for a call and does not cancel it.
  abandoned: () => turns?.turnOver,
  async beforeCall(tool) {
    beginWithoutHook();
    await turns?.catchUp();
    if (tool === "read" && turns?.inSubagent) {
      throw new BridgeError("SUBAGENT", "the mail is for the main conversation. Leave it unread.");
    }
  },
});
await stopHooks();
process.exit();
