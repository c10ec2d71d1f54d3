export type { Child, Outcome } from "./child.ts";
export {
  callBridge,
  type HostControls,
  prepareHost,
  type RunningHost,
  type StartOptions,
  startHost,
  type TestHost,
} from "./hosts/host.ts";
export { hosts } from "./hosts/index.ts";
export { imagesIn } from "./model/images.ts";
export type { HeldReply, ModelMessage, ModelReply, ModelRequest, ModelScript, ToolCall } from "./model/script.ts";
export { hold } from "./model/script.ts";
export { type ScriptedModel, startModel } from "./model/server.ts";
export { usageOf } from "./model/usage.ts";
export { usageLimit } from "./model/usage-limit.ts";
export { png } from "./png.ts";
export { freePort } from "./port.ts";
export type { RunningProcess } from "./processes.ts";
export { installOnce, type ProgramName, provideNpmCommand, provideProgram } from "./programs.ts";
export { type CommandOptions, createSandbox, type Sandbox, type SandboxOptions } from "./sandbox.ts";
export { openTerminal, type Terminal } from "./terminal.ts";
export { until } from "./until.ts";
