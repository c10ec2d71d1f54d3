export type * from "./broker.ts";
export { BridgeError, type ErrorCode, hasCode, messageOf } from "./errors.ts";
export { defaultLimits, type Limits } from "./limits.ts";
