import { acpHeadless, type Headless } from "@bridge-harness/headless";

/** An agent's rules come after all of the person's, and the last that matches counts. */
const ownAgent = (server: string): object => ({
  default_agent: server,
  agent: { [server]: { mode: "primary", permission: { "*": "deny", skill: "deny", [`${server}_*`]: "allow" } } },
  // A check may take half an hour.
  experimental: { mcp_timeout: 31 * 60 * 1000 },
});

export const headless: Headless = acpHeadless({
  name: "opencode",
  title: "OpenCode",
  command: ["opencode", "acp"],
  login: "run `opencode auth login`",
  confined: ({ server }) => ({ env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(ownAgent(server)) } }),
  caveats: [
    "The plugins and MCP servers in your OpenCode settings start.",
    "OpenCode 1 reports the tokens of only the last request of a turn.",
  ],
});
