export { type Daemon, type DaemonOptions, serve } from "./daemon/daemon.ts";
export { tryLock } from "./daemon/lock.ts";
