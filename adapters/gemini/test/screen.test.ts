import { expect, test } from "vitest";
import { doorbell, readScreen } from "../src/screen.ts";

const empty = " >   Type your message or @path/to/file";
const footer = ["", " workspace (/directory)   sandbox   /model"];
const read = (lines, rest = {}) => readScreen({ title: "◇  Ready (project)", acceptsKeys: true, lines, ...rest });

test.each([
  ["an empty input line", [empty, ...footer]],
  ["YOLO mode", [empty.replace(">", "*"), ...footer]],
  ["vim's insert mode", [" >   Press 'Esc' for NORMAL mode.", ...footer]],
  ["a pane that breaks the hint's first words", [" >   Type", "   your", "   message or", "", "──────────────"]],
  ["a narrow pane", [" >   Type your message or", "   @path/to/file", ...footer]],
])("allows typing with %s", (_, lines) => expect(read(lines)).toEqual({ status: "idle" }));

test.each([
  ["a draft below an answer that imitates the input line", [empty, " > mine", ...footer], "half typed"],
  ["a dialog below an earlier doorbell", [` > ${doorbell}`, "", "╭──╮", "│ Quota │", "╰──╯"], "dialog"],
  ["a pane that cannot show the doorbell whole", ["────────", " >   Type", "   your", "   mess"], "too narrow"],
  ["a screen with no input line", ["Loading"], "dialog"],
  ["vim's normal mode", [" >   Press 'i' for INSERT mode.", ...footer], "normal mode"],
  ["shell mode under vim", [" !   Press 'Esc' for NORMAL mode.", ...footer], "shell mode"],
  ["the history search", [" (r:)    Type your message", ...footer], "history search"],
  ["a focused background shell", ["│ 1: top (PID: 7) (Focused) │", "╰──╯", empty, ...footer], "background shell"],
  ["a draft that goes on below the doorbell", [` > ${doorbell}`, "   and mine", ...footer], "half typed"],
])("forbids typing and Enter with %s", (_, lines, reason) => {
  expect(read(lines).obstacle).toContain(reason);
  expect(read(lines).holdsDoorbell).toBeFalsy();
});

test("knows the doorbell after an Enter that was taken for a line break", () => {
  expect(read([` > ${doorbell}`, "   ", ...footer]).holdsDoorbell).toBe(true);
});

test("knows the doorbell wherever a narrow pane breaks it", () => {
  expect(read([" > # bridge: new", "   message", ...footer]).holdsDoorbell).toBe(true);
  expect(read([" > #", "   bridge", "   : new", "   messag", "   e", ...footer]).holdsDoorbell).toBe(true);
});

test("forbids typing when the title shows no status, or keys would go elsewhere", () => {
  expect(read([empty], { title: "Gemini CLI (project)" }).obstacle).toContain("ui.dynamicWindowTitle");
  expect(read([empty], { acceptsKeys: false }).obstacle).toContain("suspended");
});

test("forbids Esc while a command's own shell would get it", () => {
  const tool = ["│ ⊶  Shell vim notes (Shift+Tab to unfocus) │", "╰──╯", empty, ...footer];
  expect(read(tool, { title: "✦  Working… (project)" }).obstacle).toContain("shell has the keyboard");
});

test("knows an expired login in its dialog, and not in an earlier answer", () => {
  const expired = "│ Session expired or is unauthorized. │";
  expect(read([` > ${doorbell}`, "╭──╮", expired, "╰──╯"]).failure).toContain("expired");
  expect(read([expired, empty, ...footer])).toEqual({ status: "idle" });
});
