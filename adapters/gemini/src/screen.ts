import type { Status } from "@bridge-harness/core";
import type { Screen } from "@bridge-harness/terminal";
import { type Refusal, readLimitDialog } from "./limit-dialog.ts";

/** The only text that is ever typed into Gemini CLI. It holds no peer's text, and to a shell it is a comment. */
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
  /** What the dialog says that asks whether to keep trying. */
  readonly refusal?: Refusal;
}

const dialogOpen = "a menu or dialog is open";
const loginExpired = "Session expired or is unauthorized.";

const statusByTitle: Record<string, Status> = { "◇": "idle", "✦": "busy", "⏲": "busy", "✋": "waiting" };

/** The second is vim's insert mode. In its normal mode, letters are commands. */
const placeholders = ["Type your message", "Press 'Esc' for NORMAL"];
const promptLine = /^ ?([>*!]|\(r:\))(?: (.*))?$/;
const focusedShell = /^\s*│.*(\(PID: \d+\) \(Focused\)|Tab to unfocus\))/;
const blankOrBorder = /^[\s─▀▄]*$/;
/** The input shows ten rows at most. In fewer columns than this, the start of the doorbell scrolls out of them. */
const leastColumns = 12;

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
  const refusal = input.obstacle === dialogOpen ? readLimitDialog(lines) : undefined;
  if (refusal && status !== "idle") return { status: "waiting", refusal };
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
    return { obstacle: dialogOpen };
  }
  if (lines.some((line) => focusedShell.test(line))) {
    return { obstacle: "a background shell has the keyboard" };
  }
  if (sign === "!") return { obstacle: "it is in shell mode" };
  if (sign === "(r:)") return { obstacle: "its history search is open" };
  if (lines.every((line) => line.trimEnd().length < leastColumns)) {
    return { obstacle: `its pane is too narrow to be read: it needs ${leastColumns} columns` };
  }
  const end = below.findIndex((line) => blankOrBorder.test(line));
  const text = unwrapped([input, ...below.slice(0, end < 0 ? undefined : end)].join(""));
  const showsHint = (hint: string): boolean => input.startsWith("  ") && text.startsWith(unwrapped(hint));
  if (placeholders.some(showsHint)) return {};
  if (showsHint("Press 'i' for INSERT")) return { obstacle: "it is in vim's normal mode" };
  return { obstacle: "a prompt is half typed", holdsDoorbell: text === unwrapped(doorbell) };
}

/** A narrow pane breaks a line at a space or within a word, and the screen does not say which. */
function unwrapped(text: string): string {
  return text.replace(/\s+/g, "");
}
