import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { entryOf, settle } from "../core/world.ts";
import { stage } from "./stage.ts";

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
  expect(model.requests).toEqual([]);
  expect(await runTask({ attach: diff(96_000) })).toMatchObject({ state: "done" });
});
