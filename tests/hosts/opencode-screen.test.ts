import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { callBridge, until } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, expect, test } from "vitest";
import { subject } from "./opencode-subject.ts";

// The tests run in order, in one OpenCode.
let bench: Awaited<ReturnType<typeof openBench>>;
let agent: Awaited<ReturnType<typeof bench.launch>>;
beforeAll(async () => {
  bench = await openBench(subject);
  agent = await bench.launch();
  await agent.settled();
});
afterAll(() => bench?.close());

const send = (text) => bench.peer.send(`id:${agent.id}`, text);
const lastTurn = () => bench.turns().at(-1);

test("mail on the home screen opens a session in view, and a half-typed prompt comes along", async () => {
  await agent.type("half a thought");
  await agent.shown("half a thought");
  await bench.ping(agent, "home");
  await agent.shown("ping-home");
  await agent.shown("half a thought");
  expect(lastTurn().text).not.toContain("half a thought");
  await agent.keys("C-u");
});

test("the model is told which arguments are optional", () => {
  const { parameters } = lastTurn().body.tools.find((tool) => tool.function.name === "bridge_send").function;
  expect(parameters.required).toContain("message");
  expect(parameters.required.length).toBeLessThan(Object.keys(parameters.properties).length);
});

test("spawn_agent asks the person, and mail waits for the dialog", async () => {
  const task = `${"Tidy up. ".repeat(20)}\nThen rest.`;
  const spawn = (request) => callBridge(request, "spawn_agent", { tool: "opencode", name: "extra", task });
  await Promise.all([bench.on("Get help.", spawn), send("Get help.")]);
  await agent.shown(/Then\s+rest\..*Permission required/s);
  await agent.becomes(({ status }) => status === "waiting");
  await send("ping-dialog.");
  await agent.keys("Escape");
  await bench.answered(agent, "dialog");
  expect(lastTurn().text).toContain("the person declined");
  expect((await bench.peer.agents()).map(({ name }) => name)).not.toContain("extra");
});

test("after Esc, mail that was already there waits for the person's next prompt", async () => {
  const { request } = await bench.occupy(agent);
  await send("Held back.");
  await agent.becomes(({ unread }) => unread === 1);
  await agent.keys("Escape");
  await agent.shown("again to interrupt");
  await agent.keys("Escape");
  await until("the request to be dropped", () => request.signal.aborted);
  await agent.becomes(({ status }) => status === "idle");
  await sleep(1500);
  expect(lastTurn()).toBe(request);

  const [next] = await Promise.all([bench.on("Carry on.", () => "Done."), agent.submit("Carry on.")]);
  expect(next.fresh).toContain("Held back.");
  await agent.settled();
});

test("mail that waits behind a turn that fails gets a turn of its own", async () => {
  const { reply } = await bench.occupy(agent);
  await send("ping-behind.");
  await agent.becomes(({ unread }) => unread === 1);
  reply.release({ status: 400 });
  await bench.answered(agent, "behind");
});

test("it is busy while it waits to retry, and interrupt ends that wait and the request", async () => {
  const limited = bench.on("Hit the limit.", () => ({ status: 429, headers: { "retry-after": "600" } }));
  const asked = bench.peer.ask(`id:${agent.id}`, "Hit the limit.");
  await limited;
  await agent.shown(/retrying/);
  expect(await bench.peer.interrupt(`id:${agent.id}`)).toBe(true);
  expect((await asked).failure).toContain("interrupted");
  await bench.ping(agent, "limit");
});

test("a subagent gets none of its parent's mail, and speaks under its own id", async () => {
  const task = { description: "Look", prompt: "Look around.", subagent_type: "general" };
  const inside = bench.on("Look around.", async (request) => {
    await send("ping-parent.");
    return callBridge(request, "send", { to: "tester", message: "From below." });
  });
  await Promise.all([bench.on("Delegate.", () => ({ call: { name: "task", input: task } })), send("Delegate.")]);
  await inside;
  const [first] = await bench.peer.read({ waitMs: 60_000 });
  expect(first.content).toBe("From below.");
  expect(first.from.id).not.toBe(agent.id);
  await bench.model.requested("ping-parent.");
  await agent.settled();
  const [woken] = bench.turns().filter(({ text }) => text.includes("ping-parent."));
  expect(woken.text).toContain("Delegate.");
});

test("the model is told when it has written to a reserved file", async () => {
  await bench.peer.reserve(["plan.txt"]);
  const write = { name: "write", input: { filePath: join(bench.box.cwd, "plan.txt"), content: "x" } };
  await Promise.all([bench.on("Write it.", () => ({ call: write })), send("Write it.")]);
  await bench.model.requested("Agree with that agent");
  await agent.settled();
});

test("mail does not take a session out of Plan mode", async () => {
  await agent.keys("Tab");
  await agent.shown(/Plan.*scripted/);
  const [planned] = await Promise.all([bench.on("Make a plan.", () => "Done."), agent.submit("Make a plan.")]);
  expect(planned.fresh).toMatch(/plan mode/i);
  await agent.settled();
  const [woken] = await Promise.all([bench.on("Any news?", () => "Done."), send("Any news?")]);
  expect(woken.fresh).toMatch(/plan mode active/i);
  await agent.settled();
});

test("after /new it is the same agent, and mail goes to a new session", async () => {
  await agent.submit("/new");
  await agent.shown("Ask anything");
  // The plugin looks at the screen ten times a second.
  await sleep(1000);
  await bench.ping(agent, "fresh");
  await agent.shown("ping-fresh");
  expect(lastTurn().text).not.toContain("ping-home");
});

test("when OpenCode reloads its settings and plugins, the same agent comes back with its tools", async () => {
  const marker = join(bench.box.root, "reloaded");
  const plugin = `export const Marker = async () => (await Bun.write(${JSON.stringify(marker)}, "x"), {});`;
  await bench.box.write(".config/opencode/plugins/marker.js", plugin);
  process.kill(agent.pid, "SIGUSR2");
  await until("the new plugin to load", () => existsSync(marker));
  await bench.ping(agent, "reloaded");
});
