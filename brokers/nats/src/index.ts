export { createNatsBroker } from "./broker.ts";
export { brokerFromEnvironment } from "./environment.ts";
export type { NatsBrokerOptions } from "./options.ts";
