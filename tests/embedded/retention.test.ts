import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createWsBroker } from "@bridge-harness/broker-ws";
import { Bridge } from "@bridge-harness/core/internal";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { released } from "../compatibility/released.ts";
import { contents, createWorld } from "../core/world.ts";

const tiny = { limits: { historyDays: 1e-8, historyBytes: 1 } };
const defaults = { historyDays: 30, historyBytes: 1024 ** 3 };
/** The daemon drops history two seconds after a client connects. */
const pruningTime = () => sleep(3000);
const saveLimits = ({ box }, limits) => box.write(join(box.bridgeHome, "settings.json"), JSON.stringify({ limits }));

async function stopDaemon({ box, run }) {
  await run(["broker", "stop"]);
  await until("the daemon to exit", () => box.processes().length === 0);
}

test("keeps everyone's history when a client connects with tiny limits", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  await ann.send("ann", "kept");
  await world.join("bob", tiny);
  await pruningTime();
  expect([contents((await ann.history()).messages), await ann.retention()]).toEqual([["kept"], defaults]);
});

test("takes a released home's retention from its settings", async () => {
  const [world, release] = [await createWorld(), await released()];
  await saveLimits(world, { historyDays: 36_500 });
  await release.run(world.box, ["send", "--to", "*", "kept"]);
  await stopDaemon(world);

  const unaware = new Bridge({ broker: createWsBroker({ home: world.box.bridgeHome }), ...tiny });
  expect(await unaware.retention()).toEqual({ historyDays: 36_500, historyBytes: Number.MAX_SAFE_INTEGER });
  const bob = await world.join("bob", tiny);
  expect(await bob.retention()).toEqual({ ...defaults, historyDays: 36_500 });
  await Promise.all([unaware.close(), bob.close()]);
});

test("follows an edit of the home's settings, and neither their removal nor a mere restart", async () => {
  const world = await createWorld();
  // A client that stayed would reconnect after the stop, with whatever it had read halfway through the next edits.
  function retention(limits?) {
    const bridge = world.observe();
    return bridge.retention(limits).finally(() => bridge.close());
  }
  expect(await retention()).toEqual(defaults);
  await saveLimits(world, { historyDays: 90 });
  expect(await retention()).toEqual({ ...defaults, historyDays: 90 });
  await retention({ historyDays: 365 });
  await world.run(["broker", "stop"]);
  await saveLimits(world, { historyDays: 90, historyBytes: 5e6 });
  expect(await retention()).toEqual({ historyDays: 365, historyBytes: 5e6 });
  await saveLimits(world, {});
  expect(await retention()).toEqual({ historyDays: 365, historyBytes: 5e6 });
  await saveLimits(world, { historyDays: 30 });
  expect(await retention()).toEqual({ historyDays: 30, historyBytes: 5e6 });
});

test("removes only what it made when it stops", async () => {
  const world = await createWorld();
  const run = join(world.box.bridgeHome, "run");
  await world.run(["broker", "start"]);
  await stopDaemon(world);
  expect(existsSync(run)).toBe(false);
  await world.box.write(join(run, "notes.txt"), "mine");
  await world.run(["broker", "start"]);
  await stopDaemon(world);
  expect(await readdir(run)).toEqual(["notes.txt"]);
});
