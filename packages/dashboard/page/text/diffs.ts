const start = /^(?:diff --git |@@ .*@@|--- .*\n\+\+\+ )/;
const header =
  /^(?:diff |index |--- |\+\+\+ |\\ |(?:new|old|deleted) (?:file )?mode |similarity |rename |copy |Binary files )/;
const counts = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Where the first diff with a header begins, or -1. */
export const diffStartIn = (text: string): number => text.search(new RegExp(start, "m"));

/** The diff without a fence that `text` begins with, or "". */
export function leadingDiff(text: string): string {
  if (start.test(text)) return text.slice(0, lengthByCounts(text));
  // Lines that start with both signs are a diff without its header, and no list.
  const signed = /^[-+](?!--).*(?:\n(?!--- .*\n\+\+\+ )[-+ ].*)*/.exec(text)?.[0] ?? "";
  return /^-/m.test(signed) && /^\+/m.test(signed) ? signed : "";
}

/** A hunk ends where its counts say. One without counts ends at the first line without a sign. */
function lengthByCounts(text: string): number {
  let [removed, added, length] = [0, 0, 0];
  for (const { 1: line = "", index } of text.matchAll(/([^\n]*)\n?/g)) {
    const hunk = counts.exec(line);
    const isCounted = removed !== Infinity;
    if (hunk) [removed, added] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    else if ((removed > 0 || added > 0) && (line ? /^[-+ ]/.test(line) : isCounted)) {
      if (!line.startsWith("+")) removed--;
      if (!line.startsWith("-")) added--;
    } else if (/^(?:@@|\+\+\+ )/.test(line)) removed = added = Infinity;
    else if (!header.test(line)) break;
    if (line) length = index + line.length;
  }
  return length;
}
