export { worktreePlace } from "@bridge-harness/landing";
export * from "./index.ts";
export { type Spawned, spawnedAgents } from "./records.ts";
export { type ReportOptions, readReport } from "./report.ts";
export { describeRun } from "./run.ts";
export { describeSpawned } from "./request.ts";
export { teamRun } from "./run.ts";
export { teamAttach, teamClean } from "./team.ts";
