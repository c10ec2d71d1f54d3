import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FlagsFor, LaunchRequest } from "@bridge-harness/install";
import { plugin } from "./names.ts";

/** Claude Code itself trusts a worktree of a repository that it trusts. */
export const flagsFor: FlagsFor = (request) => ({
  resumeArgs: request.resume ? ["--resume", request.resume] : undefined,
  args: [
    ...(request.model ? ["--model", request.model] : []),
    ...permissionFlags(request),
    // `--add-dir` would open a dialog. A rule's absolute path starts with two slashes.
    ...request.readable.flatMap((folder) => ["--allowedTools", `Read(/${folder}/**)`]),
    ...projectFlags(request),
  ],
});

function permissionFlags({ permissions, commands }: LaunchRequest): string[] {
  if (!permissions) return [];
  if (permissions === "read") return ["--permission-mode", "dontAsk", "--disallowedTools", "Edit,Write,NotebookEdit"];
  // The mode that skips every dialog opens one of its own at the start, and would also let it spawn unasked.
  const allowed = permissions === "full" ? ["Bash", "WebFetch"] : commands.map((command) => `Bash(${command}:*)`);
  return ["--permission-mode", "acceptEdits", ...allowed.flatMap((rule) => ["--allowedTools", rule])];
}

function projectFlags({ setUpIn, cwd }: LaunchRequest): string[] {
  if (!setUpIn) return [];
  const folder = join(".claude", "skills", plugin);
  return [
    ...(existsSync(join(cwd, folder)) ? [] : ["--plugin-dir", join(setUpIn, folder)]),
    ...["--settings", join(setUpIn, ".claude", "settings.local.json")],
  ];
}
