import type { Status } from "@bridge-harness/core";
import type { Screen } from "@bridge-harness/terminal";

/** All that is ever typed into Gemini CLI. It holds no peer's text, and to a shell it is a comment. */
export const doorbell = "# bridge: new message";

export interface Reading {
  /** Undefined if the title does not tell. */
  readonly status?: Status;
  /** Why nothing may be typed now, apart from the status. */
  readonly obstacle?: string;
  /** The input line holds the doorbell and nothing else. */
  readonly holdsDoorbell?: boolean;
  /** Why the last turn failed, for the one failure after which no hook runs. */
  readonly failure?: string;
}

const loginExpired = "Session expired or is unauthorized.";

const statusByTitle: Record<string, Status> = { "◇": "idle", "✦": "busy", "⏲": "busy", "✋": "waiting" };

/** The second is vim's insert mode. In its normal mode, letters are commands. */
const emptyInput = /^ {2}(Type your message|Press 'Esc' for NORMAL)/;
const promptLine = /^ ?([>*!]|\(r:\))(?: (.*))?$/;
const focusedShell = /^\s*│.*(\(PID: \d+\) \(Focused\)|Tab to unfocus\))/;
const blankOrBorder = /^[\s─▀▄]*$/;

export function readScreen({ title, lines, acceptsKeys }: Screen): Reading {
  const status = statusByTitle[title.charAt(0)];
  if (!acceptsKeys) return { status, obstacle: "it is suspended, or its tmux pane is in copy mode or synchronized" };
  if (!status) {
    return { status, obstacle: "its window title shows no status (see ui.dynamicWindowTitle and ui.hideWindowTitle)" };
  }
  if (status !== "idle" && lines.some((line) => focusedShell.test(line))) {
    return { status, obstacle: "a command's shell has the keyboard" };
  }
  const input = readInput(lines);
  return status === "idle" ? { status, ...input } : { status, holdsDoorbell: input.holdsDoorbell };
}

function readInput(lines: readonly string[]): Omit<Reading, "status"> {
  // Earlier prompts look just like the input line. It is the last of them, and a dialog takes its place.
  const row = lines.findLastIndex((line) => promptLine.test(line));
  const [, sign, input = ""] = promptLine.exec(lines[row] ?? "") ?? [];
  const below = lines.slice(row + 1);
  if (!sign || below.some((line) => /[╭╰]/.test(line))) {
    if (below.some((line) => line.includes(loginExpired)))
      return { obstacle: "it asks for a new login", failure: loginExpired };
    return { obstacle: "a menu or dialog is open" };
  }
  if (lines.some((line) => focusedShell.test(line))) {
    return { obstacle: "a background shell has the keyboard" };
  }
  if (sign === "!") return { obstacle: "it is in shell mode" };
  if (sign === "(r:)") return { obstacle: "its history search is open" };
  if (emptyInput.test(input)) return {};
  if (input.includes("Press 'i' for INSERT")) return { obstacle: "it is in vim's normal mode" };
  return {
    obstacle: "a prompt is half typed",
    holdsDoorbell: input.trim() === doorbell && blankOrBorder.test(below[0] ?? ""),
  };
}
