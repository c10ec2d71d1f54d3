import { withoutControls } from "../terminal.ts";
import { escapeRelays } from "./relay-syntax.ts";

/** A terminal in line mode drops whatever passes 1,024 bytes on macOS, and 4,096 on Linux. */
const lineBytes = 1000;

/** Stands for a recipient in the hint. The hint's echo is known by it. */
export const placeholder = "NAME";
const hint = `To send a message, print a line: \`@relay:${placeholder} your text\``;

/**
 * Framed mail as lines to type. Line breaks become ⏎, so that a peer's line is never submitted apart from its frame,
 * and each line starts with `# `, so that none starts with a `/command` or `!command`. An `@file` is escaped, so that
 * the program does not attach it.
 */
export function linesToType(text: string, bracketed: boolean): string[] {
  const oneLine = withoutControls(escapeRelays(text).replace(/\r?\n/g, " ⏎ "));
  const flat = `${oneLine.replace(/(?<![\w\\])@(?=\S)/g, "\\@")} ⏎ ${hint}`;
  if (bracketed) return [`# ${flat}`];
  const lines: string[] = [];
  let line = "# ";
  // An escape stays with what it escapes.
  for (const [piece] of flat.matchAll(/\\?./gsu)) {
    if (Buffer.byteLength(line + piece) > lineBytes) {
      lines.push(line);
      line = `# [peer mail, continued] ${piece === "@" ? "\\" : ""}`;
    }
    line += piece;
  }
  return [...lines, line];
}
