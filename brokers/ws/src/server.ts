export { type Daemon, type DaemonOptions, serve } from "./daemon/daemon.ts";
