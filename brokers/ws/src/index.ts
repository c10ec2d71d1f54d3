export { brokerFromEnvironment, brokerVariables, createWsBroker, type WsBrokerOptions } from "./connector.ts";
