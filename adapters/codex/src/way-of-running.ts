import { execFile } from "node:child_process";
import { hostPid } from "./names.ts";

/** `codex review`, or `codex exec` with or without options before it. */
const oneOffCommand = /^(?:(?! -).)*?\bcodex\S* (?:review|(?:-\S+ (?:[^-\s]\S* )?)*(?:exec|e))(?:\s|$)/;
const serverCommand = /^(?:(?! -).)*?\bcodex\S* (?:-\S+ (?:[^-\s]\S* )?)*(?:app|mcp)-server(?:\s|$)/;

/** The command line of the Codex that started this server. Empty without `ps`. */
export function hostCommand(): Promise<string> {
  return new Promise((resolve) =>
    execFile("ps", ["-ww", "-o", "args=", "-p", `${hostPid}`], (_, args) => resolve(args)),
  );
}

/** How a Codex that is not the daemon runs: for one prompt, as the private server of an editor or app, or in a terminal. */
export function wayOfRunning(command: string): "one-off" | "server" | "terminal" {
  return oneOffCommand.test(command) ? "one-off" : serverCommand.test(command) ? "server" : "terminal";
}
