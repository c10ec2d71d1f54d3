import { expect, test } from "vitest";
import { Draft } from "../src/wrap/draft.ts";

test.each([
  ["typing", "hi", true],
  ["Enter", "hi\r", false],
  ["typing on after Enter", "hi\rmore", true],
  ["erasing some", "hi\x7f", true],
  ["erasing all", "h🙂\x7f\x7f", false],
  ["Ctrl-U", "hi\x15", false],
  ["Ctrl-C in the kitty protocol", "hi\x1b[99;5u", false],
  ["recalling a line with Up", "\x1b[A\x7f", true],
  ["a paste that ends in a newline", "\x1b[200~hi\r\x1b[201~", true],
  ["Alt-Enter", "hi\x1b\r", true],
  ["a continued line", "hi\\\r", true],
  ["Esc", "\x1b", false],
  [
    "the terminal's own reports",
    "\x1b[I\x1b[?62;4c\x1b[3;1R\x1b]11;rgb:0/0/0\x1b\\\x1b[<0;1;1M\x1bP>|tmux\x1b\\",
    false,
  ],
])("knows whether there is a draft after %s", (_, keys, exists) => {
  const draft = new Draft();
  draft.typed(keys);
  expect(draft.exists).toBe(exists);
});
