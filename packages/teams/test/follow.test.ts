import type { Task } from "@bridge-harness/tasks";
import { expect, test } from "vitest";
import { isMoving } from "../src/follow.ts";

test.each([
  ["a review that the landing is still asking for", { step: "review" }, true],
  ["the person's review", { step: "review", waiting: "for your review" }, true],
  ["a review that it has given up on", { step: "review", waiting: "for a verdict", stuck: "it waits" }, false],
  ["a branch that is checked out", { step: "land", waiting: "to land" }, true],
  ["a check that fails without the task too", { step: "check", waiting: "for the check", stuck: "it waits" }, false],
  ["a holder that is idle", {}, false],
])("whether a run waits for %s", (_, task, waits) => {
  expect(isMoving({ tasks: [{ state: "working", ...task } as Task], members: [] })).toBe(waits);
});

test.each([
  ["a builder, with a task open", "ann", "open", true],
  ["a builder, with every task done", "ann", "done", false],
  ["the lead", "boss", "done", true],
])("whether a run waits out the usage limit of %s", (_, name, state, waits) => {
  const members = [{ name, cli: "host", status: "idle", unread: 0, wait: "limited until 14:30" } as const];
  expect(isMoving({ tasks: [{ state } as Task], members }, "boss")).toBe(waits);
});
