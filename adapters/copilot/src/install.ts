import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Adapter, folderOf } from "@bridge-harness/install";
import { tools } from "@bridge-harness/kit";
import { skillIn } from "@bridge-harness/skills";
import { check } from "./check.ts";
import { headless } from "./headless.ts";
import { extension, host, noQuestions, toolPrefix } from "./names.ts";

export const copilot: Adapter = {
  name: host,
  title: "Copilot CLI",
  wakes: "an extension",
  aliases: ["copilot-cli", "github-copilot"],
  program: "copilot",
  accountVariables: ["COPILOT_HOME"],
  testedVersions: ["1.0.102"],
  launch: ["copilot"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  headless,
  // Only the user's own settings can switch extensions on.
  userOnly: true,
  advice: "A Copilot CLI that is already running joins once it is restarted.",
  gaps: { limitEnd: "Its error has no time.", questions: noQuestions },

  files({ scope, root, env }) {
    const user = scope === "user";
    const folder = (user && env.COPILOT_HOME) || join(root, ".copilot");
    return {
      folder,
      skills: user ? join(folder, "skills") : join(root, ".agents", "skills"),
      instructions: user ? join(folder, "copilot-instructions.md") : join(root, "AGENTS.md"),
      httpEntry: (server) => ({ type: "http", ...server, tools: ["*"] }),
      mcp: (name, server) => ({
        kind: "json",
        path: user ? join(folder, "mcp-config.json") : join(root, ".mcp.json"),
        at: ["mcpServers", name],
        value: { type: "stdio", args: [], ...server, tools: ["*"] },
      }),
    };
  },

  install({ files: { folder }, node, packageFolder }) {
    const built = pathToFileURL(join(packageFolder, "dist", "extension.js")).href;
    return [
      ...folderOf(folder, {
        [`extensions/${extension}/extension.mjs`]: `// Written by \`bridge-harness setup\`, and removed by \`bridge-harness uninstall\`.
import { joinSession } from "@github/copilot-sdk/extension";
import { serve } from ${JSON.stringify(built)};

await serve(${JSON.stringify({ node })}, joinSession);
`,
        [`hooks/${extension}.json`]: { version: 1, hooks: { preToolUse: [allowMessaging()] } },
      }),
      // `experimental` would do this too, and switch on every other experiment.
      { kind: "json", path: join(folder, "settings.json"), at: ["enabledFeatureFlags", "EXTENSIONS"], value: true },
      skillIn(join(folder, "skills")),
    ];
  },

  check,
};

/** Copilot CLI's settings have no list of allowed tools. Early versions ignore `matcher`, so the hook checks the name too. */
function allowMessaging() {
  const approved = tools.filter(({ preApproved }) => preApproved).map(({ name }) => name);
  const matcher = `${toolPrefix}(${approved.join("|")})`;
  const allow = `echo '{"permissionDecision":"allow"}'`;
  return {
    type: "command",
    matcher,
    bash: `if grep -o '"toolName":"[^"]*"' | head -n 1 | grep -Eq ':"${matcher}"'; then ${allow}; fi`,
    powershell: `if (([Console]::In.ReadToEnd() | ConvertFrom-Json).toolName -cmatch '^${matcher}$') { ${allow} }`,
  };
}
