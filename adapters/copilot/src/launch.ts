import type { FlagsFor } from "@bridge-harness/install";

/** Copilot CLI itself trusts a worktree of a repository that it trusts. */
export const flagsFor: FlagsFor = ({ model, permissions, commands, readable }) => {
  const rules = {
    read: ["--deny-tool=write", "--deny-tool=shell"],
    edit: ["--allow-tool=write", ...commands.map((command) => `--allow-tool=shell(${command}:*)`)],
    full: ["--allow-tool=write", "--allow-tool=shell", "--allow-all-paths", "--allow-all-urls"],
  };
  return {
    args: [
      ...(model ? ["--model", model] : []),
      ...(permissions ? rules[permissions] : []),
      ...readable.flatMap((folder) => ["--add-dir", folder]),
    ],
  };
};
