import { setTimeout as sleep } from "node:timers/promises";
import { selectBroker } from "@bridge-harness/connect/internal";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { manualHost } from "./turns.ts";
import { createWorld } from "./world.ts";

test("a request is noted as in hand before it is acknowledged, so that no crash hides it from its sender", async () => {
  const world = await createWorld();
  const writes = [];
  async function broker(options) {
    const real = await selectBroker(world.box.env)(options);
    async function put(key, value) {
      if (key[0] === "request") await sleep(100);
      await real.records.put(key, value);
      if (key[0] === "request") writes.push("noted");
    }
    function ack(mailbox, ids) {
      writes.push("acknowledged");
      return real.mail.ack(mailbox, ids);
    }
    return { ...real, records: { ...real.records, put }, mail: { ...real.mail, ack } };
  }
  const [ann, bob] = [await world.join("ann"), await world.join("bob", { broker })];
  await ann.send("bob", "Safe to merge?", { expectReply: true });
  await bob.read({ waitMs: 30_000 });
  expect(writes).toEqual(["noted", "acknowledged"]);
});

test("a listener on a slow link does not wait for a round trip before each message", async () => {
  const world = await createWorld();
  let claims = 0;
  async function broker(options) {
    const real = await selectBroker(world.box.env)(options);
    async function claim(key, note) {
      claims++;
      await sleep(60);
      return real.claims.claim(key, note);
    }
    return { ...real, claims: { ...real.claims, claim } };
  }
  const [ann, bob] = [await world.join("ann"), await world.join("bob", { broker })];
  await Promise.all(Array.from({ length: 100 }, (_, index) => ann.send("bob", `${index}`)));
  let handled = 0;
  bob.listen(() => handled++);
  await until("the backlog to be handled", () => handled === 100);
  expect(claims).toBeLessThan(100);
});

test("one request's ending does not wait for another's", async () => {
  const world = await createWorld();
  let stuck: string;
  let unstick: () => void;
  const unstuck = new Promise<void>((resolve) => {
    unstick = resolve;
  });
  async function broker(options) {
    const real = await selectBroker(world.box.env)(options);
    async function put(key, value) {
      if (key.includes(stuck)) await unstuck;
      return real.records.put(key, value);
    }
    return { ...real, records: { ...real.records, put } };
  }
  const [ann, bob] = [await world.join("ann"), await world.join("bob", { broker })];
  stuck = (await ann.send("bob", "first", { expectReply: true })).message.id;
  const { message } = await ann.send("bob", "second", { expectReply: true });
  await until("both requests", () => bob.self.unread === 2);
  const host = manualHost(bob);
  await host.woken();
  host.end({ failure: "HTTP 429" });
  expect(await ann.read({ waitMs: 30_000 })).toMatchObject([{ replyTo: message.id, ending: "failed" }]);
  unstick();
  expect(await ann.read({ waitMs: 30_000 })).toMatchObject([{ replyTo: stuck, ending: "failed" }]);
});
