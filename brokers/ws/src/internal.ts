export { type DaemonStatus, daemonStatus, stopDaemon } from "./client/control.ts";
export * from "./index.ts";
export { setPass } from "./passes.ts";
