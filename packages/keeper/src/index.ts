export { keeperScript } from "./contact.ts";
export { watchVariables } from "./environment.ts";
export { loggedNames, logOf } from "./files.ts";
export { drop, isCurrent, isKept, type KeepOptions, keep, keptStatus } from "./keep.ts";
export { busyWhile, finish, stoppable } from "./kept/inside.ts";
export type { KeeperStatus, KeptStatus } from "./protocol.ts";
export { installService, serviceFile, uninstallService } from "./service.ts";
export { keeperStatus, startKeeper, stopKeeper } from "./status.ts";
