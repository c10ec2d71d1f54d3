export { worktreePlace } from "@bridge-harness/landing";
export * from "./index.ts";
export { type Spawned, spawnedAgents } from "./records.ts";
export { type ReportOptions, readReport } from "./report.ts";
export { describeSpawned } from "./request.ts";
export { describeRun, teamRun } from "./run.ts";
export { startedTeams, teamUpAgain } from "./started.ts";
export { teamAttach, teamClean } from "./team.ts";
