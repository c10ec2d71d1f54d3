export { type DaemonStatus, daemonStatus, stopDaemon } from "./client/control.ts";
export { brokerFromEnvironment, createWsBroker, type WsBrokerOptions } from "./connector.ts";
