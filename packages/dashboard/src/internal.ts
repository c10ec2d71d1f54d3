export { dropDashboard, keepDashboard } from "./phone/keeping.ts";
export { invitationMinutes, Pairings } from "./phone/pairings.ts";
