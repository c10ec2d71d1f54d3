import type { FlagsFor } from "@bridge-harness/install";

const sandboxes = { read: "read-only", edit: "workspace-write", full: "danger-full-access" };

/**
 * Within its sandbox Codex runs any command and reads any folder, and it trusts a worktree of a repository that it
 * trusts. `-c` is of no use here: it makes Codex run without the daemon, through which it is woken.
 */
export const flagsFor: FlagsFor = ({ model, permissions }) => ({
  args: [
    ...(model ? ["--model", model] : []),
    ...(permissions ? ["--sandbox", sandboxes[permissions], "--ask-for-approval", "never"] : []),
  ],
});
