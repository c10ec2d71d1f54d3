import { join } from "node:path";
import { type Adapter, type CheckContext, type Finding, folderOf } from "@bridge-harness/install";
import { bridgeHome, brokerVariables, notifyVariables, tools } from "@bridge-harness/kit";
import { skillIn } from "@bridge-harness/skills";
import { isWindows } from "@bridge-harness/system";
import { quote } from "shlex";
import manifest from "../package.json" with { type: "json" };
import { denyRules } from "./deny-rules.ts";
import { geminiHeadless } from "./headless.ts";
import { askingTools, editTools, subagentTool } from "./hook-events.ts";

const name = "bridge-harness";

/** Gemini CLI keeps from an MCP server each variable that looks secret, unless the server's entry names it. */
const looksSecret = /URL|TOKEN|SECRET|PASSWORD|KEY|AUTH|CRED|PRIVATE|CERT/;

export const gemini: Adapter = {
  name: "gemini",
  title: "Gemini CLI",
  wakes: "a guarded doorbell, in tmux or under `bridge-harness wrap gemini`",
  aliases: ["gemini-cli"],
  program: "gemini",
  accountVariables: ["GEMINI_CLI_HOME"],
  testedVersions: ["0.72.0"],
  launch: ["gemini"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  denyRules,
  // Gemini CLI reads neither extensions nor policies from a project.
  userOnly: true,
  advice: isWindows
    ? "On Windows it cannot be woken: it gets its mail when it calls `read`."
    : "Mail wakes Gemini CLI in tmux, or in any terminal when it is started as `bridge-harness wrap gemini`.",
  headless: geminiHeadless,
  gaps: { sideRequests: "Its transcript leaves out its requests for a summary or a choice of model." },

  files({ root, scope, env }) {
    const isUser = scope === "user";
    const folder = join((isUser && env.GEMINI_CLI_HOME) || root, ".gemini");
    return {
      folder,
      skills: isUser ? join(folder, "skills") : join(root, ".agents", "skills"),
      instructions: join(isUser ? folder : root, "GEMINI.md"),
      httpEntry: (server) => ({ type: "http", ...server }),
      mcp: (key, server) => ({
        kind: "json",
        path: join(folder, "settings.json"),
        at: ["mcpServers", key],
        value: { ...server },
      }),
    };
  },

  // The files are copied in, since `gemini extensions install` would also trust the current folder.
  async install({ files, node, packageFolder, env }) {
    const extension = join(files.folder, "extensions", name);
    const meetingPlace = join(bridgeHome(env), "gemini");
    const args = (script: string) => [join(packageFolder, "dist", script), meetingPlace];
    // With `exec`, a hook has the same parent as the server, and finds it by that.
    // Gemini CLI takes the shell's "not found" for a hook's refusal, and would block every prompt.
    const command = `command -v ${quote(node)} >/dev/null || exit 0; exec ${[node, ...args("hook.cjs")].map(quote).join(" ")}`;
    const hook = (matcher?: string) => [{ matcher, hooks: [{ name, type: "command", command }] }];
    const hooks = {
      SessionStart: hook(),
      BeforeAgent: hook(),
      BeforeTool: hook(`^(${[...editTools, ...askingTools, subagentTool].join("|")})$`),
      Notification: hook(),
      AfterTool: hook(),
      AfterAgent: hook(),
      // With "auto" it fires before every request, whether anything is then compressed or not.
      PreCompress: hook("manual"),
    };
    // Gemini CLI goes on asking the person before each spawn.
    const approved = tools.map((tool) => tool.name).filter((tool) => tool !== "spawn_agent");
    const rule = [
      `mcpName = "${name}"`,
      `toolName = ${JSON.stringify(approved)}`,
      'decision = "allow"',
      "priority = 100",
    ];
    const declared = Object.entries(await brokerVariables(env));
    const secrets = declared.filter(([variable, kind]) => kind === "secret" || looksSecret.test(variable));
    const names = [...secrets.map(([variable]) => variable), ...notifyVariables];
    const passed = Object.fromEntries(names.map((variable) => [variable, `\${${variable}:-}`]));
    return [
      ...folderOf(extension, {
        "gemini-extension.json": {
          name,
          version: manifest.version,
          description: "Message other coding agents.",
          mcpServers: { [name]: { command: node, args: args("server.js"), env: passed } },
        },
        // PowerShell, which runs them there, has no `exec`.
        ...(!isWindows && { "hooks/hooks.json": { hooks } }),
      }),
      skillIn(join(extension, "skills")),
      // An extension's own policies may not allow anything.
      ...folderOf(files.folder, { [`policies/${name}.toml`]: ["[[rule]]", ...rule, ""].join("\n") }),
    ];
  },

  check,
};

async function check({ run }: CheckContext): Promise<Finding[]> {
  const { output } = await run("mcp", "list");
  const line = output.split("\n").find((candidate) => candidate.includes(`${name} (from ${name})`));
  if (line?.includes("Connected")) return [{ status: "ok", message: "Gemini CLI starts the bridge's MCP server." }];
  if (!line) {
    const remedy = `Run \`gemini extensions enable ${name}\`.`;
    return [{ status: "failure", message: "Gemini CLI does not load the extension.", remedy }];
  }
  const message = `Gemini CLI does not start the bridge's MCP server here (${line.split(" - ").at(-1)?.trim()}).`;
  const remedy = `Trust this folder with /permissions, and run \`gemini mcp enable ${name}\`.`;
  return [{ status: "failure", message, remedy }];
}
