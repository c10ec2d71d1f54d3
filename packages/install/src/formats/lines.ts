/** That of the last line, where they are mixed, because new lines follow that one. */
export function lineEnding(text: string): string {
  return text.lastIndexOf("\r") >= Math.max(0, text.lastIndexOf("\n") - 1) ? "\r\n" : "\n";
}

export function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** Adds lines at the end, after a blank one. `cutLines` gives back the very same text. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const passage = lines.join(eol);
  if (text === "") return passage + eol;
  return text.endsWith("\n") ? text + eol + passage + eol : text + eol + eol + passage;
}

/** Takes out whole lines, and the blank one that set them apart. */
export function cutLines(text: string, start: number, end: number): string {
  const before = text.slice(0, start).replace(/[ \t]+$/, "");
  const after = text.slice(end);
  return before === "" ? after.replace(/^(\r?\n){1,2}/, "") : before.replace(/(\r?\n){1,2}$/, "") + after;
}

export function endOfLine(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

export function lineNumber(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
