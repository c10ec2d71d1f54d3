import { fileURLToPath } from "node:url";
import type { DenyRules } from "@bridge-harness/core/guards";
import type { Turn, TurnTool } from "../backend.ts";

/** An MCP server for the host to start. It needs `variable`, which is in the environment of the turn. */
export interface ToolServer {
  readonly name: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly variable: string;
  /** The names of its tools. */
  readonly tools: readonly string[];
  /** Resolves once the host has taken in the list of its tools. */
  listed(): Promise<void>;
}

export const serverName = "bridge-worker";

/** A command may wait a day for its person. The turn's own timeout still holds. */
export const longestCallMs: number = 25 * 60 * 60 * 1000;
const variable = "BRIDGE_TOOLS";

/**
 * Runs a turn with its `lent` tools served to the host. At `read` and `edit` they include file tools that keep to the
 * project and to the deny rules, and the host's own must be switched off. There is no server if there are no tools.
 */
export async function lendTools<T>(
  turn: Turn,
  hostRules: DenyRules,
  use: (turn: Turn, server?: ToolServer) => Promise<T>,
): Promise<T> {
  const { permissions } = turn;
  const tools = permissions === "none" ? [] : (turn.tools ?? []).filter(({ lent }) => lent);
  let { system } = turn;
  if (permissions === "read" || permissions === "edit") {
    const { fileTools, describeFileTools } = await import("./files.ts");
    tools.push(...(await fileTools(turn, hostRules)));
    const note = describeFileTools(turn);
    system = system ? `${system}\n\n${note}` : note;
  }
  if (tools.length === 0) return use(turn);
  const args = [fileURLToPath(new URL("./relay.js", import.meta.url))];
  const server = {
    name: serverName,
    command: process.execPath,
    args,
    variable,
    tools: tools.map(({ name }) => name),
  };
  const { serveTools } = await import("./server.ts");
  return serveTools(tools, (address, listed) =>
    use({ ...turn, system, env: { ...turn.env, [variable]: address } }, { ...server, listed }),
  );
}

/** In a host that starts no MCP server: the tools that {@link lendTools} serves to this process. */
export async function borrowTools(env: Turn["env"]): Promise<TurnTool[]> {
  return (await import("./client.ts")).connectTools(env[variable] ?? "", longestCallMs);
}

export interface FileLimits {
  hides(path: string): Promise<boolean>;
  protects(path: string): boolean;
}

/** What the lent file tools would refuse, for a backend that has file tools of its own. None at `none` and `full`. */
export async function fileLimits(turn: Turn): Promise<FileLimits | undefined> {
  if (turn.permissions !== "read" && turn.permissions !== "edit") return undefined;
  return (await import("./files.ts")).openProject(turn, () => []);
}
