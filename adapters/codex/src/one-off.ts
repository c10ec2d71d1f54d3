import { execFile } from "node:child_process";
import { hostPid } from "./names.ts";

/** `codex review`, or `codex exec` with or without options before it. */
const oneOffCommand = /^(?:(?! -).)*?\bcodex\S* (?:review|(?:-\S+ (?:[^-\s]\S* )?)*(?:exec|e))(?:\s|$)/;

/** Whether our Codex answers one prompt and ends. Only its command line tells, so without `ps` the answer is no. */
export function isOneOff(): Promise<boolean> {
  return new Promise((resolve) => {
    execFile("ps", ["-ww", "-o", "args=", "-p", `${hostPid}`], (_, args) => resolve(oneOffCommand.test(args)));
  });
}
