import { join } from "node:path";
import { brokerFromEnvironment, daemonStatus } from "@bridge-harness/broker-ws/internal";
import { chooseBroker } from "@bridge-harness/connect/internal";
import { Bridge, BridgeError } from "@bridge-harness/core";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

test.for([
  [undefined, true],
  ["1", true],
  ["Off", false],
])("with BRIDGE_SYNC=%s, that commits are synced is %s", async ([BRIDGE_SYNC, sync]) => {
  const { box, run } = await createWorld();
  await run(["broker", "start"], { env: BRIDGE_SYNC ? { BRIDGE_SYNC } : {} });
  expect(await daemonStatus(box.bridgeHome)).toMatchObject({ sync });
});

test("a switch that is neither on nor off is an error", async () => {
  const { run } = await createWorld();
  expect((await run(["agents"], { env: { BRIDGE_SYNC: "always" } })).stderr).toMatch(/BRIDGE_SYNC.*true or false/);
});

async function withSettings() {
  const { box } = await createWorld();
  const save = (text: string) => box.write(join(box.bridgeHome, "settings.json"), text);
  /** Reads the settings now, and connects when it is called. */
  function client() {
    const broker = brokerFromEnvironment(chooseBroker(box.env));
    return async (change?) => {
      const bridge = new Bridge({ broker });
      return (await bridge.retention(change).finally(() => bridge.close())).historyDays;
    };
  }
  return { save, client, saveDays: (historyDays) => save(JSON.stringify({ limits: { historyDays } })) };
}

test("saving unchanged settings while a client connects leaves the retention alone", async () => {
  const { save, saveDays, client } = await withSettings();
  await saveDays(7);
  await client()({ historyDays: 365 });
  // An editor empties the file before it writes it.
  await save("");
  await client()();
  await saveDays(7);
  expect(await client()()).toBe(365);
});

test("a client that read the settings before an edit does not put the old retention back", async () => {
  const { saveDays, client } = await withSettings();
  await saveDays(7);
  const stale = client();
  await client()();
  await saveDays(365);
  expect([await client()(), await stale(), await client()()]).toEqual([365, 365, 365]);
});

test("a send that is repeated onto a full disk is not called unsent, since its first try may be stored", async () => {
  const world = await createWorld();
  const failures = ["BROKER_UNREACHABLE", "STORAGE_FAILED"];
  async function broker(options) {
    const real = await brokerFromEnvironment(chooseBroker(world.box.env))(options);
    async function append(entry, mailboxes) {
      const result = await real.mail.append(entry, mailboxes);
      if (mailboxes.length > 0 && failures.length > 0) throw new BridgeError(failures.shift(), "Nothing was stored.");
      return result;
    }
    return { ...real, mail: { ...real.mail, append } };
  }
  const ann = await world.join("ann", { broker });
  await expect(ann.send("ann", "stored")).rejects.toThrow(/^BROKER_UNREACHABLE.*has room.*did not confirm/);
  expect(await ann.read()).toMatchObject([{ content: "stored" }]);
});
