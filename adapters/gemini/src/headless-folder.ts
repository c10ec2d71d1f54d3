import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { realPath } from "@bridge-harness/core/internal";
import { longestCallMs, type ToolServer, type Turn } from "@bridge-harness/headless/internal";
import { readIfThere, saveFile } from "@bridge-harness/system/files";

/** Gemini CLI keeps a folder here for each folder that it has run in, with that one's conversations. */
const records = ({ env }: Turn): string => join(env.GEMINI_CLI_HOME || env.HOME || homedir(), ".gemini", "tmp");

/**
 * Hooks, context files, MCP servers and the cap on output have no flag. Only the settings of the working folder can
 * set them, so the turn runs in a folder of ours. It lasts, since conversations are filed under it.
 */
export async function ownFolder(turn: Turn, server: ToolServer | undefined): Promise<string> {
  const { maxOutputTokens } = turn;
  const cap = { match: { overrideScope: "core" }, modelConfig: { generateContentConfig: { maxOutputTokens } } };
  const settings = {
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    context: { fileName: "bridge-harness-no-context.md", includeDirectoryTree: false },
    ...(maxOutputTokens && { modelConfigs: { customOverrides: [cap] } }),
    ...(server && { mcpServers: { [server.name]: entryOf(server) } }),
  };
  // Calls that need different settings may run at once.
  const name = server ? "tools" : `plain${maxOutputTokens ? `-${maxOutputTokens}` : ""}`;
  const folder = join(records(turn), `bridge-harness-${name}`);
  await saveFile(join(folder, ".gemini", "settings.json"), JSON.stringify(settings), { fsync: false });
  return folder;
}

function entryOf({ command, args, variable }: ToolServer): object {
  return { command, args, env: { [variable]: `$${variable}` }, timeout: longestCallMs };
}

function sessionFiles(turn: Turn, session: string): string[] {
  const root = records(turn);
  return (existsSync(root) ? readdirSync(root) : [])
    .map((name) => join(root, name, "chats"))
    .flatMap((chats) => (existsSync(chats) ? readdirSync(chats).map((name) => join(chats, name)) : []))
    .filter((file) => basename(file).includes(`-${session.slice(0, 8)}.json`));
}

/** The file to which Gemini CLI is adding this conversation. */
export function sessionFile(turn: Turn, session: string): string | undefined {
  return sessionFiles(turn, session).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

/** `--resume` finds only a conversation that began in `cwd`. One from a turn at another level is taken over. */
export function resumeFlag(turn: Turn, session: string, cwd: string): string {
  const elsewhere = sessionFiles(turn, session).find((file) => {
    const beganIn = readIfThere(join(file, "..", "..", ".project_root"))?.trim();
    return beganIn && realPath(beganIn) !== realPath(cwd);
  });
  return elsewhere ? `--session-file=${elsewhere}` : `--resume=${session}`;
}
