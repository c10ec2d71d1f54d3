import { mkdir, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { bridgeHome } from "@bridge-harness/system";
import type { Turn } from "../backend.ts";
import type { Program } from "../program.ts";
import { longestCallMs, serverName, type ToolServer } from "../tools/lend.ts";
import type { AcpAgent } from "./agent.ts";

export interface Launch extends Pick<Program, "command" | "args" | "cwd" | "env"> {
  /** For the session. Empty if the agent takes them from its settings. */
  readonly mcpServers: McpServer[];
  /** The model to choose in the session. */
  readonly model?: string;
}

export async function launchOf(agent: AcpAgent, turn: Turn, scratch: string, server?: ToolServer): Promise<Launch> {
  const isConfined = turn.permissions !== "full";
  const mcp = server && {
    command: server.command,
    args: [...server.args],
    env: { [server.variable]: turn.env[server.variable] ?? "" },
  };
  const mcpFile = join(scratch, "mcp.json");
  const entry = mcp && { ...mcp, timeout: longestCallMs, ...agent.mcpEntry };
  await writeFile(mcpFile, JSON.stringify({ mcpServers: { [serverName]: entry } }));
  const variables = Object.entries(mcp?.env ?? {}).map(([name, value]) => ({ name, value }));

  const start = { env: turn.env, model: turn.model, server: serverName, mcp, mcpFile, longestCallMs };
  const settings = agent.settings?.(start);
  const limits = isConfined ? agent.confined?.(start) : undefined;
  const [program = "", ...args] = agent.command;
  return {
    command: turn.program ?? program,
    args: [...args, ...(settings?.args ?? []), ...(limits?.args ?? [])],
    cwd: isConfined ? await emptyFolder(turn) : turn.cwd,
    env: { ...turn.env, ...settings?.env, ...limits?.env },
    mcpServers: mcp && !agent.serverInSettings ? [{ ...mcp, name: serverName, env: variables }] : [],
    model: (settings?.model ?? turn.model) || undefined,
  };
}

/**
 * Below `full` the agent does not run in the project, whose hooks, plugins and instruction files it would load.
 * The folder lasts, since sessions are filed under it.
 */
async function emptyFolder({ env }: Turn): Promise<string> {
  const folder = join(bridgeHome(env), "empty");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return realpath(folder);
}
