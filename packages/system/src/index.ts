export { type Background, findBackground, runsInBackground, stopBackground } from "./background.ts";
export { linkedFolder, linkFolder, removeFolder } from "./folders.ts";
export { isWindows, refuseOnWindows } from "./platform.ts";
export { findOnPath, launchDetached, startProgram } from "./programs.ts";
export { asTree, killTree, type ProcessTree, startTree } from "./tree.ts";
