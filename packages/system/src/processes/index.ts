export { findOnPath, launchDetached, startProgram } from "./programs.ts";
export { isRunning } from "./running.ts";
export { asTree, killTree, type ProcessTree, startTree } from "./tree.ts";
