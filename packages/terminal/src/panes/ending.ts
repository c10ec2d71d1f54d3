// How a pane's program ended. Only its parent can know, so the pane's shell stays, and writes that down.
import { statSync } from "node:fs";
import { readIfThere } from "@bridge-harness/system/files";
import { literal } from "./literal.ts";

export interface PaneEnding {
  /** The pane was closed under its program. */
  readonly wasClosed: boolean;
  /** As a shell gives it: 128 and the number of a signal, if one ended the program. */
  readonly code: number;
  readonly at: number;
  /** What the pane showed. Only tmux tells. */
  readonly screen: string;
}

/** Shell commands that run `"$@"`. A shell acts on a signal only while it waits for a job in the background. */
export function watchedRun(endingFile: string): string {
  const file = literal(endingFile);
  const passOn = (signal: string, note: string): string =>
    `trap ${literal(`trap '' HUP TERM; echo ${note} > ${file}; kill -${signal} 0; wait; exit`)} ${signal}`;
  return [
    passOn("HUP", "closed 129"),
    passOn("TERM", "ended 143"),
    '{ "$@" <&3 3<&- & } 3<&0',
    "trap '' INT QUIT",
    "wait $! 2> /dev/null",
    `echo ended $? > ${file}`,
    "trap '' HUP",
    `[ -z "$TMUX_PANE" ] || tmux capture-pane -p -J -t "$TMUX_PANE" >> ${file}`,
  ].join("\n");
}

/** Call once the pane has ended. Undefined if its shell was killed too, as it is when the power fails. */
export function readEnding(endingFile: string): PaneEnding | undefined {
  const [, how, code, screen = ""] = /^(closed|ended) (\d+)\n(.*)/s.exec(readIfThere(endingFile) ?? "") ?? [];
  const at = statSync(endingFile, { throwIfNoEntry: false })?.mtimeMs;
  return how && at ? { wasClosed: how === "closed", code: Number(code), at, screen: screen.trim() } : undefined;
}
