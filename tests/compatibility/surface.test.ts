import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { breakingChanges, currentSurface, snapshotFile } from "./surface.mjs";

const promised = readFileSync(snapshotFile, "utf8").trim().split(/\r?\n/);

test("keeps every export, tool argument, command and flag, and requires nothing new", async () => {
  const advice = "If the break is meant, add a changeset and run `node tests/compatibility/update-surface.mjs`";
  expect(breakingChanges(promised, await currentSurface()), advice).toEqual([]);
});

test.for([
  "@bridge-harness/core: exports join",
  "@bridge-harness/core: declares Broker",
  "@bridge-harness/cli: installs bridge-harness-mcp",
  "tool send: takes to as string",
  "bridge-harness broker stop: exists",
  "bridge-harness send: takes --to with a value",
])("counts it as a break when this goes: %s", (fact) => {
  const after = promised.filter((other) => other !== fact);
  expect(breakingChanges(promised, after)).toEqual([`no longer: ${fact}`]);
});

test.for(["tool send: requires to", "bridge-harness ask: requires --to", "bridge-harness send: requires argument 1"])(
  "counts it as a break when this comes, and not when it goes: %s",
  (fact) => {
    const without = promised.filter((other) => other !== fact);
    expect(breakingChanges(without, promised)).toEqual([`newly: ${fact}`]);
    expect(breakingChanges(promised, without)).toEqual([]);
  },
);

test("lets anything be added, even a new tool with required arguments", () => {
  const added = ["tool send: takes cc as string", "tool vote: exists", "tool vote: requires choice"];
  expect(breakingChanges(promised, [...promised, ...added])).toEqual([]);
});
