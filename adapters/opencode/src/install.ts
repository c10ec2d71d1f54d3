import { join } from "node:path";
import { type Adapter, type Change, type Json, loaderFile } from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";
import { check, isSecond } from "./check.ts";
import { denyRules } from "./deny-rules.ts";
import { noForms } from "./dialog.ts";
import { headless } from "./headless.ts";

export const opencode: Adapter = {
  name: "opencode",
  title: "OpenCode",
  wakes: "a plugin",
  program: "opencode",
  accountVariables: ["XDG_CONFIG_HOME"],
  testedVersions: ["1.19.5", "2.2.5"],
  launch: ["opencode"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  headless,
  denyRules,
  gaps: {
    questions: noForms,
    stoppedRequests: "It tells of a request once its tools have ended, and may not if they are stopped.",
    sideRequests: "It does not tell of its request for a title.",
  },
  advice: "An OpenCode that is already running joins once it is restarted.",
  files({ scope, root, env }) {
    const user = scope === "user";
    const folder = user ? join(env.XDG_CONFIG_HOME || join(root, ".config"), "opencode") : join(root, ".opencode");
    return {
      folder,
      skills: join(folder, "skills"),
      instructions: join(user ? folder : root, "AGENTS.md"),
      httpEntry: (server) => ({ type: "remote", ...server }),
      mcp: (name, { command, args = [], env: environment }) => ({
        kind: "json",
        path: join(user ? folder : root, "opencode.json"),
        at: ["mcp", name],
        value: { type: "local", command: [command, ...args], ...(environment && { environment }) },
      }),
    };
  },
  // One set of files serves both versions, so that upgrading OpenCode needs no new setup.
  async install({ files: { folder }, node, packageFolder, hostVersion }) {
    const loader = (path: string, module: string, otherwise: string, options?: Json) =>
      loaderFile({
        path: join(folder, path),
        module: join(packageFolder, "dist", module),
        create: "createPlugin",
        options,
        otherwise,
      });
    const terminal = (path: string) =>
      loader(path, "tui.js", '{ id: "bridge-terminal-not-loaded", async tui() {}, setup() {} }');
    // Version 1 finds no plugin for its terminal by itself. Version 2 would copy this entry into its own cli.json.
    const listed: Change[] = [
      terminal("bridge-harness-tui.js"),
      { kind: "json-item", path: join(folder, "tui.json"), at: ["plugin"], value: "./bridge-harness-tui.js" },
    ];
    return [
      loader(
        "plugins/bridge-harness.js",
        "server.js",
        '{ id: "bridge-not-loaded", server: async () => ({}), setup() {} }',
        { node },
      ),
      terminal("plugins/bridge-harness-terminal/tui.js"),
      ...(isSecond(await hostVersion?.()) ? [] : listed),
      skillIn(join(folder, "skills")),
    ];
  },
  check,
};
