import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative } from "node:path";
import type { FlagsFor, LaunchRequest } from "@bridge-harness/install";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { parseTypedJson } from "@bridge-harness/system/json";
import * as z from "zod/mini";

export const flagsFor: FlagsFor = async (request) => {
  const { env, model, readable, resume } = request;
  const settings = join(env.GEMINI_CLI_HOME || env.HOME || homedir(), ".gemini");
  return {
    resumeArgs: resume ? ["--resume", resume] : undefined,
    args: [
      ...(model ? ["--model", model] : []),
      ...readable.flatMap((folder) => ["--include-directories", folder]),
      ...(await permissionFlags(request, settings)),
    ],
    variables: await trustVariables(request, settings),
  };
};

/** Gemini CLI asks about each folder that it has no rule for, and `--skip-trust` does not cover included ones. */
async function trustVariables(request: LaunchRequest, settings: string): Promise<Record<string, string> | undefined> {
  const { env, cwd, original, readable, scratch } = request;
  if (!original && readable.length === 0) return undefined;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(settings, "trustedFolders.json");
  const stored = parseTypedJson(readIfThere(file) ?? "", file, [], "UNUSABLE_FILE");
  const rules = z.record(z.string(), z.string()).safeParse(stored).data ?? {};
  if (!isTrusted(original ?? cwd, rules)) return undefined;
  const added = Object.fromEntries([cwd, ...readable].map((folder) => [folder, "TRUST_FOLDER"]));
  const copy = join(scratch, "trustedFolders.json");
  await saveFile(copy, JSON.stringify({ ...added, ...rules }));
  return { GEMINI_CLI_TRUSTED_FOLDERS_PATH: copy };
}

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
function isTrusted(folder: string, rules: Record<string, string>): boolean {
  const [, level] =
    Object.entries(rules)
      .filter(([path, level]) => covers(level === "TRUST_PARENT" ? dirname(path) : path, folder))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

function covers(parent: string, folder: string): boolean {
  const way = relative(existsSync(parent) ? realpathSync(parent) : parent, folder);
  return way.split(/[\\/]/)[0] !== ".." && !isAbsolute(way);
}
