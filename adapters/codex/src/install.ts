import { join } from "node:path";
import type { Adapter, Json } from "@bridge-harness/install";
import { brokerVariables, notifyVariables, tools } from "@bridge-harness/kit";
import { skillIn } from "@bridge-harness/skills";
import { denyRules } from "./deny-rules.ts";
import { guardedCommand } from "./guard.ts";
import { codexHeadless } from "./headless.ts";
import { codexHome, host, server, ticketsName } from "./names.ts";

/**
 * Codex passes on only the variables that are named, and takes them from the terminal that started its daemon. So none
 * that says who an agent is may be here: every thread would get it. The brokers' variables are added to these.
 */
const variables = [
  "CODEX_HOME NODE_EXTRA_CA_CERTS BRIDGE_HOME BRIDGE_HOP_LIMIT",
  // For `spawn_agent` to open a pane.
  "TMUX ZELLIJ ZELLIJ_SESSION_NAME ZELLIJ_SOCKET_DIR XDG_RUNTIME_DIR",
  "CMUX_SOCKET_PATH CMUX_BUNDLED_CLI_PATH CMUX_WORKSPACE_ID CMUX_SOCKET_CAPABILITY CMUX_SOCKET_PASSWORD",
].flatMap((names) => names.split(" "));

/** Starts Codex with its ticket's mark. One that is read-only exits at that, with the ticket untaken, and goes without. */
const marked = [
  // A thread that is resumed has its ticket already.
  '[ "$1" = resume ] && exec codex "$@"',
  `m="$BRIDGE_HOME/${ticketsName}/marks/$BRIDGE_AGENT_ID"`,
  'codex "$@" --add-dir "$m" || { mv "$m.json" "$m.unmarked" 2>/dev/null && exec codex "$@"; }',
].join("; ");

export const codex: Adapter = {
  name: host,
  title: "Codex",
  wakes: "its app-server daemon",
  program: "codex",
  accountVariables: ["CODEX_HOME"],
  testedVersions: ["0.177.3"],
  launch: ["sh", "-c", marked, "codex"],
  launchFlags: "dist/launch.js",
  spawnHooks: "dist/tickets.js",
  module: import.meta.url,
  denyRules,
  headless: codexHeadless,
  gaps: {
    clearing: "`/clear` starts a new thread, which is another agent.",
    sideRequests: "It does not record its request for a title.",
    shell: "Its sandbox blocks sockets, so the command fails there.",
  },
  // The daemon reads `thread_unload_delay_secs` from the user's settings alone.
  userOnly: true,
  advice: 'If Codex has run since this machine started, close it and run "codex app-server daemon stop" once.',

  files({ scope, root, env }) {
    const user = scope === "user";
    const folder = user ? codexHome(env, root) : join(root, ".codex");
    const path = join(folder, "config.toml");
    return {
      folder,
      skills: user ? join(folder, "skills") : join(root, ".agents", "skills"),
      instructions: join(user ? folder : root, "AGENTS.md"),
      httpEntry: ({ url, headers }) => ({ url, ...(headers && { http_headers: headers }) }),
      mcp: (name, entry) => ({ kind: "toml", path, at: ["mcp_servers", name], value: { ...entry } }),
    };
  },

  async install({ files, node, packageFolder, env }) {
    const path = join(files.folder, "config.toml");
    const approved = tools.filter(({ preApproved }) => preApproved);
    const entry: Json = {
      ...guardedCommand(node, join(packageFolder, "dist", "server.js")),
      env_vars: [...variables, ...notifyVariables, ...Object.keys(await brokerVariables(env))],
      // Otherwise it starts only when first used, and a thread that was never prompted could not be woken.
      required: true,
      startup_timeout_sec: 60,
      // Otherwise current models never see the tools.
      omit_tools_from: ["deferred", "code_mode"],
      default_tools_approval_mode: "prompt",
      // Without the limit, Codex cuts the middle out of long mail that is already marked as delivered.
      tools: Object.fromEntries(
        approved.map(({ name }) => [name, { approval_mode: "approve", output_token_limit: 20_000 }]),
      ),
    };
    return [
      { kind: "toml", path, at: ["mcp_servers", server], value: entry },
      // For this long after its terminal closes, a thread can still be woken, with nobody watching. The default is 60.
      { kind: "toml", path, at: ["thread_unload_delay_secs"], value: 1, optional: true },
      skillIn(join(files.folder, "skills")),
    ];
  },

  async check({ run }) {
    const { ok, output } = await run("mcp", "get", server, "--json");
    if (ok && /"enabled":\s*true/.test(output)) return [{ status: "ok", message: "Codex takes up the server's entry" }];
    const cause = ok ? "it is disabled" : output.trim().replace(/\s+/g, " ").slice(-300);
    const remedy = `Correct [mcp_servers.${server}] in Codex's config.toml, or update Codex.`;
    return [{ status: "failure", message: `Codex does not take up the server's entry: ${cause}`, remedy }];
  },
};
