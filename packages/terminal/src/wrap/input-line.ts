import type { Line } from "./emulator.ts";

/** Typed first and alone: it starts every line of mail, and answers no dialog as a letter or a digit might. */
export const probe = "#";

/** The sides of a box, and a drawn cursor. */
const frame = /[\u2500-\u259f|]/g;
const choices =
  /(?:^(?:do you )?trust\b.*\?|\by(?:es)? ?\/ ?no?|[[(]y(?:es)? ?\/ ?no?\b.*[\])]|[[(]y[\])]es\b.*[[(]\w[\])][\w ]*|pass(?:word|phrase).*:)[\s:?>]*$/i;
/** Nothing, a prompt sign with at most a word before it, or a label for the person's turn. */
const usualPrompt = /^(?:|(?:[^\s?]+ ?)?[>❯›»▶➜→]+|[*$%]|(?:you|user|human|me|input|prompt|message) ?:)$/i;
/** A question in a message, or in the echo of one, is not put to the keyboard. */
const message = /@relay:|\[\[\/RELAY\]\]|# \[(?:bridge-harness|peer mail)/;
const tailLength = 8;

/** The question that the program has open, if the screen shows one. */
export function openQuestion(lines: readonly Line[], cursorRow: number): string | undefined {
  const { text, row } = lastLine(lines);
  const asks = choices.test(text) || (text.endsWith("?") && row === cursorRow);
  return asks && !message.test(text) ? text : undefined;
}

/** The line in which the probe has newly appeared, up to the probe. */
export function findProbe(before: readonly Line[], now: readonly Line[]): Line | undefined {
  const old = new Set(before.map(({ text }) => text));
  const found = now.findLast(({ text }) => !old.has(text) && /#(?:\s|$)/.test(bare(text)));
  return found && { row: found.row, text: bare(found.text.slice(0, found.text.lastIndexOf(probe))) };
}

/** Whether the probe stands at an input line. `prompt` is how the person says that this program's ends. */
export function isInputLine(probed: Line, lines: readonly Line[], prompt?: string): boolean {
  const above = lastLine(lines.filter(({ row }) => row < probed.row)).text;
  // Models end with a question all the time, so that counts only where no prompt follows it.
  const isBareAnswer = prompt === undefined && probed.text === "" && above.endsWith("?");
  if ((choices.test(above) || isBareAnswer) && !message.test(above)) return false;
  if (prompt === undefined) return usualPrompt.test(probed.text);
  return bare(prompt) === "" ? probed.text === "" : probed.text.endsWith(bare(prompt));
}

/** Whether the end of `typed` shows from the probe's row on, however it was folded, with no question after it. */
export function isEchoed(typed: string, probed: Line, lines: readonly Line[]): boolean {
  const textOf = (some: readonly Line[]): string => some.map(({ text }) => text).join("\n");
  const input = textOf(lines.filter(({ row }) => row >= probed.row));
  const tail = letters(typed).slice(-tailLength);
  const last = lastLine(lines).text;
  if (!letters(last).endsWith(tail) && (choices.test(last) || last.endsWith("?"))) return false;
  // Some programs show a long paste as a note of its size.
  if (/#\s*\[paste/i.test(input)) return true;
  // A box that grows upwards may have the tail's start above that row.
  const all = letters(textOf(lines));
  return all.includes(tail) && all.lastIndexOf(tail) + tail.length > all.length - letters(input).length;
}

export function lastLine(lines: readonly Line[]): Line {
  const { text = "", row = 0 } = lines.findLast((line) => bare(line.text) !== "") ?? {};
  return { text: bare(text), row };
}

function bare(text: string): string {
  return text.replace(frame, " ").trim();
}

function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
