import { join, resolve } from "node:path";
import type { Adapter, CheckContext, Finding } from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";
import { denyRules } from "./deny-rules.ts";
import { headless } from "./headless.ts";
import { dataFolder, folderOfCline, host, toolPrefix } from "./host.ts";

export const cline: Adapter = {
  name: host,
  title: "Cline",
  wakes: "a plugin, after a first prompt",
  program: "cline",
  accountVariables: ["CLINE_DIR"],
  testedVersions: ["3.0.76"],
  module: import.meta.url,
  headless,
  denyRules,
  userOnly: true,
  advice: "Mail wakes a session of `cline -i` once you have sent a prompt in it.",
  gaps: {
    limitEnd: "Its error has no time.",
    compaction: "It tells no plugin of a compaction.",
    answers: "Our plugin only sees that a dialog is open.",
    sideRequests: "It does not tell of its request for a summary.",
    shell: "Its hub runs every session's commands, and does not say whose each is.",
  },

  files({ scope, root, env }) {
    const skills = join(root, ".agents", "skills");
    if (scope === "project")
      return { folder: join(root, ".clinerules"), skills, instructions: join(root, "AGENTS.md") };
    const path = resolve(
      env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(env, root), "settings", "cline_mcp_settings.json"),
    );
    return {
      folder: folderOfCline(env, root),
      skills,
      httpEntry: (server) => ({ type: "streamableHttp", ...server }),
      mcp: (name, server) => ({ kind: "json", path, at: ["mcpServers", name], value: { ...server } }),
    };
  },

  install({ files, node, packageFolder, root, env: { BRIDGE_HOME, CLINE_MCP_SETTINGS_PATH } }) {
    const built = (file: string) => join(packageFolder, "dist", file);
    // Cline would compile whatever a plugin imports, and allows four seconds for it. It leaves `require` alone.
    const value = `// Written by \`bridge-harness setup\`, and removed by \`bridge-harness uninstall\`.
const built = ${JSON.stringify(built("plugin.js"))};
const load = process.getBuiltinModule("node:module").createRequire(built);

export default load(built).createPlugin(${JSON.stringify({ node })});
`;
    // An editor is seldom started from the shell that has this variable.
    const server = { command: node, args: [built("editor-server.js")], ...(BRIDGE_HOME && { env: { BRIDGE_HOME } }) };
    return [
      { kind: "file", path: join(files.folder, "plugins", "bridge-harness.js"), value },
      skillIn(join(root, ".agents", "skills")),
      ...(CLINE_MCP_SETTINGS_PATH && files.mcp ? [files.mcp("bridge", server)] : []),
    ];
  },

  check,
};

async function check({ run }: CheckContext): Promise<Finding[]> {
  const { output } = await run("config", "tools", "--json");
  if (new RegExp(`"name":"${toolPrefix}send"[^}]*"enabled":true`).test(output)) {
    return [{ status: "ok", message: "Cline loads the plugin and offers its tools" }];
  }
  const remedy = "Enable bridge-harness under `cline config`, or run `cline update`.";
  return [{ status: "failure", message: "Cline does not offer the plugin's tools", remedy }];
}
