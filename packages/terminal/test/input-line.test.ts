import { expect, test } from "vitest";
import { findProbe, isEchoed, isInputLine, openQuestion } from "../src/wrap/input-line.ts";

const linesOf = (screen) => screen.split("\n").map((text, row) => ({ text, row }));

/** `screen` shows the probe. */
function takesMail(screen, prompt?) {
  const lines = linesOf(screen);
  return isInputLine(findProbe(linesOf(screen.replace(/#(?=[^#]*$)/, "")), lines), lines, prompt);
}

test.each([
  "ready\n#",
  "How can I help?\n> #",
  "aider> #",
  ">>> #",
  "You: #",
  "# A heading\n╭────╮\n│ ❯ #█ │\n╰────╯\n? for shortcuts",
  "@relay:bob are you there?\n#",
  "Delete? [y/N] n\n> #",
])("%j is an input line", (screen) => expect(takesMail(screen)).toBe(true));

test.each([
  "Trust? #",
  "Trust?\n#",
  "Trust? > #",
  "Allow? [y]es / [n]o / [a]lways > #",
  "[Y]es / [N]o\n> #",
  "Type the folder's name to delete it: #",
  "Delete 3 files? y/N\n\n> #",
  "Go on? (yes / no)\n> #",
  "Do you trust this folder?\n> #",
  "Choice: #",
  "> half a thought#",
])("%j is no input line", (screen) => expect(takesMail(screen)).toBe(false));

test("a prompt that the person names is the only input line", () => {
  expect(takesMail("What next? #", "What next? ")).toBe(true);
  expect(takesMail("#", "What next?")).toBe(false);
  expect(takesMail("What next?\n#", "")).toBe(true);
  expect(takesMail("> #", "")).toBe(false);
});

test.each([
  ["Trust?", 0, true],
  ["Run it\n│ [y]es / [n]o │\n╰───╯", 9, true],
  ["Overwrite (y/n)?\n", 1, true],
  ["Password:", 0, true],
  ["How can I help?\n", 1, false],
  ["@relay:bob Shall I? [y/n]\n", 1, false],
])("whether %j with the cursor in row %i asks something", (screen, row, asks) => {
  expect(openQuestion(linesOf(screen), row) !== undefined).toBe(asks);
});

test.each([
  ["on one line", "old\n> # mail, your text`", true],
  ["in a box that grew upwards", "│ > # mail, your │\n│ text` │\n╰──╯", true],
  ["as a note", "old\n> #[Pasted text #1]", true],
  ["only in an earlier echo", "> # mail, your text`\n> #", false],
  ["with a question after it", "old\n> # mail, your text`Trust?", false],
  ["with a dialog below it", "old\n> # mail, your text`\n[y]es / [n]o", false],
])("whether mail counts as echoed %s", (_, screen, echoed) => {
  expect(isEchoed("# mail, your text`", { text: ">", row: 1 }, linesOf(screen))).toBe(echoed);
});
