import { join } from "node:path";
import { type Adapter, type Change, type CheckContext, type Finding, folderOf } from "@bridge-harness/install";
import { bridgeHome, tools } from "@bridge-harness/kit";
import { skillIn } from "@bridge-harness/skills";
import { isWindows } from "@bridge-harness/system";
import { quote } from "shlex";
import manifest from "../package.json" with { type: "json" };
import { denyRules } from "./deny-rules.ts";
import { headless } from "./headless.ts";
import { homeOf } from "./host.ts";
import {
  doorbell,
  doorbellCommand,
  editTools,
  eventsKind,
  extension,
  host,
  inputKind,
  noChoices,
  pidVariable,
  server,
  toolPrefix,
} from "./names.ts";

export const qwen: Adapter = {
  name: host,
  title: "Qwen Code",
  wakes: "its input file",
  aliases: ["qwen-code"],
  program: "qwen",
  accountVariables: ["QWEN_HOME"],
  testedVersions: ["0.24.4"],
  launch: ["qwen"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  headless,
  denyRules,
  // Qwen Code reads no extensions from a project.
  userOnly: true,
  advice: isWindows
    ? "Restart it if it is running. On Windows it cannot be woken: it gets its mail when it calls `read`."
    : "A Qwen Code that is already running joins once it is restarted.",
  gaps: {
    questions: noChoices,
    interrupt: "Only Esc stops its turn.",
    stopCommand: "Only Esc stops its turn.",
    limitEnd: "Its error has no time.",
  },

  files({ scope, root, env }) {
    const user = scope === "user";
    const folder = user ? homeOf(env, root) : join(root, ".qwen");
    return {
      folder,
      skills: join(folder, "skills"),
      instructions: join(user ? folder : root, "QWEN.md"),
      httpEntry: ({ url, headers }) => ({ httpUrl: url, ...(headers && { headers }) }),
      mcp: (name, entry) => ({
        kind: "json",
        path: join(folder, "settings.json"),
        at: ["mcpServers", name],
        value: { ...entry },
      }),
    };
  },

  install({ files, node, packageFolder, env }) {
    const folder = join(files.folder, "extensions", extension);
    const path = join(files.folder, "settings.json");
    const meetingPlace = join(bridgeHome(env), host);
    const args = (script: string) => [join(packageFolder, "dist", script), meetingPlace];
    const command = `exec ${[node, ...args("hook.cjs")].map(quote).join(" ")}`;
    const hook = (matcher?: string) => [{ matcher, hooks: [{ name: extension, type: "command", command }] }];
    const events = ["SessionStart", "UserPromptSubmit", "PermissionRequest", "PreToolUse", "Stop", "StopFailure"];
    // Qwen Code puts in the variable's value, so each one that runs has a file of its own.
    const inputFile = join(meetingPlace, `\${${pidVariable}}.${inputKind}`);
    const eventsFile = join(meetingPlace, `\${${pidVariable}}.${eventsKind}`);
    const wakeRoute: Change[] = [
      ...folderOf(folder, {
        "hooks/hooks.json": {
          hooks: {
            ...Object.fromEntries(events.map((event) => [event, hook()])),
            PostToolUse: hook(`^(${editTools.join("|")})$`),
            PostCompact: hook(),
            Notification: hook("idle_prompt"),
          },
        },
        [`commands/${doorbellCommand}.md`]: `---\ndescription: Take the mail from other agents\n---\n${doorbell}\n`,
      }),
      { kind: "json", path, at: ["dualOutput", "inputFile"], value: inputFile },
      { kind: "json", path, at: ["dualOutput", "jsonFile"], value: eventsFile, optional: true },
      // Qwen Code opens that file before it starts our server, and makes no folder for it.
      ...folderOf(meetingPlace, { "README.txt": "Each running Qwen Code has its files here.\n" }),
    ];
    return [
      ...folderOf(folder, {
        "qwen-extension.json": {
          name: extension,
          version: manifest.version,
          description: "Message other coding agents.",
          mcpServers: { [server]: { command: node, args: args("server.js"), alwaysLoadTools: true } },
        },
      }),
      skillIn(join(folder, "skills")),
      // The hooks need a POSIX shell.
      ...(isWindows ? [] : wakeRoute),
      ...tools
        .filter(({ preApproved }) => preApproved)
        .map(
          ({ name }): Change => ({ kind: "json-item", path, at: ["permissions", "allow"], value: toolPrefix + name }),
        ),
    ];
  },

  check,
};

async function check({ run }: CheckContext): Promise<Finding[]> {
  const { output } = await run("mcp", "list");
  const line = output.split("\n").find((candidate) => candidate.includes(` ${server}: `));
  if (line?.endsWith("- Connected")) return [{ status: "ok", message: "Qwen Code starts the bridge's MCP server" }];
  const message = line ? "Qwen Code cannot start the bridge's MCP server" : "Qwen Code does not load the extension";
  const remedy = `Run \`qwen extensions enable ${extension}\`, and look under /mcp in Qwen Code.`;
  return [{ status: "failure", message, remedy }];
}
