import { requestWorker, stopWorker } from "@bridge-harness/headless";
import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { hold, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { entryOf, settle } from "../core/world.ts";
import { scriptCalls, stage } from "./stage.ts";

/** `rev` is the built-in agent, as a worker or in its prompt loop. */
async function withRev(kind = "worker", args = []) {
  const staged = await stage();
  const { box, ok } = staged;
  const join = async (name) => {
    const agent = await connect({ env: box.env, name, cwd: box.cwd });
    box.defer(() => agent.close());
    return agent;
  };
  const [peer, helper] = await Promise.all([join("peer"), join("helper")]);
  if (kind === "worker") await ok(["worker", "add", "rev", "--host", "model", ...args]);
  else box.spawn(["bridge-harness", "agent", "--name", "rev", ...args], { env: { BRIDGE_DUTY: "work" } });
  await until("rev to be wakeable", async () => (await entryOf(peer, "rev"))?.wakeable);
  return { ...staged, peer, helper };
}

const next = async (agent) => (await agent.read({ waitMs: 60_000 }))[0];
const kinds = ["worker", "prompt loop"];

test.each(kinds)("a %s's failed or interrupted turn ends the request with the cause", async (kind) => {
  const { model, peer } = await withRev(kind);
  model.script = () => ({ status: 400, message: "Cannot digest." });
  expect(await peer.ask("rev", "poison")).toMatchObject({
    outcome: "failed",
    failure: expect.stringContaining("Cannot digest."),
  });
  await expect.poll(async () => (await entryOf(peer, "rev")).failure?.cause).toContain("Cannot digest.");
  model.script = () => "Fine.";
  expect((await peer.ask("rev", "water")).answer.content).toBe("Fine.");
  await expect.poll(async () => (await entryOf(peer, "rev")).failure).toBeUndefined();

  model.script = () => hold();
  const asked = peer.ask("rev", "ponder");
  await model.requested("ponder");
  await peer.interrupt("rev");
  expect(await asked).toMatchObject({ outcome: "failed", failure: expect.stringContaining("interrupted") });
});

test("a worker that asks another gives its later answer to whoever asked it, and none to the other", async () => {
  const { model, peer, helper } = await withRev();
  model.script = ({ fresh }) => {
    if (fresh.includes("Find out.")) return { call: { name: "send", input: { to: "helper", message: "Well?" } } };
    return fresh.includes("It is 42.") ? "The helper says 42." : "I have asked.";
  };
  for (const expectReply of [true, false]) {
    const { message } = await peer.send("rev", "Find out.", { expectReply });
    const request = await next(helper);
    expect(request).toMatchObject({ expectsReply: true, hops: 2 });
    if (!expectReply) expect(await next(peer)).toMatchObject({ content: "I have asked." });
    await helper.reply(request, "It is 42.");
    expect(await next(peer)).toMatchObject({ content: "The helper says 42.", replyTo: message.id });
  }
  await settle(helper);
  expect([...(await helper.read()), ...(await peer.read())]).toEqual([]);
});

test("a worker does not answer closing words, so two workers do not loop", async () => {
  const { box, model, peer } = await withRev();
  await requestWorker(peer, box.env, { name: "echo", host: "model" });
  const ping = { call: { name: "send", input: { to: "echo", message: "Ping." } } };
  model.script = ({ fresh }) => (fresh.includes("Start.") ? ping : fresh.includes("Pong.") ? "Over." : "Pong.");
  expect((await peer.ask("rev", "Start.")).answer.content).toBe("Over.");
  await settle(peer);
  expect(model.requests).toHaveLength(4);
});

test.each(kinds)("a %s's shell speaks as it, with the present message's count", async (kind) => {
  const { model, peer, helper } = await withRev(kind, ["--permissions", "full"]);
  const results = scriptCalls(model, [
    ["shell", { command: "bridge-harness send --to helper hi; bridge-harness resume" }],
  ]);
  await peer.ask("rev", "Go.");
  expect(await helper.read(), results.join()).toMatchObject([{ from: { name: "rev" }, hops: 2 }]);
  expect(results[0]).toContain("only a person");
});

test("stop works while wakes are paused, and tells the senders of a busy worker", async () => {
  const { box, model, peer, helper } = await withRev();
  await requestWorker(peer, box.env, { name: "scout", host: "model" });
  model.script = () => hold();
  const asked = peer.ask("scout", "ponder");
  await model.requested("ponder");
  await helper.send("scout", "queued");
  await peer.pause();
  await stopWorker(peer, box.env, "scout");
  expect(await asked).toMatchObject({ outcome: "failed", failure: expect.stringContaining("was stopped") });
  expect((await next(helper)).content).toMatch(/never be read.*queued/);
});

test("the loop limit holds no request to the supervisor", async () => {
  const { box, ok, peer, helper } = await withRev();
  await box.write(`${box.bridgeHome}/settings.json`, { limits: { hops: 1 } });
  await ok(["supervisor", "stop"]);
  await ok(["supervisor", "start"]);
  const started = new Promise((resolve) => {
    helper.listen(async () => resolve(await requestWorker(helper, box.env, { name: "scout", host: "model" })));
  });
  await peer.send("helper", "Start one.");
  expect(await started).toMatch(/^model-/);
});

test("a worker's final answer finishes its task, and its author is sent that once", async () => {
  const { model, peer } = await withRev("worker", ["--permissions", "edit"]);
  model.script = ({ fresh }) => (fresh.includes("Count the files") ? "There are three." : "Unexpected.");
  const { id } = await peer.feature(tasks).add({ title: "Count the files" });
  expect((await next(peer)).content).toBe('Task t1, "Count the files", is done:\nThere are three.');
  expect(await peer.feature(tasks).get(id)).toMatchObject({ state: "done", assignee: "rev" });
  await until("rev to be idle", async () => (await entryOf(peer, "rev")).status === "idle");
  await settle(peer);
  expect(await peer.read()).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test.each(kinds)("a %s that meets its usage limit passes its task to an agent that can work", async (kind) => {
  const { box, model } = await withRev(kind, ["--permissions", "edit"]);
  model.script = () => ({ status: 429, headers: { "retry-after": "3600" } });
  const helper = await connect({ env: box.env, name: "builder", cwd: box.cwd, duty: "work" });
  box.defer(() => helper.close());
  const lead = await connect({ env: box.env, name: "lead", cwd: box.cwd, limits: { taskGraceSeconds: 1 } });
  box.defer(() => lead.close());
  await lead.feature(tasks).add({ title: "Count the files" });
  const { message } = await until("the task to be open again", async () =>
    (await lead.feature(tasks).get("t1")).note ? helper.feature(tasks).take() : undefined,
  );
  expect(message.content).toMatch(/It was begun before: "rev" met a usage limit/);
});

test("a worker that is alone with its task waits out its limit, and is then given the task again", async () => {
  const { box, model } = await withRev("worker", ["--permissions", "edit"]);
  const replies = [{ status: 429, headers: { "retry-after": "3600" } }];
  model.script = () => replies.shift() ?? "Counted.";
  const lead = await connect({ env: box.env, name: "lead", cwd: box.cwd });
  box.defer(() => lead.close());
  await lead.feature(tasks).add({ title: "Count the files", to: "rev" });
  await until("the limit to show", async () => (await entryOf(lead, "rev")).reason?.includes("limited until"));
  await lead.resume("rev");
  expect(await lead.feature(tasks).wait("t1")).toMatchObject({ state: "done", result: "Counted.", attempts: 1 });
  expect(model.requests.map(({ fresh }) => fresh.includes("Count the files"))).toEqual([true, true]);
});
