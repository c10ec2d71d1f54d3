export { bridgeTools } from "./bridge-tools.ts";
export { Conversation, type ConversationOptions, type Exchange } from "./conversation.ts";
export { ensureSupervisor, pinSupervisor, retireSupervisor, stopSupervisor, supervisorLog } from "./detached.ts";
export { type InvokeOptions, type InvokeResult, invoke } from "./invoke.ts";
export {
  addWorker,
  readWorkerLog,
  removeWorker,
  reportWorkers,
  updateWorker,
  type WorkerReport,
  type WorkerSettings,
  workerSettings,
} from "./manage.ts";
export { conversationIn, runPromptLoop } from "./prompt-loop.ts";
export { runSupervisor, type SupervisorOptions } from "./supervisor.ts";
export { cutShort, endOf, runTurn } from "./turn.ts";
