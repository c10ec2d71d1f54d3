import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { callTool } from "@bridge-harness/kit";
import { expect, test } from "vitest";
import { contents, createWorld, settle } from "./world.ts";

test("a notice lasts by its recipient's limits, whoever sent it", async () => {
  const world = await createWorld();
  await (await world.join("gone")).close();
  const ann = await world.join("ann");
  await ann.send("gone", "hello", { expectReply: true });
  await ann.close();
  const hasty = await world.join("hasty", { limits: { unreadDays: 1e-8 } });
  await hasty.forget("gone");
  await settle(hasty);
  expect(await (await world.join("ann")).read()).toMatchObject([{ ending: "failed" }]);
});

test("a limit that is undefined or endless loses no mail, and one that is no number is refused", async () => {
  const world = await createWorld();
  const bob = await world.join("bob");
  for (const unreadDays of [undefined, Infinity, 1e9]) {
    await (await world.join(undefined, { limits: { unreadDays } })).send("bob", `${unreadDays}`);
  }
  expect(contents(await bob.read())).toEqual(["undefined", "Infinity", "1000000000"]);
  await expect(world.join("odd", { limits: { unreadDays: Number.NaN } })).rejects.toThrow(/limits.unreadDays/);
  for (const change of [{ days: 5 }, { historyDays: "3" }]) {
    await expect(bob.retention(change)).rejects.toThrow(/INVALID_INPUT/);
  }
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", async () => JSON.parse("{")],
])("a feature's listener that %s loses no mail", async (_name, listener) => {
  const world = await createWorld();
  const polls = { name: "polls", start: (context) => context.onDelivered(listener) ?? context };
  const [ann, bob] = await Promise.all(["ann", "bob"].map((id) => world.join(id, { features: [polls] })));
  await ann.feature(polls).send("bob", "a poll");
  await ann.send("bob", "plain");
  expect(contents(await bob.read())).toEqual(["a poll", "plain"]);
  expect(bob.takeNotices()).toEqual([expect.stringMatching(/Could not pass message \w+ to "polls"/)]);
});

test("the rest of a long message can be read after history has dropped it", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  const { message } = await ann.send("bob", `${"x".repeat(20_000)} the end`);
  await ann.retention({ historyDays: 1e-8 });
  await expect.poll(async () => (await ann.history()).messages).toEqual([]);
  await (await callTool("read", {}, { agent: bob })).batch.confirm();
  expect((await callTool("read", { id: message.id, offset: 19_000 }, { agent: bob })).text).toContain("the end");
});

test("a symbolic link to the home leads to the same person", async () => {
  const world = await createWorld();
  await (await world.join("ann")).send("user", "for you");
  const link = join(world.box.root, "link");
  symlinkSync(world.box.bridgeHome, link);
  expect((await world.run(["read"], { env: { BRIDGE_HOME: link } })).stdout).toContain("for you");
});

test("suggests the id of an agent whose name was taken and given up", async () => {
  const world = await createWorld();
  for (const id of ["rev-one", "rev-two"]) await (await world.join(id, { name: "rev" })).close();
  const ann = await world.join("ann");
  await ann.forget("rev");
  await expect(ann.send("rev", "hello")).rejects.toThrow('Did you mean "rev-one"?');
});
