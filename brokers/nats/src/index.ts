export { createNatsBroker } from "./broker.ts";
export { brokerFromEnvironment, brokerVariables } from "./environment.ts";
export { localServerPid, stopLocalServer } from "./local-server.ts";
export type { NatsBrokerOptions } from "./options.ts";
