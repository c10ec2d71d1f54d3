export type { Address, BrokerServer } from "./fixture.ts";
export { describeBroker } from "./suite.ts";
