export { type Dashboard, type DashboardOptions, startDashboard } from "./server.ts";
export type { Spawned, SpawnedAgents } from "./spawned.ts";
