export { anyAgent, anyAgentName } from "./acp/any-agent.ts";
export { totalOf } from "./acp/usage.ts";
export { checkLevel, permissionLevels } from "./backend.ts";
export * from "./index.ts";
export { withEscapedAts } from "./program.ts";
export {
  findSupervisor,
  type MemberRequest,
  requestMember,
  type SupervisorRequest,
  type SupervisorStatus,
  supervisorFiles,
} from "./supervisor.ts";
export { borrowTools, type FileLimits, fileLimits, lendTools, longestCallMs, type ToolServer } from "./tools/lend.ts";
