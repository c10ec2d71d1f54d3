import { join as joinPath } from "node:path";
import { personOf, selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { connectPerson } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { declareBudget, readBudgets, setBudget } from "@bridge-harness/usage/internal";
import { expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost } from "../core/turns.ts";
import { createWorld } from "../core/world.ts";
import { prices, spend } from "./requests.ts";

async function createStage(prepare = async (_box) => {}) {
  const world = await createWorld();
  const { box, join } = world;
  await prepare(box);
  await box.write(joinPath(box.bridgeHome, "settings.json"), { prices });
  const person = await connectPerson({ env: box.env, cwd: box.cwd });
  box.defer(() => person.close());
  const bridge = world.observe();
  return {
    ...world,
    person,
    needs: async () => (await bridge.attention(personOf(box.env).id)).needs,
    async host(id: string, options = {}) {
      const agent = await join(id, options);
      const host = manualHost(agent, { interrupt: () => host.waker.interrupted() });
      const isHeld = () =>
        until(`${id} to be held`, () => agent.self.status === "idle" && /budget/.test(agent.self.reason));
      return { agent, isHeld, ...host };
    },
  };
}

test.for(brokers)("on $name, a spent budget stops a team, keeps its work, and a raise lets it go on", async (row) => {
  const { person, host, needs, run } = await createStage(row.start);
  const scope = { kind: "team", project: person.self.project, team: "shop" };
  const declare = (dollars) => declareBudget(person, { scope, name: "shop" }, { dollars });
  await declare(10);
  const [ann, bob] = [await host("ann", { team: "shop" }), await host("bob", { team: "shop" })];
  const board = person.feature(tasks);
  await board.add({ title: "Build", to: "ann" });
  const answer = person.ask("bob", "What is it?", { timeoutMs: 120_000 });
  await Promise.all([ann.woken(), bob.woken(), spend(bob.agent, 7)]);
  const ofBudget = async () => (await needs()).filter(({ kind }) => kind === "budget");
  expect(await ofBudget()).toEqual([]);
  await spend(ann.agent);
  expect(await ofBudget()).toMatchObject([
    { summary: "The budget of team shop is nearly spent: $8.00 of $10.00 (80%)" },
  ]);

  await spend(ann.agent, 2);
  await Promise.all([ann.isHeld(), bob.isHeld()]);
  await person.send("ann", "One more thing.", { expectReply: false });
  const [{ summary, remedy }] = await ofBudget();
  expect(summary).toContain("is spent");
  expect(await board.get("t1")).toMatchObject({ state: "working", assignee: "ann", stuck: undefined });
  expect(await declare(10)).toMatchObject({ share: 1 });
  expect(ann.batches).toHaveLength(1);

  expect(await run(/`bridge-harness (.*)`/.exec(remedy)[1].split(" "))).toMatchObject({ code: 0 });
  expect((await ann.woken()).text).toMatch(/One more thing.*budget, which has been raised/s);
  await bob.woken();
  bob.end({ words: "A shop." });
  expect((await answer).answer.content).toBe("A shop.");
  expect(await ann.agent.feature(tasks).done()).toMatchObject({ state: "done", attempts: 1 });
  expect(await ofBudget()).toEqual([]);
  expect(await declare(10)).toMatchObject({ limit: { dollars: 20 } });
  expect(await declare(30)).toMatchObject({ limit: { dollars: 30 }, spent: { dollars: 10 } });
});

test("no agent raises or leaves its budget, and a restart does not reset it", async () => {
  const { box, person, host, run } = await createStage();
  const ann = await host("first", { team: "shop", name: "ann" });
  await spend(ann.agent, 5);
  expect(await setBudget(person, "Ann", { limit: "200 tokens" })).toMatchObject({ spent: { tokens: 0 } });
  await ann.agent.setName("other");
  await spend(ann.agent, 2);
  await ann.isHeld();
  for (const change of [{ limit: "1m tokens" }, { limit: null }, { reset: true }]) {
    await expect(setBudget(ann.agent, "ann", change)).rejects.toThrow("NOT_ALLOWED");
  }
  const asAgent = await run(["budget", "ann", "none"], { env: { BRIDGE_AGENT_ID: "helper" } });
  expect(asAgent.stderr).toContain("NOT_ALLOWED");

  const [{ id }] = await readBudgets(person);
  const broker = await selectBroker(box.env)({ session: "writer", limits: defaultLimits });
  box.defer(() => broker.close());
  const key = ["usage/budget", id];
  const stored = await broker.records.get(key);
  const record = JSON.parse(stored);
  for (const written of [
    JSON.stringify({ ...record, limit: { tokens: 1e9 }, revision: record.revision + 1 }),
    undefined,
  ]) {
    await broker.records.put(key, written);
    await spend(ann.agent);
    expect(ann.agent.self.reason).toContain("budget of 200 tokens is spent");
  }
  await broker.records.put(key, stored);

  await ann.agent.close();
  await person.send("id:first", "Go on.", { expectReply: false });
  const [again, successor] = [
    await host("first", { team: "shop", name: "other" }),
    await host("new", { team: "shop", name: "ann" }),
  ];
  await Promise.all([again.isHeld(), successor.isHeld()]);
  expect(again.batches).toEqual([]);
  expect((await run(["budget", "other", "--reset"])).stdout).toContain("0 tokens of 200 tokens");
  expect((await again.woken()).text).toContain("Go on.");
});

test("dollars are refused for a model with no price, and one that turns up later stops the work until it has one", async () => {
  const { box, host, needs, run } = await createStage();
  const agents = [{ name: "api", cli: "model", model: "home-made", worker: true }];
  await box.write(joinPath(box.cwd, "bridge-team.json"), { name: "shop", budget: { dollars: 5 }, agents });
  expect(await run(["team", "up"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/NO_PRICE.*"home-made"/) });

  const ann = await host("ann");
  await run(["budget", "ann", "$5"]);
  await until("ann to know of its budget", async () => {
    await spend(ann.agent, 1, { model: "home-made" });
    return !ann.agent.self.wakeable;
  });
  expect(await needs()).toMatchObject([
    { kind: "budget", detail: '"home-made"', remedy: expect.stringContaining("prices") },
  ]);
  await box.write(joinPath(box.bridgeHome, "settings.json"), { prices: { "home-made": { input: 0, output: 0 } } });
  await until("ann to be free", () => ann.agent.self.wakeable);
});
