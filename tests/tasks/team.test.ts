import { setTimeout as sleep } from "node:timers/promises";
import { callTool } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { steward } from "@bridge-harness/tasks/internal/steward";
import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { scriptedHost } from "../core/turns.ts";
import { contents, settle } from "../core/world.ts";
import { createStage, states } from "./stage.ts";

const tool = async ({ agent }, input) => (await callTool("task", input, { agent })).text;

test("a task with no `to` wakes only an agent that was started for work or has a role", async () => {
  const { host, lead, board } = await createStage();
  const own = await host("own", { duty: undefined });
  const critic = await host("critic", { duty: "read", role: "reviewer" });
  const boss = await host("boss", { duty: "lead", role: "lead" });
  expect(await tool(lead, { action: "add", title: "first" })).toContain("was started for work or has a role");
  await settle(lead.agent);
  expect([own, critic, boss].flatMap(({ batches }) => batches)).toEqual([]);
  expect(await critic.board.take()).toBeUndefined();
  expect((await own.board.take()).task.id).toBe("t1");

  for (const options of [{ duty: undefined, role: "builder" }, { duty: "work" }]) {
    const agent = await host(undefined, options);
    const { id } = await board.add({ title: "more" });
    expect((await agent.woken()).text).toContain(`Task ${id}:`);
  }
  await board.add({ title: "review", to: "role:reviewer" });
  await critic.woken();
});

describe("a team's lead", () => {
  async function team(end) {
    const stage = await createStage();
    const boss = await stage.host("boss", { duty: "lead", team: "shop" });
    for (const id of ["ann", "bob"]) {
      const agent = await stage.join(id, { duty: "work", team: "shop" });
      scriptedHost(agent, async ({ messages }) => {
        const task = messages.map(({ parts }) => parts?.tasks).find((part) => part?.handover);
        if (task) await end(agent.feature(tasks), task.id);
      });
    }
    return { ...stage, boss };
  }

  test("is woken once for ten tasks that go well, with all their results", async () => {
    const { boss, join, reaches } = await team((board, id) => board.done({ result: `built ${id}` }));
    const gate = (await join("gate")).feature(tasks);
    await boss.board.add({ title: "start", to: "gate" });
    for (let n = 2; n <= 9; n++) await boss.board.add({ title: "part", after: [`t${Math.max(1, n - 2)}`] });
    await boss.board.add({ title: "finish", to: "gate", after: ["t8", "t9"] });
    await gate.take();
    await gate.done();
    await reaches("t10", "open");
    // Longer than results are gathered for.
    await sleep(600);
    expect(boss.batches).toEqual([]);
    await gate.take();
    await gate.done();
    expect(contents((await boss.woken()).messages)).toHaveLength(10);
    expect(await states(boss.board)).toEqual(Array(10).fill("done"));
    boss.end({});
    await settle(boss.agent);
    expect(boss.batches).toHaveLength(1);
  });

  test("is woken by a failure, with what went well before it, and by cancelling its own last task", async () => {
    const { boss, reaches } = await team((board, id) => board[id === "t3" ? "fail" : "done"]({ result: "so" }));
    await boss.board.add({ title: "waits", to: "role:absent" });
    await boss.board.add({ title: "good" });
    await boss.board.add({ title: "bad", after: ["t2"] });
    expect(contents((await boss.woken()).messages)).toEqual([
      'Task t2, "good", is done:\nso',
      'Task t3, "bad", failed:\nso',
    ]);
    await boss.board.add({ title: "late" });
    await reaches("t4", "done");
    await boss.board.cancel("t1");
    boss.end({});
    expect((await boss.woken()).text).toMatch(/"late", is done.*"waits", was cancelled/s);
  });
});

test("only its author, its holder, its team's lead or the person cancels a task, and the holder cannot rewrite it", async () => {
  const { join, run } = await createStage();
  const boardOf = async (id, options = {}) => (await join(id, options)).feature(tasks);
  const sam = await boardOf("sam", { host: "human" });
  const [ann, bob] = [await boardOf("ann", { team: "shop" }), await boardOf("bob", { team: "shop" })];
  const boss = await boardOf("boss", { duty: "lead", team: "shop" });
  const rival = await boardOf("rival", { duty: "lead", team: "blog" });
  await sam.add({ title: "the person's own" });
  await sam.add({ title: "for the team", team: "shop" });
  await sam.add({ title: "for a member", to: "ann" });
  await bob.add({ title: "a member's" });
  await bob.add({ title: "another" });

  for (const [board, id] of [
    [ann, "t1"],
    [boss, "t1"],
    [bob, "t2"],
    [rival, "t2"],
    [ann, "t3"],
  ]) {
    for (const attempt of [() => board.cancel(id), () => board.retry(id), () => board.edit(id, { title: "mine" })])
      await expect(attempt()).rejects.toThrow("NOT_ALLOWED");
  }
  await ann.take("t1");
  await expect(ann.edit("t1", { title: "easier" })).rejects.toThrow("NOT_ALLOWED");
  await expect(ann.retry("t1")).rejects.toThrow("NOT_ALLOWED");
  await ann.cancel("t1");
  for (const id of ["t2", "t3", "t4"]) await boss.cancel(id);
  expect(await run(["task", "cancel", "t5"])).toMatchObject({ code: 0 });
  expect(await states(sam)).toEqual(Array(5).fill("cancelled"));
});

test("edit changes a task's text, whom it is for and what it waits for, and retry adds advice", async () => {
  const { host, lead, board, run } = await createStage();
  lead.waker.status("busy");
  const ann = await host("ann");
  await board.add({ title: "base", to: "role:absent" });
  await board.add({ title: "top", details: "old", after: ["t1"] });
  expect(await tool(lead, { action: "edit", id: "t1", after: ["t2"] })).toContain("cycle");
  expect(await tool(lead, { action: "edit", id: "t1", title: "" })).toContain("needs a new title");
  await board.cancel("t1");
  await board.add({ title: "other base", to: "role:absent" });
  expect(await board.edit("t2", { after: ["t3"] })).toMatchObject({ state: "blocked", stuck: undefined });

  expect((await run(["task", "edit", "t3", "--to", "ann", "--details", "Use SQLite."])).code).toBe(0);
  expect((await ann.woken()).text).toMatch(/Task t3: other base.*Use SQLite/s);
  expect(await tool(lead, { action: "edit", id: "t3", to: "*" })).toContain("only its text can change");
  await tool(lead, { action: "edit", id: "t3", details: "Use Postgres." });
  await ann.board.fail();
  ann.end({});
  expect((await ann.woken()).text).toMatch(/has been changed.*Use Postgres/s);
  ann.end({});
  await tool(lead, { action: "retry", id: "t3", details: "It is on port 5433." });
  expect((await ann.woken()).text).toContain("Use Postgres.\n\nIt is on port 5433.");
  await ann.board.done({ result: "made" });
  ann.end({});
  expect((await ann.woken()).text).toMatch(/Task t2: top.*old.*> made/s);

  await board.add({ title: "freed", after: ["t1"], to: "role:absent" });
  expect(await tool(lead, { action: "edit", id: "t4", after: ["none"] })).toContain("is open");
  expect(await tool(lead, { action: "edit", id: "t3", title: "late" })).toContain("TASK_ENDED");
});

test("a retry of a task that has landed adds a follow-up, and leaves the first as it is", async () => {
  const { box, host, join, lead, board } = await createStage();
  lead.waker.status("busy");
  const keeper = (await join("home", { tasks: false, features: [steward] })).feature(steward);
  const { repository } = lead.agent.self;
  await keeper.setFolders(repository, "queue", () => [box.cwd]);
  const ann = await host("ann", { overseer: "home" });
  const passage = (step) =>
    until(step, async () => (await keeper.passages(repository, "queue")).find(({ hold }) => hold.step === step));
  await board.add({ title: "Add /orders", details: "With tests.", to: "ann" });
  await keeper.handOver(await passage("start"), "Ready.");
  await ann.woken();
  await ann.board.done({ result: "Added." });
  await keeper.finish(await passage("check"), { into: "team/work", base: "a", commit: "b" });

  expect(await tool(lead, { action: "retry", id: "t1", details: "Sort them." })).toContain("Task t2");
  expect(await board.list()).toMatchObject([
    { state: "done", landed: true, result: "Added." },
    { title: "Follow up t1: Add /orders", details: "With tests.\n\nSort them.", to: "ann", after: ["t1"] },
  ]);
});
