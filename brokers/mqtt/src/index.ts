export { createMqttBroker } from "./broker.ts";
export { brokerFromEnvironment, brokerVariables } from "./environment.ts";
export type { MqttBrokerOptions } from "./server.ts";
