import { join } from "node:path";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

test("a damaged share database is one line in status", async () => {
  const world = await createWorld();
  await world.join("ann");
  await world.box.write(join(world.box.bridgeHome, "share", "link.db"), "not a database ".repeat(500));
  const { code, stdout } = await world.run(["status"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/\n {2}Shares.*link\.db.*damaged.*\n.*Agents\n {2}ann/s)]);
  expect(stdout).not.toContain("Nothing needs you");
  const { problems, agents } = JSON.parse((await world.run(["status", "--json"])).stdout);
  expect([problems, agents]).toMatchObject([[expect.stringContaining("link.db")], [{ name: "ann" }]]);
});

test("status and doctor name each unknown key of the settings, with its near match", async () => {
  const { box, run } = await createWorld();
  await box.write(join(box.bridgeHome, "settings.json"), {
    $schema: "for an editor",
    limits: { historyDay: 365, UNREAD_DAYS: 9 },
    historyBytes: 5e6,
    notfy: {},
    broker: { tokn: "made-up-token", idle_minutes: 5, name: "ws" },
  });
  for (const command of ["status", "doctor"]) {
    const { stdout } = await run([command]);
    expect(stdout.match(/unknown key.*/g)).toEqual([
      expect.stringMatching(/"limits.historyDay".*Did you mean "limits.historyDays"/),
      expect.stringMatching(/"historyBytes".*Did you mean "limits.historyBytes"/),
      expect.stringMatching(/"notfy".*Did you mean "notify"/),
      expect.stringMatching(/"broker.tokn".*Did you mean "broker.token"/),
    ]);
    expect(stdout).not.toContain("made-up-token");
  }
});
