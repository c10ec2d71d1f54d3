export { ancestry, environmentOf } from "./ancestry.ts";
export { findShell, inAgentShell } from "./find.ts";
export { hostEnvironment } from "./host-environment.ts";
export type { HostShell, Resident } from "./residents.ts";
export { type ShellOptions, ShellServer } from "./server.ts";
export { callAgent, present, ShellAgent } from "./shell-agent.ts";
