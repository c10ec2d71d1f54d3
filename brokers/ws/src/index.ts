export { type DaemonStatus, daemonStatus, stopDaemon } from "./client/control.ts";
export { brokerFromEnvironment, brokerVariables, createWsBroker, type WsBrokerOptions } from "./connector.ts";
export { setPass } from "./passes.ts";
