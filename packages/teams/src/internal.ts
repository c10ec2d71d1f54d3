export { worktreePlace } from "@bridge-harness/landing";
export * from "./index.ts";
export { type Spawned, spawnedAgents } from "./records.ts";
export { describeSpawned } from "./spawn.ts";
