export { type CommandRequest, type CommandResult, runCommand } from "./checks/command.ts";
export { taskDiff } from "./history/diff.ts";
export { landedWork } from "./history/task-refs.ts";
export { checkoutsOf } from "./settings/checkouts.ts";
export { defaultLandingBranch, type Work } from "./settings/settings.ts";
export { namedIn, withoutKeys, writable } from "./settings/variables.ts";
export {
  checkOf,
  enrolWorktree,
  readWork,
  startWork,
  stopWork,
  type WorkPlace,
  type WorkRequest,
  type WorkState,
} from "./work.ts";
export * from "./worktrees/index.ts";
