import type { AgentOptions } from "@bridge-harness/core";
import type { HostShell } from "@bridge-harness/shell";

/** The hosts of `mcp-hosts.ts`, by a word of the name that each gives as an MCP client. */
export const plainClients: Readonly<Record<string, HostShell>> = {
  cursor: { terminalSign: "CURSOR_AGENT" },
  openharness: {},
};

/** For an agent whose host is not known: the rules of all hosts. They are loaded when a file is first attached. */
export const everyHostsRules: AgentOptions["denyRules"] = async (cwd) => {
  const { env } = process;
  const adapters = await (await import("./hosts.ts")).allAdapters(env);
  return adapters.flatMap(({ denyRules }) => denyRules?.({ cwd, env }) ?? []);
};
