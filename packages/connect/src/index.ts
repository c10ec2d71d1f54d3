export { bridgeHome } from "@bridge-harness/system";
export type { BrokerEnvironment } from "./broker-packages.ts";
export { type BrokerVariables, brokerVariables } from "./broker-variables.ts";
export { type ConnectOptions, connect, connectPerson, createAgent, observe } from "./connect.ts";
