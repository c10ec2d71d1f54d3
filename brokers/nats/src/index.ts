export { createNatsBroker } from "./broker.ts";
export { brokerFromEnvironment, brokerVariables } from "./environment.ts";
export type { NatsBrokerOptions } from "./options.ts";
