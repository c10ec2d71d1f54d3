export type { BrokerServer } from "./fixture.ts";
export type { Address } from "./relay.ts";
export { describeBroker } from "./suite.ts";
