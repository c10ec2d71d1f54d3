import { tasks } from "@bridge-harness/tasks";
import { steward } from "@bridge-harness/tasks/internal/steward";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { scriptedHost } from "../core/turns.ts";
import { createWorld, entryOf } from "../core/world.ts";

/** A lead that its person has prompted, and a builder that finishes every task. */
async function pair(builder = {}) {
  const world = await createWorld();
  const [lead, ann] = [await world.join("lead"), await world.join("ann", builder)];
  scriptedHost(ann, async ({ messages }) => {
    if (messages.some(({ parts }) => parts?.tasks.handover)) await ann.feature(tasks).done();
  });
  const waker = lead.wakeWith({ reportsTurns: true, deliver: (batch) => batch.release() });
  waker.prompted();
  waker.status("busy");
  /** Ends the lead's turn, and starts the next with its mail. That is none if the loop limit holds it. */
  async function nextTurn() {
    await until("mail", () => lead.self.unread + ann.self.held > 0);
    waker.turnEnded({});
    const batch = await waker.take();
    await batch?.confirm();
    return batch?.messages ?? [];
  }
  return { ...world, lead, ann, nextTurn, add: () => lead.feature(tasks).add({ title: "job", to: "ann" }) };
}

test("60 tasks, each handed out after the last one's result, run untouched, with questions between", async () => {
  const { lead, ann, add, nextTurn } = await pair();
  for (let n = 1; n <= 60; n++) {
    await add();
    expect(await nextTurn(), `task ${n}`).toMatchObject([{ content: `Task t${n}, "job", is done.` }]);
    if (n % 2 > 0) continue;
    await ann.send("lead", "Anything else?");
    expect(await nextTurn()).toHaveLength(1);
  }
  expect(await entryOf(lead, "ann")).toMatchObject({ held: 0 });
});

test("a lead that never stops adding tasks is stopped after 500, until its person resumes", async () => {
  const { lead, add, nextTurn, run } = await pair();
  let results = 0;
  for (let heard = 1; heard > 0 && results < 600; results += heard) {
    await add();
    heard = (await nextTurn()).length;
  }
  expect(results).toBe(500);
  await expect.poll(async () => (await run(["read"])).stdout).toMatch(/500 tasks.*bridge-harness resume/);
  await lead.resume();
  await until("the result that was held", async () => (await nextTurn()).length > 0);
  await add();
  expect(await nextTurn()).toHaveLength(1);
}, 240_000);

test("one reviewer is woken for more of a prompt's tasks than the limit on turns", async () => {
  const { box, join, lead, add, nextTurn } = await pair({ overseer: "home" });
  const keeper = (await join("home", { tasks: false, features: [steward] })).feature(steward);
  const { repository } = lead.self;
  await keeper.setFolders(repository, "queue", () => [box.cwd]);
  const critic = await join("critic", { limits: { hops: 3 } });
  scriptedHost(
    critic,
    async ({ messages }) => void (await critic.feature(tasks).approve({ id: messages[0].parts.tasks.id })),
  );
  const passage = (step) =>
    until(step, async () => {
      expect(critic.self.held).toBe(0);
      return (await keeper.passages(repository, "queue")).find(({ hold }) => hold.step === step);
    });
  const letter = { content: "Review it.", checkout: box.cwd, attach: [] };
  for (let n = 0; n < 6; n++) {
    await add();
    await keeper.handOver(await passage("start"), "Ready.");
    const checked = await keeper.advance(await passage("check"), { commit: "abc" });
    await keeper.askForReview(checked, { reviewer: critic.self, letter });
    await keeper.finish(await passage("land"), { into: "team/work" });
    expect(await nextTurn()).toHaveLength(1);
  }
});
