export { type WrapOptions, wrapProgram } from "./program.ts";
export { wrapHost } from "./session.ts";
