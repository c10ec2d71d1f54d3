import { text } from "node:stream/consumers";
import { selectBroker } from "@bridge-harness/connect/internal";
import { listTasks, tasks } from "@bridge-harness/tasks";
import { expect, onTestFinished, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld } from "../core/world.ts";

test.for(brokers)("on $name, results that a full mailbox refuses arrive in order once it has room", async (broker) => {
  const { box, join } = await createWorld();
  await broker.start(box);
  const limits = { unreadMessages: 2 };
  const first = await join("author", { limits });
  for (const title of ["a", "b", "c"]) await first.feature(tasks).add({ title });
  await first.close();
  const ann = await join("ann", { limits });
  for (const filler of ["one", "two"]) await ann.send("author", filler);
  while (await ann.feature(tasks).take()) await ann.feature(tasks).done();
  await ann.close();

  const author = await join("author", { limits });
  const heard = [];
  await expect
    .poll(async () => heard.push(...contents(await author.read({ waitMs: 200 }))), { timeout: 30_000 })
    .toBe(5);
  expect(heard).toEqual(["one", "two", ...["a", "b", "c"].map((title, n) => `Task t${n + 1}, "${title}", is done.`)]);
});

test("a task that waits for weeks still gets the files of the result that it comes after", async () => {
  const { box, join, observe } = await createWorld();
  const author = await join("author");
  const board = author.feature(tasks);
  await board.add({ title: "first" });
  await board.add({ title: "second", after: ["t1"], to: "role:late" });
  await board.take("t1");
  await board.done({ attach: [{ name: "schema.sql", content: "create table orders" }] });
  await author.close();

  onTestFinished(() => void vi.restoreAllMocks());
  const realNow = Date.now;
  // With no time from the broker, only this process's clock counts.
  const broker = async (options) => {
    const real = await selectBroker(box.env)(options);
    return new Proxy(real, {
      get: (_, name) => (name === "time" ? undefined : (real[name]?.bind?.(real) ?? real[name])),
    });
  };
  const bridge = observe();
  // Each visitor sweeps, and the cancelled task that it leaves shows when the next has.
  let visitor = await join("visitor", { broker });
  for (const days of [8, 16, 24]) {
    await visitor.feature(tasks).add({ title: "mark", id: "mark" });
    await visitor.feature(tasks).cancel("mark");
    await visitor.close();
    vi.spyOn(Date, "now").mockImplementation(() => realNow() + days * 86_400_000);
    visitor = await join(`visitor-${days}`, { broker, role: "late" });
    await expect.poll(async () => (await listTasks(bridge)).map(({ id }) => id)).toEqual(["t1", "t2"]);
  }
  const { message } = await visitor.feature(tasks).take();
  expect(await text(visitor.attachments.open(message.attachments[0]))).toBe("create table orders");
});
