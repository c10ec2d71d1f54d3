import { appendLines, cutLines, lineEnding, lineNumber, splice } from "./lines.ts";
import type { Slot } from "./slot.ts";

export function blockSlot(text: string, name: string): Slot {
  const open = `<!-- BEGIN ${name} -->`;
  const close = `<!-- END ${name} -->`;
  const start = text.indexOf(open);
  const closeAt = text.indexOf(close);
  const lines = (value: unknown) => [open, ...String(value).split(/\r?\n/), close];
  if (start < 0 && closeAt < 0) {
    return { value: undefined, write: (value) => appendLines(text, lines(value)), remove: () => text };
  }
  if (start < 0 || closeAt < start) {
    const [found, missing] = start < 0 ? [closeAt, `${open} before it`] : [start, `${close} after it`];
    throw new SyntaxError(`the marker on line ${lineNumber(text, found)} has no ${missing}`);
  }
  const end = closeAt + close.length;
  return {
    value: text.slice(start + open.length, closeAt).replace(/^[ \t]*\r?\n|\r?\n[ \t]*$/g, ""),
    write: (value) => splice(text, start, end, lines(value).join(lineEnding(text))),
    remove: () => cutLines(text, start, end),
  };
}
