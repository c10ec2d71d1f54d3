import { beforeAll, expect, test } from "vitest";
import { checkout, provideRelease, releases } from "./releases.mjs";
import { breakingChanges, surfaceOf } from "./surface.mjs";

let offered: string[];
let toolList: object;

beforeAll(async () => {
  ({ facts: offered, toolList } = await surfaceOf(checkout));
});

test.for(releases)(
  "keeps every documented export, and every tool argument, command and flag of $version, and requires nothing new",
  async (release) => {
    const { facts: promised } = await surfaceOf(await provideRelease(release));
    expect(promised).toContain("bridge-harness send: takes --to with a value");
    expect(breakingChanges(promised, offered)).toEqual([]);
  },
);

test("the MCP server lists its tools in at most 6,000 bytes, which every agent pays on every request", () => {
  expect(Buffer.byteLength(JSON.stringify(toolList))).toBeLessThanOrEqual(6000);
});

test.for([
  "@bridge-harness/core: exports join",
  "@bridge-harness/cli: installs bridge-harness-mcp",
  "tool send: takes to as string",
  "bridge-harness broker stop: exists",
  "bridge-harness send: takes --to with a value",
])("counts it as a break when this goes: %s", (fact) => {
  const after = offered.filter((other) => other !== fact);
  expect(breakingChanges(offered, after)).toEqual([`no longer: ${fact}`]);
});

test.for(["tool send: requires to", "bridge-harness ask: requires --to", "bridge-harness send: requires argument 1"])(
  "counts it as a break when this comes, and not when it goes: %s",
  (fact) => {
    const without = offered.filter((other) => other !== fact);
    expect(breakingChanges(without, offered)).toEqual([`newly: ${fact}`]);
    expect(breakingChanges(offered, without)).toEqual([]);
  },
);

test("lets anything be added, even a new tool with required arguments", () => {
  const added = ["tool send: takes cc as string", "tool vote: exists", "tool vote: requires choice"];
  expect(breakingChanges(offered, [...offered, ...added])).toEqual([]);
});
