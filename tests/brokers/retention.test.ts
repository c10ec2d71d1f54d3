import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createWorld } from "../core/world.ts";
import { brokers } from "./servers.ts";

describe.each(brokers)("broker retention on $name", ({ start }) => {
  test("shows it, sets one limit at a time, and says when the settings differ", async () => {
    const { box, run } = await createWorld();
    await start(box);
    await box.write(join(box.bridgeHome, "settings.json"), '{"limits": {"historyDays": 10}}');
    const retention = (...flags) => run(["broker", "retention", ...flags]);
    expect(await retention()).toMatchObject({
      code: 0,
      stdout: "The bridge keeps 10 days of history, up to 1,073,741,824 bytes.\n",
      stderr: "",
    });
    await retention("--bytes", "5000000");
    const { stdout, stderr } = await retention("--days", "90", "--json");
    expect(JSON.parse(stdout)).toEqual({ historyDays: 90, historyBytes: 5_000_000 });
    expect(stderr).toMatch(/settings ask for 10 days.*bridge keeps 90 days/);
    expect((await run(["doctor"])).stdout).toMatch(/settings ask for 10 days.*bridge keeps 90 days/);
  });
});

test("refuses a retention that makes no sense, and keeps the one it has", async () => {
  const bridge = (await createWorld()).observe();
  const before = await bridge.retention();
  const changes = [0, -1, Number.NaN, 36_501].map((historyDays) => ({ historyDays }));
  for (const change of [...changes, { historyBytes: 5 }, { historyBytes: 2e6 + 0.5 }]) {
    await expect(bridge.retention(change)).rejects.toMatchObject({ code: "INVALID_INPUT" });
  }
  expect(await bridge.retention()).toEqual(before);
});
