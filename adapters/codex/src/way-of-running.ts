import { execFile } from "node:child_process";
import { hostPid } from "./names.ts";

/** `codex review`, or `codex exec` with or without options before it. */
const oneOffCommand = /^(?:(?! -).)*?\bcodex\S* (?:review|(?:-\S+ (?:[^-\s]\S* )?)*(?:exec|e))(?:\s|$)/;
const serverCommand = /^(?:(?! -).)*?\bcodex\S* (?:-\S+ (?:[^-\s]\S* )?)*(?:app|mcp)-server(?:\s|$)/;

/**
 * How a Codex that is not the daemon runs: for one prompt, as the private server of an editor or app, or in a terminal.
 * Only its command line tells, so without `ps` the answer is the last.
 */
export function wayOfRunning(): Promise<"one-off" | "server" | "terminal"> {
  return new Promise((resolve) => {
    execFile("ps", ["-ww", "-o", "args=", "-p", `${hostPid}`], (_, args) =>
      resolve(oneOffCommand.test(args) ? "one-off" : serverCommand.test(args) ? "server" : "terminal"),
    );
  });
}
