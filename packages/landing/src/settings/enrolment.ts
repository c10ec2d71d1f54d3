import { connect, personOf } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { withoutIdentity } from "@bridge-harness/system";
import { steward } from "@bridge-harness/tasks/internal/steward";
import { ownWorktrees } from "../worktrees/mark.ts";
import { defaultLandingBranch, type Settings } from "./settings.ts";

/** A queue acts for the person, and so is on no roster and takes no mail. */
export function connectSteward({ source }: Settings, env: NodeJS.ProcessEnv): Promise<Agent> {
  const own = { host: "human", ...personOf(env), sendOnly: true };
  return connect({ ...own, env: withoutIdentity(env), cwd: source, tasks: false, features: [steward] });
}

/** The worktrees whose tasks land through this queue. */
export function foldersOf({ commonFolder, into }: Settings): string[] {
  return ownWorktrees(commonFolder)
    .filter((worktree) => worktree.branch && (worktree.into ?? defaultLandingBranch) === into)
    .map(({ root }) => root);
}
