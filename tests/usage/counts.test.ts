import { join as joinPath } from "node:path";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { countRequests, noteQuota, readUsage, usage } from "@bridge-harness/usage/internal";
import { expect, test } from "vitest";
import { sweep } from "../../packages/usage/src/counts/sweep.ts";
import { brokers } from "../brokers/servers.ts";
import { createWorld } from "../core/world.ts";
import { createStage } from "../tasks/stage.ts";
import { prices, request, spend } from "./requests.ts";

const hourMs = 3_600_000;

test.for(brokers)("on $name, a request counts once, through a restart and a fork, and no id is stored", async (row) => {
  const { box, join, observe } = await createWorld();
  await row.start(box);
  const hour = Date.now() - (Date.now() % hourMs);
  const old = request({ at: hour - 50 * hourMs, id: "private-words" });
  const growing = request({ at: hour - hourMs - 1, outputTokens: 1 });
  const first = await join("ann");
  await countRequests(first, [old, old, growing]);
  await first.close();

  const [ann, fork] = [await join("ann"), await join("fork")];
  const grown = { ...growing, at: growing.at + 2, outputTokens: 10 };
  await Promise.all([countRequests(ann, [old, grown, growing]), spend(ann)]);
  await countRequests(fork, [old, grown, request({ dollars: 0.25 })]);
  expect(await readUsage(observe(), "agent", { prices })).toEqual([
    { agent: "ann", inputTokens: 270, cachedTokens: 120, outputTokens: 30, dollars: 3 },
    { agent: "fork", inputTokens: 90, cachedTokens: 40, outputTokens: 10, dollars: 0.25 },
  ]);
  expect(await readUsage(observe(), "model", { prices, since: hour - 2 * hourMs })).toMatchObject([{ dollars: 2.25 }]);

  const broker = await selectBroker(box.env)({ session: "reader", limits: defaultLimits });
  const stored = await broker.records.list(["usage/sheet"]).finally(() => broker.close());
  expect(stored).toHaveLength(4);
  expect(stored.join()).not.toContain("private-words");

  await sweep(ann.feature(usage).context, hour - 3 * hourMs + 90 * 24 * hourMs);
  expect(await readUsage(ann, "model")).toMatchObject([{ outputTokens: 30 }]);
});

test("usage shows what is unknown as unknown, the person's prices, days and quota", async () => {
  const { box, join, run } = await createWorld();
  await box.write(joinPath(box.bridgeHome, "settings.json"), { prices: { Dear: prices.dear } });
  const [ann, bob, idle] = await Promise.all(["ann", "bob", "idle", "mute"].map((id) => join(id, { host: "some" })));
  await spend(ann, 1, { at: Date.now() - 72 * hourMs });
  await spend(ann, 1, { model: "home-made" });
  await spend(bob, 1, { model: "gpt-5", inputTokens: 1e6, cachedTokens: undefined, outputTokens: 0 });
  await countRequests(idle, []);
  await noteQuota(bob, [{ window: "5h", usedPercent: 42, resetsAt: Date.now() + hourMs }]);
  const json = async (...args) => JSON.parse((await run(["usage", "--json", ...args])).stdout);

  expect(await json()).toEqual([
    { agent: "ann", inputTokens: 180, cachedTokens: 80, outputTokens: 20, dollars: null, atLeast: { dollars: 1 } },
    { agent: "bob", inputTokens: 1e6, cachedTokens: null, outputTokens: 0, dollars: 1.25 },
    { agent: "idle", inputTokens: 0, cachedTokens: 0, outputTokens: 0, dollars: 0 },
    { agent: "mute", inputTokens: null, cachedTokens: null, outputTokens: null, dollars: null },
  ]);
  expect(await json("--by", "day", "--since", "1w")).toContainEqual(
    expect.objectContaining({ day: expect.stringMatching(/^\d{4}-\d\d-\d\d$/), dollars: 1 }),
  );
  const { stdout } = await run(["usage", "--since", "1d"]);
  expect(stdout).toMatch(/ann +90 +40 +10 +unknown\n.*\(all\) .* at least \$1\.25\n.*estimate.*bob +42% of 5h/s);
});

test("a request is its task's, also after `done` and when it is told of late, and never the next task's", async () => {
  const { host, board, run } = await createStage();
  const ann = await host("ann");
  const tick = () => new Promise((resolve) => setTimeout(resolve, 5));
  await spend(ann.agent);
  await tick();
  await board.add({ title: "first" });
  await ann.woken();
  await spend(ann.agent);
  await ann.board.done();
  const closing = request();
  await tick();
  ann.end({});
  await board.add({ title: "second" });
  await ann.woken();
  await countRequests(ann.agent, [closing, request()]);

  // No mail names a task that an agent takes for itself.
  const bob = await host("bob", { duty: undefined });
  await board.add({ title: "third" });
  await bob.board.take();
  await tick();
  await spend(bob.agent, 3);
  await bob.board.done();
  await board.add({ title: "fourth" });
  await bob.board.take();
  await spend(bob.agent, 4, { at: Date.now() + 1000 });
  const rows = await readUsage(ann.agent, "task");
  expect(Object.fromEntries(rows.map(({ task, outputTokens }) => [task, outputTokens]))).toEqual({
    null: 10,
    t1: 20,
    t2: 10,
    t3: 30,
    t4: 40,
  });
  expect(JSON.parse((await run(["task", "show", "t1", "--json"])).stdout).usage).toMatchObject({ inputTokens: 180 });
});

test("the report has what failed and why, what it cost, the time at a dialog, and what to do next", async () => {
  const { host, board, run } = await createStage();
  const ann = await host("ann");
  await board.add({ title: "Pay" });
  await ann.woken();
  await spend(ann.agent, 1, { dollars: 0.5 });
  for (const status of ["waiting", "busy"]) ann.waker.status(status);
  await ann.board.fail({ result: "There is no bank." });
  expect((await run(["report"])).stdout).toMatch(
    /t1 {2}Pay: failed\n {4}There is no bank\.\n {4}It has used \$0\.50\..*1 dialog: .*In all: \$0\.50.*task retry t1/s,
  );
  expect((await run(["report", "--format", "markdown", "--since", "1h"])).stdout).toContain("## Not landed\n\n- t1");
});
