export { type Background, findBackground, runsInBackground, stopBackground } from "./background.ts";
export { findOnPath, launchDetached, startProgram } from "./programs.ts";
export { asTree, killTree, type ProcessTree, startTree } from "./tree.ts";
