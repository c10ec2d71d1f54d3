import type { FlagsFor } from "@bridge-harness/install";

/** Copilot CLI itself trusts a worktree of a repository that it trusts. */
export const flagsFor: FlagsFor = ({ model, permissions, commands, readable, resume }) => {
  const rules = {
    read: ["--deny-tool=write", "--deny-tool=shell"],
    edit: ["--allow-tool=write", ...commands.flatMap(namesOf).map((name) => `--allow-tool=shell(${name})`)],
    full: ["--allow-tool=write", "--allow-tool=shell", "--allow-all-paths", "--allow-all-urls"],
  };
  return {
    resumeArgs: resume ? [`--resume=${resume}`] : undefined,
    args: [
      ...(model ? ["--model", model] : []),
      ...(permissions ? rules[permissions] : []),
      ...readable.flatMap((folder) => ["--add-dir", folder]),
    ],
  };
};

/** It knows a command only by its program, or for git and a few more by that and the subcommand. */
function namesOf(command: string): string[] {
  const words = command.split(/\s+/);
  return [1, 2].map((count) => words.slice(0, count).join(" "));
}
