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
