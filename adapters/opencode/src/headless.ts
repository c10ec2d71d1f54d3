import { type AcpSettings, type AcpStart, acpHeadless, type Headless } from "@bridge-harness/headless";
import { parseTypedJson } from "@bridge-harness/system/json";

const variable = "OPENCODE_CONFIG_CONTENT";

/** Only its settings can give our MCP server a long timeout, and have version 2 offer its tools directly. */
function configured({ env, server, mcp, longestCallMs }: AcpStart, more: object = {}): AcpSettings {
  const entry = mcp && { type: "local", command: [mcp.command, ...mcp.args], environment: mcp.env, codemode: false };
  const ours = { mcp: entry && { [server]: entry }, experimental: { mcp_timeout: longestCallMs }, ...more };
  const theirs = parseTypedJson(env[variable] || "{}", variable, [], "INVALID_INPUT");
  return { env: { [variable]: JSON.stringify(Object.assign({}, theirs, ours)) } };
}

export const headless: Headless = acpHeadless({
  name: "opencode",
  title: "OpenCode",
  command: ["opencode", "acp"],
  login: "run `opencode auth login`",
  settings: configured,
  confined(start) {
    // An agent's rules come after all of the person's, and the last that matches counts.
    const agent = { mode: "primary", permission: { "*": "deny", [`${start.server}_*`]: "allow" } };
    return configured(start, {
      default_agent: start.server,
      agent: { [start.server]: agent },
      plugins: ["-opencode.tool.skill"],
    });
  },
  serverInSettings: true,
  startsServersLate: true,
  caveats: [
    "The plugins and MCP servers in your OpenCode settings start.",
    "OpenCode 1 reports the tokens of only the last request of a turn.",
  ],
});
