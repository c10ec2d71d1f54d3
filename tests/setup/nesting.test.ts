import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { loadSettings } from "@bridge-harness/connect/internal";
import { applyChanges, placeOf } from "@bridge-harness/install/internal";
import { readTeam } from "@bridge-harness/teams";
import { reportWorkers } from "@bridge-harness/workers";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

const refusal = /nested more than 100 levels/;
const lists = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
const json = (levels: number) => `{"a": ${lists(levels - 1)}}`;

test.for([
  ["JSON", "json", json],
  ["TOML arrays", "toml", (levels) => `a = ${lists(levels - 1)}\n`],
  ["TOML inline tables", "toml", (levels) => `a = ${"{a = ".repeat(levels - 1)}1${"}".repeat(levels - 1)}\n`],
  ["TOML dotted keys", "toml", (levels) => `${"a.".repeat(levels - 1)}a = 1\n`],
  ["TOML table names", "toml", (levels) => `[${"a.".repeat(levels - 2)}a]\n`],
] as const)("a host's file of %s may have 100 levels, and with more is refused untouched", async ([, kind, text]) => {
  const { box } = await createWorld();
  const path = join(box.home, "config");
  const edit = () => applyChanges("test", [{ kind, path, at: ["ours"], value: 1 }], placeOf({ env: box.env }));
  for (const levels of [101, 20_000]) {
    await box.write(path, text(levels));
    await expect(edit()).rejects.toThrow(refusal);
    expect(await readFile(path, "utf8")).toBe(text(levels));
  }
  await box.write(path, text(100));
  expect(await edit()).toMatchObject([{ action: "added" }]);
});

test("the settings, a team file and a worker's definition have the same limit", async () => {
  const world = await createWorld();
  const { box } = world;
  const bridge = world.observe();
  await box.write(join(box.bridgeHome, "workers", "deep.json"), json(20_000));
  expect(await reportWorkers(bridge, box.env)).toMatchObject([{ reason: expect.stringMatching(refusal) }]);
  await expect(readTeam(await box.write("team.json", json(20_000)))).rejects.toThrow(refusal);

  const settings = join(box.bridgeHome, "settings.json");
  await box.write(settings, json(101));
  expect(() => loadSettings(box.env)).toThrow(refusal);
  await box.write(settings, `// ${"[".repeat(200)}\n{"note": "${"{".repeat(200)}", "limits": {"hops": 3}}`);
  expect(loadSettings(box.env).limits.hops).toBe(3);
});
