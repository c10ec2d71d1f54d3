import { selectBroker } from "@bridge-harness/connect/internal";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createStage, states } from "./stage.ts";

const replacing = (part, members) =>
  new Proxy(part, { get: (_, name) => members[name] ?? part[name]?.bind?.(part) ?? part[name] });

/** Idle agents. `looked` gets the id of each that reads the board, and one that `freezes` never gets an answer. */
async function crowd({ box, host }, count, looked, freezes = (_id) => false) {
  const agents = [];
  for (let n = 0; n < count; n++) {
    const id = `idle-${n}`;
    async function broker(options) {
      const real = await selectBroker(box.env)(options);
      function get(key, ...rest) {
        if (key[0] !== "tasks/board") return real.records.get(key, ...rest);
        looked.add(id);
        return freezes(id) ? new Promise(() => {}) : real.records.get(key, ...rest);
      }
      return replacing(real, { records: replacing(real.records, { get }) });
    }
    agents.push(await host(id, { broker }));
  }
  await until("each agent's first look", () => looked.size === count);
  looked.clear();
  return agents;
}

test("one task has only a few of many idle agents look at the board, and many tasks reach them all", async () => {
  const stage = await createStage();
  const { board, lead } = stage;
  lead.waker.status("busy");
  const looked = new Set();
  const agents = await crowd(stage, 10, looked);
  await board.add({ title: "one" });
  await until(
    "the taker and the one that stands by",
    () => agents.some(({ batches }) => batches[0]) && looked.size > 1,
  );
  expect(looked.size).toBeLessThanOrEqual(3);

  await Promise.all(Array.from({ length: 10 }, () => board.add({ title: "many" })));
  await until("all to be at work", () => agents.every(({ batches }) => batches.length === 1));
  expect((await states(board)).filter((state) => state === "open")).toHaveLength(1);
  await agents[4].board.done();
  agents[4].end({});
  await until("the last task to go to the first that is free", () => agents[4].batches.length === 2);
});

test("a task goes on to the next agent if the first is frozen or cannot take it, though its author has left", async () => {
  const stage = await createStage();
  const looked = new Set();
  let isArmed = false;
  const agents = await crowd(stage, 3, looked, (id) => isArmed && id === [...looked][0]);
  // The latest to join are asked first, and a program takes only what names it.
  for (const id of ["program-1", "program-2"]) (await stage.join(id, { duty: "work" })).listen(() => {});
  isArmed = true;
  const command = await stage.join("command", { sendOnly: true });
  await command.feature(tasks).add({ title: "job" });
  await command.close();
  const { assignee } = await stage.reaches("t1", "working");
  expect(agents.map(({ agent }) => agent.self.id).filter((id) => id !== [...looked][0])).toContain(assignee);
});
