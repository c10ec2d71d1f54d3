import { selectBroker } from "@bridge-harness/connect/internal";
import { StandIn } from "@bridge-harness/core/stand-in";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { contents, createWorld, entryOf } from "./world.ts";

async function stage(options = {}) {
  const world = await createWorld();
  const local = await world.join("local");
  async function open() {
    const standIn = new StandIn({
      broker: selectBroker(world.box.env),
      id: "far",
      name: "far",
      host: "a2a",
      project: "elsewhere",
      origin: { kind: "outside", name: "far" },
      ...options,
    });
    world.box.defer(() => standIn.close());
    await standIn.ready();
    return standIn;
  }
  return { local, standIn: await open(), open };
}

test("a stand-in answers or fails requests, is framed as an outsider, and is reached only by name", async () => {
  const { local, standIn } = await stage();
  standIn.serve((message) =>
    message.content === "ping"
      ? standIn.reply(message, "pong")
      : standIn.end(message, { ending: "failed", cause: "could not be reached" }),
  );
  const { batch } = await local.takeAnswer("far", "ping");
  expect(batch?.text).toMatch(/ outside_peer .*\npong\n/);
  await batch?.confirm();
  expect(await local.ask("far", "other")).toMatchObject({
    outcome: "failed",
    failure: expect.stringContaining('"far" could not be reached'),
  });
  await expect(local.send("a2a", "by its host")).rejects.toThrow("UNKNOWN_RECIPIENT");
  await standIn.close({ retire: true });
  expect(await entryOf(local, "far")).toBeUndefined();
});

test("one that forwards takes mail while offline, and its requests outlive it", async () => {
  const { local, standIn, open } = await stage({ forwards: true, appearance: { status: "offline" } });
  const { message, recipients } = await local.send("far", "review this", { expectReply: true });
  expect(recipients).toMatchObject([{ online: false }]);
  await until("the mail", () => standIn.unread().length > 0);
  await standIn.acknowledge(standIn.unread());
  await standIn.close();
  expect(await local.deliveries([message])).toMatchObject([{ state: "stored" }]);
  expect((await local.attention("nobody")).needs).toEqual([]);

  const again = await open();
  await again.show({ status: "busy", obstacle: "it is held" });
  expect(await entryOf(local, "far")).toMatchObject({ status: "busy", reason: "it is held", cwd: "", rooms: [] });
  await again.report([message.id], "delivered");
  expect(await local.deliveries([message])).toMatchObject([{ state: "delivered" }]);
  await again.reply(message, "done");
  expect(contents(await local.read())).toEqual(["done"]);
});
