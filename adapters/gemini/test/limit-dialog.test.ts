import { expect, test } from "vitest";
import { readLimitDialog } from "../src/limit-dialog.ts";

const now = Date.parse("2030-01-01T22:10:30Z");
const box = (...lines: string[]) => ["╭──╮", ...lines.map((line) => `│ ${line} │`), "│   │", "╰──╯"];
const limit = (time: string) => ["Usage limit reached for flash.", `Access resets at ${time}.`];
const choices = ["● 1. Keep trying", "  2. Stop"];

test.each([
  ["11:45 PM UTC", "2030-01-01T23:46:00Z"],
  ["12:05\u202fAM UTC", "2030-01-02T00:06:00Z"],
  ["10:09 PM UTC", "2030-01-01T22:10:00Z"],
  ["9:00 AM GMT+5:30", "2030-01-02T03:31:00Z"],
  ["8:00 PM GMT-3", "2030-01-01T23:01:00Z"],
])("a limit that resets at %s has ended by %s", (time, end) => {
  expect(readLimitDialog(box(...limit(time), ...choices), now)).toMatchObject({
    stopKey: 2,
    limit: { until: Date.parse(end) },
  });
});

test("an approval that shows the same words is not answered", () => {
  const approval = box(...limit("11:45 PM UTC"), ...choices, "● 1. Allow once", "  2. No, suggest changes (esc)");
  expect(readLimitDialog(approval, now)).toBeUndefined();
});
