import { join } from "node:path";
import { listTasks } from "@bridge-harness/tasks";
import { spawnedAgents } from "@bridge-harness/teams/internal";
import { callBridge, hosts, prepareHost, startModel, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { killMember } from "./killing.ts";
import { checkReport } from "./reported.ts";
import { plan } from "./shop.ts";
import { builder, openShop } from "./shop-team.ts";

test("team run takes a project from a goal to ten landed tasks on real hosts, with no key pressed", async () => {
  const { box, observe, model, seen, expectLandedOnce } = await openShop();
  const run = box.spawn([...cli, "team", "run", "Build the shop."]);
  const bridge = observe();
  const killing = until("a builder to be in mid-task", () => seen.isDoomed, 560_000).then(async () => {
    const { assignee } = (await listTasks(bridge)).find(({ id }) => id === "t8");
    await killMember(box, assignee);
    return assignee;
  });
  killing.catch(() => undefined);

  const { code, stdout, stderr } = await run.exited;
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/10 tasks landed on team\/shop:.*To merge it:\s+git .*merge.* team\/shop/s);
  expect(await spawnedAgents(box.env)).toEqual([]);
  await expectLandedOnce();

  const report = JSON.parse((await box.run([...cli, "report", "--json"])).stdout);
  checkReport(report, { git: (...args) => gitIn(box).git(box.cwd, ...args), model, ids: Object.keys(plan) });
  expect(stdout).toMatch(/Time lost:.*restart.*In all: .*[\d,]+ tokens in/s);

  const { returns, testRuns } = seen;
  expect(testRuns.filter((each) => each.endsWith(" 1"))).toEqual([expect.stringMatching(/ t2 1$/)]);
  expect(new Set(testRuns.map((each) => each.split(" ")[0])).size).toBe(2);
  expect(returns.t2).toMatch(/25 == 20/);
  expect(returns.t3 ?? returns.t4).toMatch(/conflict.*FEATURES\.md/is);
  expect(returns.t5 ?? returns.t6).toMatch(/export named .price/);
  expect(returns.t7).toContain("remove the DEBUG line");
  expect((await listTasks(bridge)).find(({ id }) => id === "t8")).toMatchObject({
    assignee: await killing,
    attempts: 1,
  });
  expect(seen.leadWakes).toBe(1);
  await model.requested("Keep tasks small.");
}, 600_000);

test("a team of workers goes from a goal to a landed task with no terminal and no setup", async () => {
  const { box, run } = await createWorld();
  const steps = {
    boss: [["task", { action: "add", title: "Add orders" }], "It is on the board.", "Built."],
    api: [["write_file", { path: "orders.txt", content: "orders" }], "Written."],
    critic: ["APPROVED"],
  };
  const model = await startModel((request) => {
    const step = steps[/You are (\w+).* in the team/.exec(request.text)[1]].shift() ?? "Unexpected.";
    return typeof step === "string" ? step : callBridge(request, ...step);
  });
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  const { git } = gitIn(box);
  await box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  for (const args of ["init", "commit --allow-empty -m Start"]) git(box.cwd, ...args.split(" "));
  const agents = [{ name: "boss", lead: true }, { name: "api", ...builder }, { name: "critic" }];
  await box.write(join(box.cwd, "bridge-team.json"), {
    name: "ci",
    work: { check: "test -e orders.txt", review: "critic" },
    agents: agents.map((agent) => ({ ...agent, cli: "pi", worker: true })),
  });

  const { code, stdout, stderr } = await run(["team", "run", "Take orders."]);
  expect(code, stdout + stderr).toBe(0);
  expect(git(box.cwd, "show", "team/ci:orders.txt")).toBe("orders");
  expect(Object.values(steps).flat()).toEqual([]);
  expect(JSON.parse((await run(["worker", "list", "--json"])).stdout)).toEqual([]);
});
