import { isatty } from "node:tty";
import { BridgeError } from "@bridge-harness/core";
import { isWindows } from "@bridge-harness/system";
import { ancestry, type Process } from "./ancestry.ts";
import { cameThroughShell, mayBeTyped } from "./plain-client.ts";
import { type HostShell, living, type Resident, residents } from "./residents.ts";

/** Ours come first: a worker's host sets a variable of its own beside ours. */
const ownShells: readonly HostShell[] = [
  { conversation: "BRIDGE_WORKER" },
  { sign: "BRIDGE_JOINED_CLIENT" },
  { sign: "BRIDGE_CHECK" },
];

/**
 * The agent whose shell this process runs in, or the refusal if that is an agent which cannot be told.
 * Undefined in a person's terminal or script. `hosts` are those to look out for even if none has joined.
 */
export async function findShell(
  env: NodeJS.ProcessEnv,
  hosts: readonly HostShell[] = [],
): Promise<Resident | BridgeError | undefined> {
  const all = residents(env);
  const shells = [...ownShells, ...hosts, ...all.flatMap(({ variables }) => variables ?? [])];
  const setOf = (kind: keyof HostShell): string[] =>
    shells.flatMap((shell) => shell[kind] ?? []).filter((name) => env[name]);
  const [terminalSign] = setOf("terminalSign");
  const [sign] = [...setOf("conversation"), ...setOf("sign"), ...setOf("terminalSign")];
  if (all.length === 0 && !sign) return undefined;
  const named = (among: readonly Resident[]): Resident[] =>
    setOf("conversation").flatMap((name) =>
      among.filter(({ conversations }) => conversations.includes(env[name] ?? "")),
    );

  const { ancestors, inTerminal } = ancestry();
  for (const [depth, { pid }] of ancestors.entries()) {
    const between = ancestors.slice(0, depth);
    const hosted = servingShells(await living(all.filter(({ hostPid }) => hostPid === pid)), between, env);
    if (hosted.length === 0) continue;
    if (hosted[0]?.client && !terminalSign && mayBeTyped(between)) {
      return unknown("an MCP client opened this terminal, for its model or for you. If for you, use one outside it");
    }
    const only = hosted.length === 1 ? hosted.find(({ shared }) => !shared) : undefined;
    return named(hosted)[0] ?? only ?? unknown("its host serves several conversations, and names none that has joined");
  }
  if (!sign && isWindows && !hasConsole() && (await living(all.filter(isUnseenClient))).length > 0) {
    return unknown("an MCP client is running, and Windows does not say whether it started this command");
  }
  // A terminal keeps the variables of whatever started its multiplexer or editor, which may have been an agent.
  if (!sign || (inTerminal && !terminalSign)) return undefined;
  return (await living(named(all)))[0] ?? unknown(`${sign} is set, but no agent that has joined this bridge matches`);
}

/** Whether a model may be running this process, and reading what it prints. */
export async function inAgentShell(env: NodeJS.ProcessEnv, hosts?: readonly HostShell[]): Promise<boolean> {
  return (await findShell(env, hosts)) !== undefined;
}

/** A person's command has a console even if its output is piped. A model's has none. */
function hasConsole(): boolean {
  return [0, 1, 2].some(isatty);
}

/** A plain client that sets no variable in its shells. One that started this process itself is a person's program. */
function isUnseenClient({ client, variables, hostPid }: Resident): boolean {
  return client !== undefined && !variables && hostPid !== process.ppid;
}

/** Of one process's agents. A host that has an adapter may start the plain server too. */
function servingShells(hosted: readonly Resident[], between: readonly Process[], env: NodeJS.ProcessEnv): Resident[] {
  const adapted = hosted.filter(({ client }) => !client);
  if (adapted.length > 0) return adapted;
  return hosted.filter(({ client }) => client === "host" || cameThroughShell(between, env));
}

function unknown(cause: string): BridgeError {
  const remedy = "Use the bridge's tools, or set BRIDGE_AGENT_ID to speak as an agent of your own";
  return new BridgeError("UNKNOWN_SPEAKER", `this is an agent's shell, but whose is not known: ${cause}. ${remedy}.`);
}
