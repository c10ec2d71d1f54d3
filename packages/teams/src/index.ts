export { type Spawned, spawnedAgents } from "./records.ts";
export { describeSpawned, type SpawnRequest, type SpawnResult, spawnAgent, stopSpawned } from "./spawn.ts";
export { type MemberOutcome, type MemberStatus, teamDown, teamStatus, teamUp } from "./team.ts";
export { addToTeam, createTeam, readTeam, type Team, type TeamMember } from "./team-file.ts";
export { worktreePlace } from "./worktree.ts";
