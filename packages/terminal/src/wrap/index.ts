export { detach } from "./detach.ts";
export { type Log, openLog } from "./log.ts";
export { type WrapOptions, wrapProgram } from "./program.ts";
export { wrapHost } from "./session.ts";
