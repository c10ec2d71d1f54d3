import { join } from "node:path";
import { type Adapter, type Change, type CheckContext, type Finding, folderOf } from "@bridge-harness/install";
import { tools } from "@bridge-harness/kit";
import { skillIn } from "@bridge-harness/skills";
import { denyRules } from "./deny-rules.ts";
import { claudeHeadless } from "./headless.ts";
import { configFolder, host, plugin, serverId, toolPrefix } from "./names.ts";
import { pluginFiles } from "./plugin.ts";
import { blockingSetting, settingsFiles } from "./settings.ts";

export const claudeCode: Adapter = {
  name: host,
  title: "Claude Code",
  wakes: "its inbox socket, or else a hook",
  aliases: ["claude"],
  program: "claude",
  accountVariables: ["CLAUDE_CONFIG_DIR"],
  testedVersions: ["2.1.358"],
  launch: ["claude"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  denyRules,
  headless: claudeHeadless,
  gaps: {
    limitEnd: "It gives the end of a subscription's limit, and none with an API key.",
    sideRequests: "Its transcript leaves out its requests for a summary, a title or a safety check.",
    stopCommand: "Only Esc stops a running command. The turn stops after it, and `interrupt` says so.",
  },

  files({ scope, root, env }) {
    const user = scope === "user";
    const folder = user ? configFolder(env, root) : join(root, ".claude");
    const servers = user ? join(env.CLAUDE_CONFIG_DIR || root, ".claude.json") : join(root, ".mcp.json");
    return {
      folder,
      skills: join(folder, "skills"),
      instructions: join(user ? folder : root, "CLAUDE.md"),
      httpEntry: (server) => ({ type: "http", ...server }),
      mcp: (name, server) => ({ kind: "json", path: servers, at: ["mcpServers", name], value: { ...server } }),
    };
  },

  install(context) {
    const { files, scope } = context;
    // Claude Code loads a plugin that lies in its skills folder, with no marketplace and no entry in its settings.
    const folder = join(files.folder, "skills", plugin);
    const path = join(files.folder, scope === "user" ? "settings.json" : "settings.local.json");
    const allowed = tools
      .filter(({ preApproved }) => preApproved)
      .map(({ name }): Change => ({ kind: "json-item", path, at: ["permissions", "allow"], value: toolPrefix + name }));
    // A project's servers start only once they are approved.
    if (scope === "project") allowed.push({ kind: "json-item", path, at: ["enabledMcpjsonServers"], value: serverId });
    return [...folderOf(folder, pluginFiles(context)), skillIn(join(folder, "skills")), ...allowed];
  },

  async check(context) {
    return [await checkServer(context), ...checkSettings(context)];
  },
};

async function checkServer({ run }: CheckContext): Promise<Finding> {
  const { output } = await run("mcp", "get", serverId);
  if (/✔ Connected/.test(output))
    return { status: "ok", message: "Claude Code loads the plugin and starts its server" };
  return {
    status: "failure",
    message: `Claude Code does not start the plugin's server: ${output.trim().replace(/\s+/g, " ").slice(0, 300)}`,
    remedy: `Enable ${plugin} under /plugin and /mcp in Claude Code, or update Claude Code.`,
  };
}

function checkSettings({ env, root, scope }: CheckContext): Finding[] {
  const files = settingsFiles(configFolder(env, env.HOME), scope === "project" ? root : process.cwd());
  const setting = blockingSetting(files);
  if (!setting) return [];
  const remedy = "Remove that setting if mail should wake Claude Code.";
  return [{ status: "warning", message: `mail cannot wake Claude Code: ${setting}`, remedy }];
}
