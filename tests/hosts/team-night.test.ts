import { listTasks } from "@bridge-harness/tasks";
import { hold, until, usageLimit } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli } from "../core/world.ts";
import { cutPower } from "./killing.ts";
import { openShop } from "./shop-team.ts";

test("the ten tasks land once through a usage limit on every builder and a reboot, with one team up", async () => {
  const refused = new Set();
  const limit = hold();
  const { box, run, observe, seen, expectLandedOnce } = await openShop(async (request) => {
    if (refused.add(/You are (\w+) \(/.exec(request.text)[1]).size === 3) limit.release(`${Date.now() + 8000}`);
    const end = Number(await limit);
    return Date.now() < end ? usageLimit(request, end) : undefined;
  });
  box.spawn([...cli, "team", "run", "Build the shop."]);
  const early = observe();
  const members = async (bridge) => (await bridge.agents({ all: true })).filter(({ team }) => team);
  const isDue = async () => (await members(early)).filter(({ failure }) => failure?.kind === "limit").length === 3;
  await until("every builder to be limited", isDue, 300_000);
  await until("a builder to be in mid-task", () => seen.isDoomed, 400_000);
  const ids = async (bridge) => (await members(bridge)).map(({ id }) => id).sort();
  const before = { ids: await ids(early), tasks: await listTasks(early), runs: seen.testRuns.length };
  await early.close();
  await cutPower(box);

  const { code, stdout, stderr } = await run(["team", "up"]);
  expect(code, stdout + stderr).toBe(0);
  const bridge = observe();
  await until(
    async () => `ten landed tasks: ${(await run(["status"])).stdout}${(await run(["task", "list"])).stdout}`,
    async () => (await listTasks(bridge)).filter(({ landed }) => landed).length === 10,
    300_000,
  );
  await expectLandedOnce();
  await until("the lead to hear of it", () => seen.leadWakes > 0);
  expect(await ids(bridge)).toEqual(before.ids);
  const after = await listTasks(bridge);
  expect(after.map(({ attempts }) => attempts)).toEqual(Array(10).fill(1));
  const holderOfT8 = (tasks) => tasks.find(({ id }) => id === "t8").assignee;
  expect(holderOfT8(after)).toBe(holderOfT8(before.tasks));
  const finished = before.tasks.filter(({ landed }) => landed).map(({ id }) => id);
  expect(seen.testRuns.slice(before.runs).filter((each) => finished.includes(each.split(" ")[1]))).toEqual([]);
  const restarts = (await bridge.ledger.delays()).filter(({ kind }) => kind === "restart");
  expect(restarts.filter(({ cause }) => cause.includes("new conversation"))).toEqual([]);
}, 900_000);
