export { logOf } from "./files.ts";
export { drop, isKept, type KeepOptions, keep, keptStatus } from "./keep.ts";
export { busyWhile, finish } from "./kept/inside.ts";
export type { KeeperStatus, KeptStatus } from "./protocol.ts";
