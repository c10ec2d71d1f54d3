export type { AcpAgent, AcpSettings, AcpStart } from "./acp/agent.ts";
export { acpHeadless } from "./acp/headless.ts";
export type {
  Environment,
  Headless,
  McpServerEntry,
  Permissions,
  RequestUsage,
  Turn,
  TurnResult,
  TurnTool,
  TurnUpdate,
  Usage,
} from "./backend.ts";
export { type Program, type ProgramExit, runProgram, turnFailed, withScratchFolder } from "./program.ts";
export { listWorkers, requestWorker, stopWorker, type WorkerRequest, type WorkerSummary } from "./supervisor.ts";
