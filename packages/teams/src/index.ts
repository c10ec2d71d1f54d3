export { type SpawnRequest, type SpawnResult, spawnAgent, stopSpawned } from "./spawn.ts";
export { type MemberOutcome, type MemberStatus, teamDown, teamStatus, teamUp } from "./team.ts";
export { addToTeam, createTeam, readTeam, type Team, type TeamMember } from "./team-file.ts";
