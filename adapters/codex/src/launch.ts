import type { FlagsFor } from "@bridge-harness/install";
import { BridgeError } from "@bridge-harness/system";

const sandboxes = { read: "read-only", edit: "workspace-write", full: "danger-full-access" };

/**
 * Within its sandbox Codex runs any command and reads any folder, and it trusts a worktree of a repository that it
 * trusts. `-c` is of no use here: it makes Codex run without the daemon, through which it is woken.
 */
export const flagsFor: FlagsFor = ({ model, permissions, declared, resume }) => {
  if (declared.length > 0) {
    const cause = "every Codex gets the variables of the one that started first, so a member cannot have its own";
    throw new BridgeError("INVALID_INPUT", `${cause}. Leave "env" out, or make it a worker.`);
  }
  return {
    resumeArgs: resume ? ["resume", resume] : undefined,
    outlivesTerminal: true,
    args: [
      ...(model ? ["--model", model] : []),
      ...(permissions ? ["--sandbox", sandboxes[permissions], "--ask-for-approval", "never"] : []),
    ],
    // For the same reason, all would get this one's number. A member's briefing has it.
    variables: { BRIDGE_WORKTREE_NUMBER: "" },
  };
};
