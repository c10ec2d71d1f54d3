import { BridgeError } from "@bridge-harness/core";
import { ancestry } from "./ancestry.ts";
import { living, type Resident, residents } from "./residents.ts";

/** Each names the conversation whose shell this is. A worker's own comes first: its host sets another beside it. */
const conversationVariables = ["BRIDGE_WORKER", "CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID", "OPENCODE_SESSION_ID"];
/** These say only that a host started the shell. */
const hostVariables = ["GEMINI_CLI", "OPENCODE", "BRIDGE_JOINED_CLIENT", "BRIDGE_CHECK"];

/**
 * The agent whose shell this process runs in, or the refusal if that is an agent which cannot be told.
 * Undefined in a person's terminal or script.
 */
export async function findShell(env: NodeJS.ProcessEnv): Promise<Resident | BridgeError | undefined> {
  const all = residents(env);
  const sign = [...conversationVariables, ...hostVariables].find((name) => env[name]);
  if (all.length === 0 && !sign) return undefined;
  const named = (among: readonly Resident[]): Resident[] =>
    conversationVariables.flatMap((name) =>
      among.filter(({ conversations }) => conversations.includes(env[name] ?? "")),
    );

  const { pids, inTerminal } = ancestry();
  for (const pid of pids) {
    const hosted = await living(all.filter(({ hostPid }) => hostPid === pid));
    if (hosted.length === 0) continue;
    const only = hosted.length === 1 ? hosted.find(({ shared }) => !shared) : undefined;
    return named(hosted)[0] ?? only ?? unknown("its host serves several conversations, and names none that has joined");
  }
  // A terminal keeps the variables of whatever started its multiplexer or editor, which may have been an agent.
  if (!sign || inTerminal) return undefined;
  return (await living(named(all)))[0] ?? unknown(`${sign} is set, but no agent that has joined this bridge matches`);
}

/** Whether a model may be running this process, and reading what it prints. */
export async function inAgentShell(env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await findShell(env)) !== undefined;
}

function unknown(cause: string): BridgeError {
  const remedy = "Use the bridge's tools, or set BRIDGE_AGENT_ID to speak as an agent of your own";
  return new BridgeError("UNKNOWN_SPEAKER", `this is an agent's shell, but whose is not known: ${cause}. ${remedy}.`);
}
