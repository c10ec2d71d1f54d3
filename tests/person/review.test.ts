import { personOf } from "@bridge-harness/connect/internal";
import { tasks } from "@bridge-harness/tasks";
import { steward } from "@bridge-harness/tasks/internal/steward";
import { expect, test } from "vitest";
import { createStage } from "../landing/stage.ts";

test("a task that waits for the person lands only with their proof for that commit", async () => {
  const stage = await createStage({ review: "user" });
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "First" });
  await ann.told();
  await ann.done({ "first.txt": "1" });
  await stage.need(/Task t1 waits for your review/);

  const { id } = personOf(stage.box.env);
  const board = (await stage.join(id, { host: "human", sendOnly: true })).feature(tasks);
  await expect(board.approve({ id: "t1" })).rejects.toThrow("only the person");
  await expect(board.reject({ id: "t1", result: "No." })).rejects.toThrow("only the person");

  const member = await stage.join("member", { tasks: false, features: [steward] });
  const [{ places }] = await member.recordsOf(steward, "workplaces", { safeParse: (data) => ({ data }) }).list();
  const [passage] = await member.feature(steward).passages(ann.agent.self.repository, places[0].queue);
  const forged = { approvals: ["human"], proof: "made up", step: "land", review: undefined, wait: undefined };
  expect((await member.feature(steward).advance(passage, forged)).task.way.step).toBe("land");
  await stage.reaches("t1", { step: "review" });
  await stage.need(/Task t1 waits for your review/);
  expect(stage.landed()).toEqual([]);

  expect(await stage.run(["task", "approve", "t1"])).toMatchObject({ code: 0 });
  await stage.reaches("t1", { state: "done" });
});
