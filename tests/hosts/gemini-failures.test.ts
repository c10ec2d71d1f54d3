import { existsSync } from "node:fs";
import { join } from "node:path";
import { callBridge, hold, until } from "@bridge-harness/testing";
import { type Bench, type HostedAgent, openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gemini } from "./gemini-subject.ts";

const refusal = { status: 400, message: "Not that." };

let bench: Bench;
let agent: HostedAgent;
beforeAll(async () => {
  bench = await openBench(gemini);
  agent = await bench.launch();
  await agent.settled();
});
afterAll(() => bench?.close());

const send = async (text) => (await bench.peer.send(`id:${agent.id}`, text, { expectReply: true })).message;
const stateOf = async (message) => (await bench.peer.deliveries([message]))[0].state;
const copiesOf = (text) => bench.turns().at(-1).text.split(text).length - 1;
const idleWith = (count) =>
  agent.becomes(({ status, wakeable, unread }) => status === "idle" && wakeable && unread === count);
const endingOf = ({ id }) =>
  until(
    async () => `an ending. Its screen:\n${await agent.screen()}`,
    async () => (await bench.peer.read({ waitMs: 200 })).find(({ ending, replyTo }) => ending && replyTo === id),
  );

async function prompt(text, reply = () => "Done.") {
  const [request] = await Promise.all([bench.on(text, reply), agent.submit(text)]);
  return request;
}

test("mail whose request fails stays unread, and comes once with the person's next prompt", async () => {
  const [message] = await Promise.all([send("Dropped."), bench.on("Dropped.", () => refusal)]);
  expect(await endingOf(message)).toMatchObject({ content: expect.stringContaining("HTTP 400: Not that.") });
  await idleWith(1);
  expect(await stateOf(message)).toBe("stored");
  await prompt("Try again");
  await agent.settled();
  expect(copiesOf("Dropped.")).toBe(1);
});

test("a conversation that it compresses by itself is followed by the briefing", async () => {
  const { id, name, host, project } = bench.peer.self;
  await bench.peer.ledger.keepBriefing(agent.id, { from: { id, name, host, project }, content: "You keep the books." });
  await prompt("Fill it up", () => ({ text: "Full.", usage: { input: 900_000, output: 10 } }));
  await agent.shown("Full.");
  await agent.settled();
  await prompt("Go further", (request) => callBridge(request, "whoami"));
  await until("the briefing", async () => copiesOf("You keep the books.") + (await agent.entry()).unread > 0);
  await bench.ping(agent, "compressed");
  expect(copiesOf("You keep the books.")).toBe(1);
});

test.each([
  ["after a tool", "whoami"],
  ["in the result of read", "read"],
])("mail %s outlasts a failed request, and is not repeated", async (_, tool) => {
  const { request, reply } = await bench.occupy(agent);
  const message = await send(`Kept by ${tool}.`);
  await agent.becomes(({ unread }) => unread === 2);
  void bench.on(`Kept by ${tool}.`, () => refusal);
  reply.release(callBridge(request, tool));
  expect(await endingOf(message)).toMatchObject({ ending: "failed", content: expect.stringContaining("Not that.") });
  await agent.settled();
  await bench.ping(agent, tool);
  expect(copiesOf(`Kept by ${tool}.`)).toBe(1);
});

test("mail that read fetched is unread again if Esc takes the turn back before the model has answered", async () => {
  await prompt("Wait for mail", (request) => callBridge(request, "read", { wait: 25 }));
  await agent.shown("wait: 25");
  const [message] = await Promise.all([send("Taken back."), bench.on("Taken back.", hold)]);
  await agent.keys("Escape");
  await idleWith(1);
  expect(await stateOf(message)).toBe("stored");
  await prompt("Carry on");
  await agent.settled();
  expect(copiesOf("Taken back.")).toBe(1);
});

test.each([
  ["read", { wait: 24 }],
  ["ask", { to: "tester", message: "Well?", wait: 23 }],
])("a waiting %s that Esc has abandoned swallows no mail", async (tool, input) => {
  await prompt(`Use ${tool} and wait`, (request) => callBridge(request, tool, input));
  await agent.shown(`wait: ${input.wait}`);
  const question =
    tool === "ask" &&
    (await until("the question", async () => (await bench.peer.read()).find(({ kind }) => kind === "question")));
  await agent.keys("Escape");
  await until("the title to show it", async () => (await agent.tmux("display", "-p", "#{pane_title}")).startsWith("◇"));
  await bench.peer.send(`id:${agent.id}`, `ping-after${tool}.`, { replyTo: question?.id });
  await bench.answered(agent, `after${tool}`);
  expect(copiesOf(`ping-after${tool}.`)).toBe(1);
});

test("the closing words of a turn that the person prompted are not passed on", async () => {
  const reply = hold();
  const request = await prompt("My own business", () => reply);
  const message = await send("Any news?");
  void bench.on("Any news?", () => "Private words.");
  reply.release(callBridge(request, "whoami"));
  expect(await endingOf(message)).toMatchObject({ content: expect.stringContaining("Its person had a part") });
  await agent.settled();
});

test("interrupt leaves a draft as it is, and declines an open dialog", async () => {
  await bench.occupy(agent);
  await agent.type("my draft");
  await agent.shown("> my draft");
  expect(await bench.peer.interrupt(`id:${agent.id}`)).toBe(true);
  expect(await agent.screen()).toMatch(/> my draft\s*\n/);
  await agent.keys("C-u");

  await prompt("Touch it", () => gemini.host.controls.shell("touch approved"));
  await agent.shown("Allow once");
  await agent.becomes(({ status }) => status === "waiting");
  expect(await bench.peer.interrupt(`id:${agent.id}`)).toBe(true);
  await bench.ping(agent, "declined");
  expect(existsSync(join(bench.box.cwd, "approved"))).toBe(false);
});

test("mail that the provider always refuses costs the person one prompt, and blocks no other sender", async () => {
  const { model } = bench;
  const { script } = model;
  model.script = (request) => (request.text.includes("Poison.") ? refusal : script(request));
  const poisoner = await gemini.connect({ env: bench.box.env, cwd: bench.box.cwd, name: "poisoner" });
  bench.box.defer(() => poisoner.close());
  const { message: poison } = await poisoner.send(`id:${agent.id}`, "Poison.");
  await agent.becomes(({ failure }) => failure !== undefined);
  await endingOf(await send("Innocent."));
  await idleWith(2);

  const refused = () => bench.turns().filter(({ text }) => text.includes("Poison.")).length;
  await agent.submit("The first");
  await until("the prompt to fail", () => refused() === 3);
  await idleWith(2);
  for (const [text, refusals, unread] of [
    ["The second", 4, 2],
    ["The third", 5, 2],
    ["The fourth", 5, 1],
  ]) {
    await prompt(text);
    await until("the mail to be tried", () => refused() === refusals);
    await idleWith(unread);
  }
  expect(copiesOf("Innocent.")).toBe(1);

  await Promise.all([send("Later mail."), bench.on("Later mail.", () => "Done.")]);
  await idleWith(1);
  expect(await stateOf(poison)).toBe("stored");
});
