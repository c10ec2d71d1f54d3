import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { contents } from "../core/world.ts";
import { createStage } from "./stage.ts";

const goOn = "Go on with that work";
const limited = (forMs = 3_600_000, more = {}) => ({
  failure: "No more.",
  limit: { until: Date.now() + forMs, ...more },
});
const waits = ({ agent }) => until("its wait to begin", () => agent.self.failure?.retryAt);
const needsOf = async ({ agent }) => (await agent.attention("person")).needs.map(({ kind }) => kind);

describe("a usage limit", () => {
  test("passes the task to a builder who is not limited, as often as need be, and spends no attempt", async () => {
    const { host, board, lead, run } = await createStage({ limits: { taskAttempts: 1 } });
    const ann = await host("ann");
    await board.add({ title: "job" });
    await ann.woken();
    const bob = await host("bob");
    ann.end(limited());
    expect((await bob.woken()).text).toContain('It was begun before: "ann" met a usage limit');
    expect((await run(["status"])).stdout).toMatch(/^Nothing needs you.*ann .* limited until \d\d:\d\d/s);
    expect((await run(["agents"])).stdout).toMatch(/ann .* no: it is limited until \d\d:\d\d/);

    await lead.agent.resume("ann");
    await until("ann's wait to end", () => !ann.agent.self.failure);
    bob.end(limited());
    const { text } = await ann.woken();
    expect(text).toContain('"bob" met a usage limit');
    expect(text).not.toContain(goOn);
    expect(await ann.board.done()).toMatchObject({ state: "done", attempts: 1 });
  });

  test("on every builder leaves the task where it is, and it goes on after the reset, also through a restart", async () => {
    const { host, board, lead } = await createStage();
    const ann = await host("ann");
    await board.add({ title: "job", to: "ann" });
    await ann.woken();
    const end = limited(2000);
    ann.end(end);
    await lead.agent.send("ann", "Meanwhile.");
    expect((await ann.woken()).text).toMatch(/^(?=.*Meanwhile\.)(?=.*Go on with that work)/s);
    expect(Date.now()).toBeGreaterThan(end.limit.until);
    expect(await ann.board.done()).toMatchObject({ assignee: "ann", attempts: 1 });
    const delays = await until("the wait's end to be noted", async () =>
      (await lead.agent.ledger.delays()).find(({ until }) => until),
    );
    expect(delays).toMatchObject({ kind: "limit", agent: { name: "ann" } });

    ann.end(limited());
    await waits(ann);
    await ann.agent.close();
    const back = await host("ann");
    await until("the limit to hold", () => back.agent.self.reason?.includes("limited until"));
    await lead.agent.resume("ann");
    expect((await back.woken()).text).toContain(goOn);
  });

  test("ends a peer's request, which does not go on, and keeps a patient one, unless wakes are paused", async () => {
    const { host, join } = await createStage();
    const [ann, peer] = [await host("ann"), await join("peer")];
    const asked = peer.ask("ann", "Quick one?");
    await ann.woken();
    ann.end(limited(500));
    expect((await asked).failure).toContain("No more.");

    const patient = peer.ask("ann", "Long one?", { patient: true });
    expect((await ann.woken()).text).not.toContain(goOn);
    await peer.pause("ann");
    await until("the pause", () => ann.agent.self.reason?.includes("paused"));
    ann.end(limited(500));
    await until("the notice to wait", () => ann.agent.self.unread === 1 && !ann.agent.self.failure);
    expect(ann.batches).toHaveLength(2);
    await peer.resume("ann");
    expect((await ann.woken()).text).toContain(goOn);
    ann.end({ words: "At last." });
    expect((await patient).answer.content).toBe("At last.");
  });

  test("wakes no host that has gone on by itself, and needs the person if it lasts over 24 hours", async () => {
    const { host, board, lead } = await createStage();
    const ann = await host("ann");
    await board.add({ title: "job" });
    await ann.woken();
    ann.end(limited(100, { hostGoesOn: true }));
    await waits(ann);
    ann.waker.status("busy");
    await ann.board.done();
    ann.end({ words: "Done." });
    await board.add({ title: "next" });
    expect((await ann.woken()).text).not.toContain(goOn);
    expect(await needsOf(lead)).toEqual([]);

    ann.end(limited(3 * 86_400_000));
    await expect.poll(() => needsOf(lead)).toContain("failed-turn");
    await expect.poll(() => board.get("t2")).toMatchObject({ state: "open", attempts: 0 });
  });
});

test("a passing failure is tried again where it was, and needs nobody", async () => {
  const { host, board, lead } = await createStage();
  const ann = await host("ann");
  await board.add({ title: "job" });
  await ann.woken();
  const bob = await host("bob");
  ann.end({ failure: "529 Overloaded. Try again in 1s." });
  await waits(ann);
  expect(await needsOf(lead)).toEqual([]);
  expect((await ann.woken()).text).toContain(goOn);
  ann.end({ failure: "529 Overloaded" });
  expect((await bob.woken()).text).toContain("529 Overloaded");
  expect(await board.get("t1")).toMatchObject({ attempts: 1 });
});

test("a holder that loses its context is given its briefing and its task again, once, in a running turn too", async () => {
  const { host, board, lead } = await createStage();
  const ann = await host("ann");
  const { id, name, project } = lead.agent.self;
  await lead.agent.ledger.keepBriefing("ann", { from: { id, name, project, host: "x" }, content: "You build." });
  await board.add({ title: "job", details: "With care." });
  await ann.woken();
  const again = [expect.stringContaining("You build."), expect.stringMatching(/Task t1: job.*With care.*still yours/s)];

  ann.waker.contextLost();
  await until("both", () => ann.agent.self.unread >= 2);
  expect(await ann.waker.take()).toBeUndefined();
  expect(contents(await ann.agent.read())).toEqual(again);

  ann.waker.contextLost({ inTurn: true });
  await until("both", () => ann.agent.self.unread >= 2);
  expect(contents((await ann.waker.take()).messages)).toEqual(again);
});
