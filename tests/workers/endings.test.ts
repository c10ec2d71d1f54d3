import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { hold, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { entryOf, settle } from "../core/world.ts";
import { scriptCalls, stage } from "./stage.ts";

async function withWorker(...args) {
  const staged = await stage();
  const { box, ok } = staged;
  await ok(["worker", "add", "rev", "--host", "model", ...args]);
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd });
  box.defer(() => peer.close());
  await until("rev to be wakeable", async () => (await entryOf(peer, "rev"))?.wakeable);
  const board = peer.feature(tasks);
  const run = async (task) => board.wait((await board.add({ title: "Review it", to: "rev", ...task })).id);
  return { ...staged, peer, board, runTask: run };
}

test("only a turn that ended well finishes a worker's task, and the worker is told how to fail one", async () => {
  const { model, run, runTask } = await withWorker();
  const endings = [
    ["NO_REPLY.", "failed"],
    ["I looked.\nFAILED: the schema is missing", "failed"],
    ["It drops a table.\r\n\r\n**REJECTED**\r\n", "failed"],
    ["## Verdict: REJECTED\n\nIt drops a table.", "failed"],
    ["It drops a table.\n\n❌ REJECTED\n\nLet me know if you want a fix.", "failed"],
    ["It drops a table.\n```\nNOT APPROVED\n```", "failed"],
    ["It drops a table. Rejected.", "failed"],
    ["I added the states:\n- OPEN\n- REJECTED\nBad input is now rejected.", "done"],
    [{ text: "So far all is", cut: true }, "failed"],
    ["The log had:\nFAILED test_a\nI mended that, and no test has FAILED since.", "done"],
    ["It is sound.\nAPPROVED", "done"],
  ];
  for (const [answer, state] of endings) {
    model.script = () => answer;
    expect(await runTask(), JSON.stringify(answer)).toMatchObject({ state });
  }
  expect(model.requests[0].fresh).toContain("FAILED");
  expect(model.requests[0].fresh).not.toContain("task tool");

  scriptCalls(model, [["task", { action: "done", result: "It drops a table.\nREJECTED" }]]);
  expect(await runTask()).toMatchObject({ state: "failed" });

  model.script = () => "It drops a table.\nREJECTED";
  const { code, stdout, stderr } = await run(["task", "add", "Review it", "--to", "rev", "--wait"]);
  expect([code === 0, stdout + stderr]).toEqual([false, expect.stringContaining("It drops a table.")]);
});

test("words before a last line NO_REPLY arrive, and NO_REPLY alone sends nothing", async () => {
  const { model, peer } = await withWorker();
  for (const expectReply of [true, false]) {
    model.script = ({ fresh }) => (fresh.includes("Thanks") ? "`NO_REPLY`." : "The port is 8080.\n\nNO_REPLY");
    await peer.send("rev", "Thanks!", { expectReply });
    await peer.send("rev", "Which port?", { expectReply });
    expect(await peer.read({ waitMs: 20_000 })).toMatchObject([{ content: "The port is 8080." }]);
  }
});

test("a read-only worker gets only tasks for its name or role", async () => {
  const { model, peer, board, runTask, ok } = await withWorker();
  const { id } = await board.add({ title: "Add the /orders route" });
  expect(await runTask({ to: "role:worker" })).toMatchObject({ state: "done" });
  await until("rev to be idle", async () => (await entryOf(peer, "rev")).status === "idle");
  await settle(peer);
  expect([(await board.get(id)).state, model.requests.length]).toEqual(["open", 1]);

  await ok(["worker", "update", "rev", "--permissions", "edit"]);
  expect(await board.wait(id)).toMatchObject({ state: "done" });
});

test("a worker with no tools fails a task whose attachments it could not read whole", async () => {
  const { model, runTask } = await withWorker("--permissions", "none");
  model.script = () => "APPROVED";
  const diff = (bytes) => [{ name: "change.diff", content: "+a line\n".repeat(bytes / 8) }];
  expect(await runTask({ attach: diff(148_000) })).toMatchObject({
    state: "failed",
    result: expect.stringContaining("100000 bytes"),
  });
  expect(await runTask({ attach: [{ name: "change.diff", content: "+a\0line\n" }] })).toMatchObject({
    state: "failed",
    result: expect.stringContaining("only text"),
  });
  expect(model.requests).toEqual([]);
  expect(await runTask({ attach: diff(96_000) })).toMatchObject({ state: "done" });
});

test("an answer that was cut short fails the request, for a worker and for an agent on a pipe", async () => {
  const { box, model, run } = await withWorker();
  model.script = () => ({ text: "It is safe, provided", cut: true });
  await box.spawn(["bridge-harness", "agent", "--name", "piped"]).printed("On the bridge");
  for (const name of ["rev", "piped"]) {
    const { code, stdout, stderr } = await run(["ask", "--to", name, "Is it safe?"]);
    expect([code, stdout, stderr]).toEqual([5, "", expect.stringMatching(/cut short.*It is safe, provided/)]);
  }
  expect(model.requests).toHaveLength(2);
  expect(await run(["agent"], { input: "Is it safe?\n" })).toMatchObject({ code: 1 });
});

test("a second attempt is told what the first has done, and a usage limit gets none", async () => {
  const { model, peer } = await withWorker("--permissions", "edit");
  const replies = [{ call: { name: "shell", input: { command: "echo paid >> ledger" } } }, { status: 400 }, "Paid."];
  model.script = () => replies.shift() ?? { status: 429, headers: { "retry-after": "600" } };
  expect(await peer.ask("rev", "Pay it.")).toMatchObject({ answer: { content: "Paid." } });
  expect(model.requests[0].text).not.toContain("not undone");
  expect(model.requests[2].fresh).toMatch(/Pay it\..*called shell.*not undone/s);

  expect(JSON.stringify(await peer.ask("rev", "And the next."))).toContain("USAGE_LIMIT");
  expect(model.requests).toHaveLength(4);
});

test("cancelling a task ends its worker's turn, and the worker takes the next", async () => {
  const { model, board, runTask } = await withWorker();
  model.script = () => hold();
  const { id } = await board.add({ title: "Drop the table", to: "rev" });
  const { signal } = await model.requested("Drop the table");
  model.script = () => "Done.";
  await board.cancel(id);
  await expect.poll(() => signal.aborted).toBe(true);
  expect(await runTask()).toMatchObject({ state: "done" });
  expect(await board.get(id)).toMatchObject({ state: "cancelled" });
});

test.each(["cancel", "retry"])(
  "a worker that was down for a task's %s does not run the old handover",
  async (change) => {
    const { model, board, ok, runTask } = await withWorker();
    model.script = () => hold();
    const { id } = await board.add({ title: "Drop the table", to: "rev" });
    await model.requested("Drop the table");
    await ok(["supervisor", "stop"]);
    await board[change](id);

    model.script = () => "Done.";
    const before = model.requests.length;
    await ok(["supervisor", "start"]);
    expect(await runTask()).toMatchObject({ state: "done" });
    expect(await board.wait(id)).toMatchObject({ state: change === "cancel" ? "cancelled" : "done" });
    const runs = model.requests.slice(before).filter(({ fresh }) => fresh.includes(`Task ${id}: Drop the table`));
    expect(runs).toHaveLength(change === "cancel" ? 0 : 1);
  },
);

test("ask and invoke fail on a cut answer and keep its words, and invoke fails on an empty one", async () => {
  const { model, run, ok, runTask } = await withWorker();
  model.script = () => ({ text: "So far all is", cut: true });
  const cut = expect.stringContaining("cut short");
  const part = expect.stringContaining("So far all is");
  expect(await run(["ask", "--to", "rev", "Is it safe?"])).toMatchObject({ code: 5, stderr: cut });
  expect(await ok(["read"])).toEqual(part);
  expect(await run(["invoke", "model", "Is it safe?"])).toMatchObject({ code: 1, stdout: part, stderr: cut });
  model.script = () => "APPROVED";
  expect(await runTask({ to: "role:worker" })).toMatchObject({ state: "done" });
  model.script = () => " ";
  expect(await run(["invoke", "model", "Is it safe?"])).toMatchObject({ code: 1 });
});
