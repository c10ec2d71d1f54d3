import { readFileSync } from "node:fs";
import { join } from "node:path";
import { callTool } from "@bridge-harness/kit";
import { expect, test } from "vitest";
import { createStage } from "./stage.ts";

const check = "sh check.sh";

test("only the asked reviewer's approval of that commit lands a task, and a resolved conflict is reviewed again", async () => {
  const stage = await createStage({ check, review: "role:reviewer" });
  const [ann, bob] = [await stage.builder("ann", { role: "reviewer" }), await stage.builder("bob")];
  const critic = await stage.host("critic", { role: "reviewer" });
  const judge = async (input: object) => {
    const { text } = await callTool("task", input, { agent: critic.agent });
    critic.end({});
    return text;
  };
  await stage.board.add({ title: "Ann's change", details: "Keep it small.", to: "ann" });
  await stage.board.add({ title: "Bob's change", to: "bob" });
  await Promise.all([ann.told(), bob.told()]);
  await ann.done({ "shared.txt": "ann\n", "check.sh": `${ann.read("check.sh")}true\n`, ".tool/settings.json": "{}" });

  const [{ content, parts, attachments }] = (await critic.woken()).messages;
  for (const part of [
    "Keep it small.",
    "+ann",
    "`sh check.sh` passed",
    'runs, in "check.sh"',
    'in ".tool/settings.json"',
  ]) {
    expect(content).toContain(part);
  }
  expect(readFileSync(join(parts.tasks.review.checkout, "shared.txt"), "utf8")).toBe("ann\n");
  expect(attachments.map(({ name }) => name)).toEqual(["t1.diff"]);
  const { commit } = await stage.reaches("t1", { step: "review", stuck: undefined });
  for (const { board } of [ann, bob, stage]) await expect(board.approve({ id: "t1" })).rejects.toThrow("NOT_ALLOWED");
  expect((await stage.run(["task", "approve", "t1"])).stderr).toContain('only "critic" can');
  await expect(critic.board.reject({ id: "t1" })).rejects.toThrow("must say what");
  expect(await judge({ action: "reject", id: "t1", result: "Name it better." })).toContain("rejected");

  expect(await ann.told()).toContain('"critic" rejected it:\n> Name it better.');
  await ann.done({ "shared.txt": "Ann\n" });
  await critic.woken();
  await expect(critic.board.approve({ id: "t1", commit })).rejects.toThrow("STALE_REVIEW");
  // Ann may review this one, since she did not build it.
  await bob.done({ "shared.txt": "Bob\n" });
  expect(await ann.told()).toContain("Review task t2");
  await judge({ action: "approve", id: "t1" });
  const landed = await stage.reaches("t1", { state: "done" });
  expect(landed.result).toContain("it changes what the check itself runs");
  expect((await stage.run(["report"])).stdout).toMatch(
    /Ann's change .*\n {4}Note: .* runs, in "check.sh"\.\n {4}Note: .* in ".tool\/settings.json"\.$/m,
  );
  await ann.board.approve({ id: "t2" });

  expect(await bob.told()).toContain("It conflicts with task t1");
  await bob.done({ "shared.txt": "Ann\nBob\n" });
  expect((await critic.woken()).text).toContain("+Bob");
  expect(stage.landed()).toEqual(["t1"]);
  await judge({ action: "approve", id: "t2" });
  await stage.reaches("t2", { state: "done" });
});

test("silence and an unclear verdict are no approval; a worker's last line is one", async () => {
  const stage = await createStage({ review: "critic" });
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Change", to: "ann" });
  await ann.told();
  await ann.done({ "a.txt": "a" });
  await stage.need(/Task t1 waits for a reviewer/);

  const critic = await stage.host("critic", {}, { answersInTurn: true });
  await critic.woken();
  critic.end({ words: "APPROVED if you add a test" });
  expect((await critic.woken()).text).toContain("gave no clear verdict");
  critic.end({ words: "It has no test.\nREJECTED" });
  expect(await ann.told()).toContain("It has no test.");
  await ann.done({ "a.test": "test" });
  await critic.woken();
  critic.end({ words: "Fine.\nAPPROVED" });
  await stage.reaches("t1", { state: "done", rounds: 1 });

  await stage.board.add({ title: "Another", to: "ann" });
  await ann.told();
  await ann.done({ "b.txt": "b" });
  for (const words of ["Looks good to me.", "NO_REPLY"]) {
    await critic.woken();
    critic.end({ words });
  }
  await stage.need(/Task t2 waits for a verdict/);
  expect(stage.landed()).toEqual(["t1"]);

  await critic.agent.close();
  const restarted = await stage.host("critic", {}, { answersInTurn: true });
  await restarted.woken();
  restarted.end({ words: "APPROVED" });
  await stage.reaches("t2", { state: "done" });
});

test("while tasks wait for the person's review their holder goes on, and a rejected one comes back when it is free", async () => {
  const stage = await createStage({ check, review: "user" });
  const ann = await stage.builder("ann");
  for (const title of ["First", "Second"]) await stage.board.add({ title });
  await ann.told();
  await ann.done({ "first.txt": "1" });
  expect((await stage.need(/Task t1 waits for your review/)).kind).toBe("review");
  expect(await ann.told()).toContain("Second");
  expect((await stage.run(["task", "diff", "t1"])).stdout).toContain("+++ b/first.txt");
  expect(await stage.run(["task", "reject", "t1", "Count", "again."])).toMatchObject({ code: 0 });

  await ann.done({ "second.txt": "2" });
  expect(await ann.told()).toContain("Count again.");
  expect(ann.read("first.txt")).toBe("1");
  await ann.done({ "first.txt": "one" });
  for (const id of ["t2", "t1"]) {
    await stage.need(new RegExp(`Task ${id} waits for your review`));
    expect(await stage.run(["task", "approve", id])).toMatchObject({ code: 0 });
    await stage.reaches(id, { state: "done" });
  }
  expect(stage.checks(), "the base, a rejected commit, t2, and t1 before and after t2 landed").toBe(5);
  expect(await stage.needs()).toEqual([]);
});

test("with a list of reviewers each entry needs its own approval of the same commit, and none sees another's", async () => {
  const stage = await createStage({ review: ["user", "role:reviewer", "Critic"] });
  const ann = await stage.builder("ann");
  const reviewer = (name: string) => stage.host(name, { role: "reviewer" }, { answersInTurn: true });
  async function judge(host, words: string) {
    const { text } = await host.woken();
    host.end({ words });
    return text;
  }
  const critic = await reviewer("critic");
  await stage.board.add({ title: "Change", to: "ann" });
  await ann.told();
  await ann.done({ "a.txt": "a" });
  await judge(critic, "Early praise.\nAPPROVED");
  await stage.need(/no "role:reviewer" that has neither built nor approved it/);

  const second = await reviewer("second");
  expect(await judge(second, "It has no test.\nREJECTED")).not.toContain("Early praise.");
  expect(await ann.told()).toContain("It has no test.");
  await ann.done({ "a.test": "test" });
  expect(await judge(critic, "Still fine.\nAPPROVED")).toContain("a.test");
  await judge(second, "Tested now.\nAPPROVED");
  await stage.need(/Task t1 waits for your review/);
  await critic.board.approve({ id: "t1" });
  expect(stage.landed()).toEqual([]);

  expect(await stage.run(["task", "approve", "t1"])).toMatchObject({ code: 0 });
  const { result } = await stage.reaches("t1", { state: "done", landed: true });
  expect(result).toMatch(/Still fine.*Tested now/s);
  expect(result).not.toContain("Early praise.");
});
