import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative } from "node:path";
import type { FlagsFor, LaunchRequest } from "@bridge-harness/install";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { parseTypedJson } from "@bridge-harness/system/json";
import * as z from "zod/mini";

export const flagsFor: FlagsFor = async (request) => {
  const { env, model, original, readable } = request;
  const settings = join(env.GEMINI_CLI_HOME || env.HOME || homedir(), ".gemini");
  const trustFile = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(settings, "trustedFolders.json");
  return {
    args: [
      ...(model ? ["--model", model] : []),
      ...(original && isTrusted(original, trustFile) ? ["--skip-trust"] : []),
      ...readable.flatMap((folder) => ["--include-directories", folder]),
      ...(await permissionFlags(request, settings)),
    ],
  };
};

async function permissionFlags({ permissions, commands, scratch }: LaunchRequest, settings: string): Promise<string[]> {
  if (!permissions) return [];
  const shell = 'toolName = "run_shell_command"';
  const rule = {
    read: ['toolName = ["run_shell_command", "write_file", "replace"]', 'decision = "deny"'],
    edit: commands.length > 0 ? [shell, `commandPrefix = ${JSON.stringify(commands)}`, 'decision = "allow"'] : [],
    full: [shell, 'decision = "allow"', "allowRedirection = true"],
  }[permissions];
  const policy = join(scratch, "policy.toml");
  // The lowest priority leaves the last word to a rule of the person's that denies.
  const priority = `priority = ${permissions === "read" ? 999 : 0}`;
  await saveFile(policy, rule.length > 0 ? ["[[rule]]", ...rule, priority, ""].join("\n") : "");
  const mode = permissions === "read" ? "default" : "auto_edit";
  // `--policy` replaces the person's policies, and with them the rule that allows our tools.
  return ["--approval-mode", mode, "--policy", policy, "--policy", join(settings, "policies")];
}

/** Of the person's rules that cover a folder, the one with the longest path decides. */
function isTrusted(folder: string, file: string): boolean {
  const stored = parseTypedJson(readIfThere(file) ?? "", file, [], "UNUSABLE_FILE");
  const rules = Object.entries(z.record(z.string(), z.string()).safeParse(stored).data ?? {});
  const [, level] =
    rules
      .filter(([path, level]) => covers(level === "TRUST_PARENT" ? dirname(path) : path, folder))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

function covers(parent: string, folder: string): boolean {
  const way = relative(existsSync(parent) ? realpathSync(parent) : parent, folder);
  return way.split(/[\\/]/)[0] !== ".." && !isAbsolute(way);
}
