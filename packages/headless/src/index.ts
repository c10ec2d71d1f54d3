export {
  type Environment,
  type Headless,
  type McpServerEntry,
  type Permissions,
  permissionLevels,
  type Turn,
  type TurnResult,
  type TurnTool,
  type TurnUpdate,
  type Usage,
} from "./backend.ts";
export { type Program, type ProgramExit, runProgram, turnFailed, withScratchFolder } from "./program.ts";
export {
  findSupervisor,
  listWorkers,
  requestWorker,
  type SupervisorRequest,
  type SupervisorStatus,
  stopWorker,
  supervisorFiles,
  type WorkerRequest,
  type WorkerSummary,
} from "./supervisor.ts";
