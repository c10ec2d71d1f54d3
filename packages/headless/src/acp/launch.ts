import { mkdir, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { bridgeHome } from "@bridge-harness/system";
import type { Turn } from "../backend.ts";
import type { Program } from "../program.ts";
import { longestCallMs, serverName, type ToolServer } from "../tools/lend.ts";
import type { AcpAgent } from "./agent.ts";

export interface Launch extends Pick<Program, "command" | "args" | "cwd" | "env"> {
  /** For the session. Empty if the agent takes them from a file. */
  readonly mcpServers: McpServer[];
  /** The model to choose in the session. */
  readonly model?: string;
}

export async function launchOf(agent: AcpAgent, turn: Turn, scratch: string, server?: ToolServer): Promise<Launch> {
  const isConfined = turn.permissions !== "full";
  const servers = (server ? [server] : []).map(({ name, command, args, variable }) => {
    return { name, command, args: [...args], env: [{ name: variable, value: turn.env[variable] ?? "" }] };
  });
  const entries = servers.map(({ name, command, args, env }) => {
    const variables = Object.fromEntries(env.map((variable) => [variable.name, variable.value]));
    return [name, { command, args, env: variables, timeout: longestCallMs, ...agent.mcpEntry }];
  });
  const mcpFile = join(scratch, "mcp.json");
  await writeFile(mcpFile, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));

  const start = { env: turn.env, model: turn.model, server: serverName, mcpFile };
  const settings = agent.settings?.(start);
  const limits = isConfined ? agent.confined?.(start) : undefined;
  const [program = "", ...args] = agent.command;
  return {
    command: turn.program ?? program,
    args: [...args, ...(settings?.args ?? []), ...(limits?.args ?? [])],
    cwd: isConfined ? await emptyFolder(turn) : turn.cwd,
    env: { ...turn.env, ...settings?.env, ...limits?.env },
    mcpServers: agent.mcpEntry ? [] : servers,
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
