export { createMqttBroker } from "./broker.ts";
export { brokerFromEnvironment } from "./environment.ts";
export type { MqttBrokerOptions } from "./server.ts";
