export type { SpawnRequest, SpawnResult } from "./request.ts";
export { spawnAgent } from "./spawn.ts";
export { stopSpawned } from "./stop.ts";
export { type MemberOutcome, type MemberStatus, teamDown, teamStatus } from "./team.ts";
export { addToTeam, createTeam, readTeam, type Team, type TeamMember, type TeamWork } from "./team-file.ts";
export { type TeamUpOptions, teamUp } from "./up.ts";
