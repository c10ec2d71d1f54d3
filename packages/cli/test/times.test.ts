import { expect, onTestFinished, test, vi } from "vitest";
import { pastTime } from "../src/times.ts";

test("--since takes a length of time, a clock's time or a date, and refuses anything else", () => {
  vi.useFakeTimers({ now: new Date(2026, 2, 10, 8, 30) });
  onTestFinished(() => void vi.useRealTimers());
  const cases = {
    "8h": new Date(2026, 2, 10, 0, 30),
    "1 Hour 30 mins ago": new Date(2026, 2, 10, 7),
    "7:15": new Date(2026, 2, 10, 7, 15),
    "22:00": new Date(2026, 2, 9, 22),
    today: new Date(2026, 2, 10),
    "Yesterday 06:00": new Date(2026, 2, 9, 6),
    "2026-03-01": new Date(2026, 2, 1),
    "2026-03-01T10:00:00.000Z": new Date(Date.UTC(2026, 2, 1, 10)),
  };
  for (const [typed, time] of Object.entries(cases)) expect(pastTime(typed), typed).toBe(time.getTime());
  for (const typed of ["", "8", "soon", "25:00", "2026-02-30", "1 month"])
    expect(() => pastTime(typed), typed).toThrow("such as");
  expect(() => pastTime("2027-01-01")).toThrow("future");
});
