import { selectBroker } from "@bridge-harness/connect/internal";
import { StandIn } from "@bridge-harness/core/stand-in";
import { callTool } from "@bridge-harness/kit";
import { listTasks, tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { scriptedHost } from "../core/turns.ts";
import { contents, createWorld, entryOf, settle } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { createStage, states } from "./stage.ts";

const handed = (batch) => batch.messages.map(({ parts }) => parts?.tasks).find((part) => part?.handover)?.id;

describe("handing out", () => {
  test.for(brokers)(
    "on $name, each task wakes one agent, after what it depends on, with those results",
    async (broker) => {
      const { join, board, reaches } = await createStage({ prepare: broker.start });
      const wakes = [];
      for (const id of ["ann", "bob", "cat"]) {
        const agent = await join(id, { duty: "work" });
        scriptedHost(agent, async (batch) => {
          wakes.push({ id: handed(batch), text: batch.text });
          await agent.feature(tasks).done({ result: `made ${handed(batch)}` });
        });
      }
      const first = await Promise.all(["a", "b", "c", "d"].map((title) => board.add({ title })));
      await board.add({ title: "gather", details: "all four", after: first.map(({ id }) => id) });
      expect(await reaches("t5", "done")).toMatchObject({ attempts: 1, result: "made t5" });
      expect(wakes.map(({ id }) => id).sort()).toEqual(["t1", "t2", "t3", "t4", "t5"]);
      for (const text of ["all four", "> made t1", "> made t4", "not from your user"])
        expect(wakes[4].text).toContain(text);
    },
  );

  test("a task waits for an agent that fits, which is not its author, and an agent holds one at a time", async () => {
    const { host, lead, board } = await createStage();
    await board.add({ title: "review", to: " Role: Code  Reviewer" });
    await board.add({ title: "anything" });
    const elsewhere = await host("far", { project: "other", role: "code reviewer" });
    await settle(lead.agent);
    expect(await states(board)).toEqual(["open", "open"]);
    const ann = await host("ann", { role: "code reviewer" });
    expect(handed(await ann.woken())).toBe("t1");
    await expect(ann.board.take("t2")).rejects.toThrow("HOLDS_A_TASK");
    await ann.board.done();
    expect(await states(board)).toEqual(["done", "open"]);
    ann.end({});
    expect(handed(await ann.woken())).toBe("t2");
    expect(elsewhere.batches).toEqual([]);
    await expect(board.add({ title: "x", to: "far" })).rejects.toThrow("another repository");
  });

  test("one that cannot be woken takes tasks in order, with their files, and the results are one wake", async () => {
    const { join, lead, board } = await createStage();
    for (const title of ["a", "b", "c", "d"])
      await board.add({ title, attach: [{ name: "spec.txt", content: title }] });
    await board.cancel("t2");
    const takers = await Promise.all(["ann", "bob", "cat"].map((id) => join(id)));
    const taken = [];
    for (const agent of takers) taken.push((await callTool("task", { action: "take" }, { agent })).text);
    expect(taken.map((text) => /You hold task (\w+)/.exec(text)[1])).toEqual(["t1", "t3", "t4"]);
    const id = /<peer-.* id="(\w+)"/.exec(taken[1])[1];
    expect((await callTool("read", { id, attachment: "spec.txt" }, { agent: takers[1] })).text).toContain("\nc\n");
    lead.waker.status("busy");
    await Promise.all(
      takers.map((agent) => agent.feature(tasks).done({ result: "ok", attach: [{ name: "out", content: "x" }] })),
    );
    await until("the results", () => lead.agent.self.unread === 3);
    lead.waker.status("idle");
    expect((await lead.woken()).messages).toMatchObject(
      Array(3).fill({ gather: true, attachments: [{ name: "out" }] }),
    );
    expect(await takers[0].feature(tasks).take()).toBeUndefined();
  });

  test("files of one name in several results all reach the next task, and a task's own open by its id", async () => {
    const { join, lead, board } = await createStage();
    lead.waker.status("busy");
    const agent = await join("ann");
    for (const content of ["first", "second"]) {
      await board.add({ title: content, attach: [{ name: "fix.diff", content: "given" }] });
      await agent.feature(tasks).take();
      const notes = Array.from({ length: 10 }, (_, n) => ({ name: `note-${n}`, content }));
      await agent.feature(tasks).done({ attach: [{ name: "fix.diff", content }, ...notes] });
    }
    await board.add({ title: "merge", after: ["t1", "t2"] });
    const { message } = await agent.feature(tasks).take();
    const open = async (id, attachment) => (await callTool("read", { id, attachment }, { agent })).text;
    expect(await open(message.id, "t1/fix.diff")).toContain("\nfirst\n");
    expect(await open(message.id, "t2/fix.diff")).toContain("\nsecond\n");
    expect(message.content).toContain("2 more files of those results did not fit");

    expect((await callTool("task", { action: "list", id: "t2" }, { agent })).text).toContain('"result/note-9"');
    expect(await open("t2", "result/note-9")).toContain("\nsecond\n");
    expect(await open("t2", "fix.diff")).toContain("\ngiven\n");
    expect(await open("t9", "fix.diff")).toMatch(/^UNKNOWN_MESSAGE/);
  });

  test("a task for a branch names the agent in that worktree, and a namesake repository has its own board", async () => {
    const { box, join } = await createWorld();
    const git = gitIn(box);
    const main = git.init("acme/api");
    const folders = { ann: main, bob: git.worktree(main, "login"), gus: git.init("globex/api") };
    const [ann, bob, gus] = await Promise.all(
      Object.entries(folders).map(async ([id, cwd]) => (await join(id, { cwd })).feature(tasks)),
    );
    expect(await ann.add({ title: "yours", to: "branch:login" })).toMatchObject({ to: "bob" });
    await ann.add({ title: "anyone's" });
    expect([await gus.take(), await gus.list()]).toEqual([undefined, []]);
    expect((await bob.take()).task).toMatchObject({ id: "t1", assignee: "bob" });
  });

  test("one author's many tasks do not keep another's waiting", async () => {
    const { join } = await createWorld();
    const [ann, bob, taker] = await Promise.all(
      ["ann", "bob", "cat"].map(async (id) => (await join(id)).feature(tasks)),
    );
    for (const author of [ann, ann, ann, bob]) await author.add({ title: "job" });
    const order = [];
    while (await taker.take()) order.push((await taker.done()).id);
    expect(order).toEqual(["t1", "t4", "t2", "t3"]);
  });

  test("refuses a cycle, an unknown id, a used id, long text and a full board, and stores nothing of them", async () => {
    const { board, join, lead } = await createStage({ limits: { unfinishedTasks: 2 } });
    await join("bare", { tasks: false });
    await board.add({ title: "first line\r\nsecond line", id: " Schema " });
    const refusals = [
      [{ id: "loop", after: ["loop"] }, "cycle"],
      [{ after: ["t9"] }, "UNKNOWN_TASK"],
      [{ id: "schema" }, "TASK_EXISTS"],
      [{ id: "../x" }, "no task id"],
      [{ title: " " }, "no title"],
      [{ details: "x".repeat(100_001) }, "100000 bytes"],
      [{ to: "nobody" }, "UNKNOWN_RECIPIENT"],
      [{ to: "room:review" }, "neither"],
      [{ to: "bare" }, "takes no tasks"],
    ];
    for (const [fields, error] of refusals) await expect(board.add({ title: "x", ...fields })).rejects.toThrow(error);
    const misused = await callTool("task", { action: "done", details: "my result" }, { agent: lead.agent });
    expect(misused.text).toContain('"details" would be ignored with done');
    await board.add({ title: "second", after: ["#SCHEMA"] });
    await expect(board.add({ title: "third" })).rejects.toThrow("limits.unfinishedTasks");
    expect(await board.list()).toMatchObject([
      { id: "schema", title: "first line", details: "first line\r\nsecond line" },
      { id: "t2", state: "blocked" },
    ]);
  });

  test("an agent with no task, and a board that only waits, ask the broker nothing", async () => {
    const { box, host, board } = await createStage();
    await board.add({ title: "waits", to: "role:absent" });
    let calls = 0;
    const counted = (part) =>
      new Proxy(part, {
        get(_, name) {
          calls++;
          return part[name];
        },
      });
    const broker = async (options) => {
      const real = await selectBroker(box.env)(options);
      return new Proxy(real, {
        get: (_, name) => (name === "records" ? counted(real.records) : (real[name]?.bind?.(real) ?? real[name])),
      });
    };
    const ann = await host("ann", { broker });
    await until("a quiet moment", async () => {
      const before = calls;
      await new Promise((resolve) => setTimeout(resolve, 3500));
      return calls === before;
    });
    const before = calls;
    for (const status of ["busy", "idle"]) ann.waker.status(status);
    await settle(await host("bob").then(({ agent }) => agent));
    expect(calls).toBe(before);
  });
});

describe("endings", () => {
  test("a failure shows on all that comes after it, needs the person, and is undone by a retry", async () => {
    const { host, join, lead, board, observe, reaches } = await createStage();
    const other = await join("other");
    await board.add({ title: "base" });
    for (let n = 0; n < 60; n++) await board.add({ title: "middle", after: ["t1"], to: "role:absent" });
    await other.feature(tasks).add({ title: "top", after: ["t61"] });
    const ann = await host("ann");
    await ann.woken();
    await ann.board.fail({ result: "no database" });
    ann.end({});
    expect((await lead.woken()).text).toMatch(/from="ann".*failed:\nno database\n\n60 tasks after it cannot start/s);
    expect((await board.list()).slice(1).map(({ stuck }) => stuck)).toEqual(
      Array(61).fill("it comes after t1, which failed"),
    );
    expect(contents(await other.read())).toEqual(['Task t62, "top", cannot start: it comes after t1, which failed.']);
    const needs = async () => (await observe().attention("person")).needs;
    expect(await needs()).toMatchObject([
      { kind: "failed-task", summary: "Task t1 failed", detail: "base: no database" },
    ]);

    await board.retry("t1");
    expect(await needs()).toEqual([]);
    expect((await board.get("t62")).stuck).toBeUndefined();
    await ann.woken();
    await ann.board.done();
    await reaches("t61", "open");
    await expect(board.retry("t1")).rejects.toThrow("TASK_ENDED");
  });

  test.for(["retry", "cancel"])("a failed task of the person's own is one need, which %s ends", async (remedy) => {
    const { join, observe } = await createStage();
    const [ann, sam] = [await join("ann"), await join("sam", { host: "human" })];
    await sam.feature(tasks).add({ title: "job", to: "ann" });
    await ann.feature(tasks).take();
    await ann.feature(tasks).fail({ result: "no database" });
    // The person may go by a second name.
    const needs = async () => [
      ...(await observe().attention("sam")).needs,
      ...(await observe().attention("person", "sam")).needs,
    ];
    expect(await needs()).toMatchObject([{ kind: "failed-task" }, { kind: "failed-task" }]);
    await sam.feature(tasks)[remedy]("t1");
    expect(await needs()).toEqual([]);
    expect(contents(await sam.read())).toEqual(['Task t1, "job", failed:\nno database']);
  });

  test("adding, cancelling or ending a task does not answer a question that was asked meanwhile", async () => {
    const { join, observe } = await createStage();
    const [ann, bob, sam] = [await join("ann"), await join("bob"), await join("sam", { host: "human" })];
    const isOpen = async (id) => (await observe().attention("nobody")).requests.some((request) => request.id === id);
    const { message: question } = await ann.send("sam", "Ship it?", { expectReply: true });
    await ann.feature(tasks).add({ title: "unwanted", to: "role:absent" });
    await ann.feature(tasks).add({ title: "job", to: "bob" });
    await sam.feature(tasks).cancel("t1");
    await sam.feature(tasks).add({ title: "more", to: "ann" });
    await ann.feature(tasks).take("t3");
    await bob.feature(tasks).take("t2");

    const asking = ann.ask("bob", "Which port?", { timeoutMs: 60_000 });
    const asked = await until("the question", async () => (await bob.read()).find(({ kind }) => kind === "question"));
    await bob.feature(tasks).done({ result: "job done" });
    await bob.reply(asked, "8080");
    expect((await asking).answer.content).toBe("8080");
    expect(await isOpen(question.id)).toBe(true);
    await sam.send("ann", "Yes");
    await until("the person's own words to answer it", async () => !(await isOpen(question.id)));
  });

  test("cancelling tells the holder, who can then not finish", async () => {
    const { host, board } = await createStage();
    const ann = await host("ann");
    await board.add({ title: "job" });
    await ann.woken();
    await board.cancel("t1");
    await expect(ann.board.done({ id: "t1" })).rejects.toThrow("NOT_HOLDER: task t1 is cancelled");
    ann.end({});
    expect((await ann.woken()).text).toContain("is no longer yours: lead cancelled it");
  });

  test("a dead holder's task goes to the next agent with a note, up to the limit on attempts", async () => {
    const { host, join, lead, board, reaches } = await createStage({ limits: { taskAttempts: 2 } });
    await board.add({ title: "cursed" });
    const ann = await host("ann");
    await ann.woken();
    const bob = await host("bob");
    await ann.agent.close();
    expect((await bob.woken()).text).toContain('It was begun before: "ann" died or lost its connection.');
    const back = await join("ann");
    await expect(back.feature(tasks).done({ id: "t1" })).rejects.toThrow("NOT_HOLDER: task t1 is held by bob");
    await bob.agent.close();
    expect(await reaches("t1", "failed")).toMatchObject({ attempts: 2 });
    expect((await lead.woken()).text).toContain("given up after 2 attempts");
  });

  test("a holder that comes back in time keeps its task, and is reminded of it", async () => {
    const { host, board } = await createStage({ limits: { taskGraceSeconds: 600 } });
    await board.add({ title: "long" });
    const ann = await host("ann");
    await ann.woken();
    const bob = await host("bob");
    await ann.agent.close();
    const back = await host("ann");
    expect((await back.woken()).text).toContain("is still yours");
    expect(await back.board.done()).toMatchObject({ assignee: "ann", attempts: 1 });
    expect(bob.batches).toEqual([]);
  });

  test("after a failure that will not pass the task goes on, and that agent gets no other until a turn succeeds", async () => {
    const { host, board } = await createStage();
    const ann = await host("ann");
    for (const title of ["a", "b"]) await board.add({ title });
    await ann.woken();
    ann.end({ failure: "401 bad key" });
    await until("the task to be open again", async () => (await board.get("t1")).note);
    const bob = await host("bob");
    expect((await bob.woken()).text).toContain("failed in its turn: 401 bad key");
    expect(await states(board)).toEqual(["working", "open"]);
    ann.waker.prompted();
    ann.end({ words: "Back." });
    expect(handed(await ann.woken())).toBe("t2");
  });

  test("a holder with nothing to wait for is reminded once, and then its author and the person are told", async () => {
    const { host, join, lead, board, observe } = await createStage();
    const [ann, peer] = [await host("ann"), await join("peer")];
    await board.add({ title: "job" });
    await ann.woken();
    const { message } = await ann.agent.send("peer", "which port?", { expectReply: true });
    ann.end({ words: "Waiting." });
    await settle(ann.agent);
    expect(ann.batches).toHaveLength(1);
    await peer.reply(message, "8080");
    await ann.woken();
    ann.end({ words: "I see." });
    expect((await ann.woken()).text).toContain("is still yours");
    ann.end({ words: "Hm." });
    expect((await lead.woken()).text).toContain("a reminder did not help");
    expect((await observe().attention("person")).needs).toMatchObject([{ kind: "stuck-task" }]);
    expect(await ann.board.done()).toMatchObject({ state: "done", stuck: undefined });
    expect(ann.batches).toHaveLength(3);
  });

  test("Esc is respected: the holder is not woken again, and its author is told", async () => {
    const { host, lead, board } = await createStage();
    const ann = await host("ann");
    await board.add({ title: "job" });
    await ann.woken();
    ann.waker.interrupted();
    expect((await lead.woken()).text).toContain("was interrupted by its person");
    expect(ann.batches).toHaveLength(1);
  });

  test("a final answer finishes a task, once what its holder handed on has come back", async () => {
    const { join, host, board, reaches } = await createStage();
    const agent = await join("worker");
    const waker = agent.wakeWith({
      answersInTurn: true,
      reportsTurns: true,
      async deliver(batch) {
        waker.status("busy");
        if (handed(batch)) await agent.feature(tasks).add({ title: "part", to: "ann" });
        await batch.confirm();
        waker.turnEnded({ words: handed(batch) ? "I have handed it on." : "All of it." });
        waker.status("idle");
      },
    });
    const ann = await host("ann");
    await board.add({ title: "whole", to: "worker" });
    await ann.woken();
    await settle(agent);
    await ann.board.done();
    expect(await reaches("t1", "done")).toMatchObject({ result: "All of it." });
  });

  test("a stand-in's reply finishes a task that names it, its ending fails one, and it gets no other", async () => {
    const { box, lead, board, reaches } = await createStage();
    const origin = { kind: "outside", name: "far" };
    const far = new StandIn({
      broker: selectBroker(box.env),
      id: "far",
      name: "far",
      host: "a2a",
      project: "x",
      origin,
      features: [tasks],
    });
    box.defer(() => far.close());
    await far.ready();
    far.serve((message) =>
      message.content.includes("easy")
        ? far.reply(message, "42")
        : far.end(message, { ending: "failed", cause: "is down" }),
    );
    lead.waker.status("busy");
    await board.add({ title: "for anyone" });
    for (const title of ["easy", "hard"]) await board.add({ title, to: "far" });
    await reaches("t3", "failed");
    expect(await board.list()).toMatchObject([
      { state: "open" },
      { state: "done", result: "42" },
      { result: '"far" is down' },
    ]);
    await until("both endings", () => lead.agent.self.unread === 2);
    expect(await lead.agent.read()).toMatchObject([
      { content: "42", origin },
      { content: expect.stringContaining("failed"), origin },
    ]);
  });

  test("the sweep removes a task a week after its end, fails one that has waited a month, and leaves no board", async () => {
    const { box, join, observe } = await createWorld();
    const author = await join("author");
    for (const title of ["cancelled", "forgotten"]) await author.feature(tasks).add({ title });
    await author.feature(tasks).cancel("t1");
    await author.close();
    onTestFinished(() => void vi.restoreAllMocks());
    const realNow = Date.now;
    const bridge = observe();
    for (const [days, left] of [
      [8, ["open"]],
      [31, ["failed"]],
      [39, []],
    ]) {
      vi.spyOn(Date, "now").mockImplementation(() => realNow() + days * 86_400_000);
      // With no time from the broker, only this process's clock counts.
      const broker = async (options) => {
        const real = await selectBroker(box.env)(options);
        return new Proxy(real, {
          get: (_, name) => (name === "time" ? undefined : (real[name]?.bind?.(real) ?? real[name])),
        });
      };
      const visitor = await join(`visitor-${days}`, { broker });
      await expect.poll(async () => (await listTasks(bridge)).map(({ state }) => state)).toEqual(left);
      await visitor.close();
    }
    expect(await bridge.recordsOf(tasks, "board", { safeParse: (data) => ({ data }) }).list()).toEqual([]);
  });
});

describe("the loop limit", () => {
  test("stops two agents that give each other tasks for ever, until a person resumes", async () => {
    const { join, board, lead } = await createStage();
    let turns = 0;
    for (const [id, to] of [
      ["ann", "bob"],
      ["bob", "ann"],
    ]) {
      const agent = await join(id, { limits: { hops: 6 } });
      scriptedHost(agent, async (batch) => {
        if (!handed(batch)) return;
        turns++;
        await agent.feature(tasks).done();
        await agent.feature(tasks).add({ title: "again", to });
      });
    }
    await board.add({ title: "start", to: "ann" });
    await until("the limit", async () => (await lead.agent.agents()).some(({ held }) => held > 0));
    await settle(lead.agent);
    expect(turns).toBeLessThanOrEqual(6);
    await lead.agent.resume();
    await until("the work to go on", () => turns > 6);
  });

  test("leaves alone many more tasks from one prompt than the limit, though results come in between", async () => {
    const { join } = await createWorld();
    const limits = { hops: 4 };
    const [lead, ann] = [await join("lead", { limits }), await join("ann", { limits, duty: "work" })];
    const waker = lead.wakeWith({ reportsTurns: true, deliver: (batch) => batch.confirm() });
    scriptedHost(ann, async () => void (await ann.feature(tasks).done()));
    waker.prompted();
    waker.status("busy");
    for (let n = 0; n < 20; n++) {
      await lead.feature(tasks).add({ title: `job ${n}` });
      await until(`result ${n}`, async () => (await lead.read({ waitMs: 1000 })).length > 0);
    }
    expect(await entryOf(lead, "ann")).toMatchObject({ held: 0 });
    expect(await states(lead.feature(tasks))).toEqual(Array(20).fill("done"));
  });
});
