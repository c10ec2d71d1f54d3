// The MCP server that Gemini CLI starts. It holds the agent, and answers the hooks.
import { BridgeError, Membership } from "@bridge-harness/kit";
import { serveMcp } from "@bridge-harness/mcp";
import { missedStart, serveHooks } from "./hook-server.ts";
import { Turns } from "./turns.ts";

const membership = new Membership({ host: "gemini", shell: { hostPid: process.ppid } });
/** At start-up, the first hook and this server come within this time of each other. */
const startUpMs = 30_000;

// Only hooks are told the session. By the time of the first, a resumed conversation has been loaded too.
let begin: (session: string | undefined) => void = () => {};
const joined = new Promise<string | undefined>((resolve) => {
  begin = resolve;
}).then((conversation) => {
  const agent = membership.join({ conversation });
  return { agent, turns: new Turns(agent, conversation !== undefined) };
});

const stopHooks = await serveHooks(async (event, gone) => {
  begin(event.session_id);
  const { turns } = await joined;
  if (event.source === "clear") membership.continueIn(event.session_id);
  return turns.hook(event, gone);
});

// With no hook in time, either this server was restarted or hooks are switched off.
const missed = await missedStart();
const beginWithoutHook = () => begin(missed?.event.session_id);
setTimeout(beginWithoutHook, missed && missed.ageMs < startUpMs ? 0 : startUpMs).unref();

await serveMcp({
  agent: joined.then(({ agent }) => agent),
  hostConfirms: true,
  async beforeCall(tool) {
    beginWithoutHook();
    if (tool === "read" && (await joined).turns.inSubagent) {
      throw new BridgeError("SUBAGENT", "the mail is for the main conversation. Leave it unread.");
    }
  },
});
await stopHooks();
process.exit();
