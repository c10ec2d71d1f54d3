import { join } from "node:path";
import { type Adapter, folderOf } from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";

const header = "// Written by `bridge-harness setup`, and removed by `bridge-harness uninstall`.";

export const opencode: Adapter = {
  name: "opencode",
  title: "OpenCode",
  program: "opencode",
  accountVariables: ["XDG_CONFIG_HOME"],
  testedVersions: ["1.19.5"],
  launch: ["opencode"],
  module: import.meta.url,
  gaps: {},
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
  // OpenCode finds server plugins in `plugins`, but a plugin for its terminal interface has to be listed.
  install({ files: { folder }, node, packageFolder }) {
    const built = (file: string) => JSON.stringify(join(packageFolder, "dist", file));
    return [
      ...folderOf(folder, {
        "plugins/bridge-harness.js": `${header}
import { createPlugin } from ${built("server.js")};

export default createPlugin(${JSON.stringify({ node })});
`,
        "bridge-harness-tui.js": `${header}\nexport { default } from ${built("tui.js")};\n`,
      }),
      { kind: "json-item", path: join(folder, "tui.json"), at: ["plugin"], value: "./bridge-harness-tui.js" },
      skillIn(join(folder, "skills")),
    ];
  },
};
