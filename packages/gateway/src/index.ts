export { type Gateway, type GatewayOptions, startGateway } from "./gateway.ts";
export type { GatewayLimits } from "./limits.ts";
export { addOutsideAgent, type OutsideAgentOptions, removeOutsideAgent } from "./outside/manage.ts";
