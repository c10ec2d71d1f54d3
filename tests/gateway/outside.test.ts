import { readdirSync, readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent } from "@a2a-js/sdk/server";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";
import { listen, outsideAgent, token, valuesOf } from "./scene.ts";

const env = { BRIDGE_A2A_TOKEN_OUTSIDE: token };
const patient = { timeoutMs: 60_000 };

/** Its first word is the state that the task ends in, or `message` for no task. It sends back the other parts. */
async function obliging({ userMessage, taskId, contextId, task }, bus) {
  const [text] = valuesOf(userMessage);
  const [word] = text.split(" ");
  const about = { taskId, contextId };
  const message = { messageId: `${Math.random()}`, role: "ROLE_AGENT", contextId, parts: [{ text: `Said: ${text}` }] };
  if (word === "message") bus.publish(AgentEvent.message(Message.fromJSON(message)));
  else {
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })));
    if (word === "never") await new Promise(() => {});
    await sleep(100);
    const parts = [{ text: task ? "Continued." : "Begun." }, ...Message.toJSON(userMessage).parts.slice(1)];
    const artifact = TaskArtifactUpdateEvent.fromJSON({ ...about, artifact: { artifactId: "a", parts } });
    if (word === "completed") bus.publish(AgentEvent.artifactUpdate(artifact));
    const status = { state: `TASK_STATE_${word.toUpperCase()}`, message };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...about, status })));
  }
  bus.finished();
}

test("an outside agent answers from the roster, and each of its failures is an ending", async () => {
  const { box, join, run } = await createWorld();
  const lead = await join("lead");
  const contexts = new Set();
  const server = await outsideAgent(box, (context, bus) => {
    contexts.add(context.contextId);
    return obliging(context, bus);
  });
  expect((await run(["a2a", "add", "outside", server.url])).stderr).toMatch(/needs a token.*BRIDGE_A2A_TOKEN_OUTSIDE/);
  expect((await run(["a2a", "add", "lead", server.url], { env })).stderr).toMatch(/^NAME_TAKEN/);
  expect(await run(["a2a", "add", "Outside", server.url], { env })).toMatchObject({ code: 0, stderr: "" });
  expect(await entryOf(lead, "outside")).toMatchObject({ host: "a2a", wakeable: true, origin: { kind: "outside" } });

  const ask = (text: string, options = {}) => lead.ask("outside", text, { ...patient, ...options });
  expect((await ask("message please")).answer).toMatchObject({ content: "Said: message please", hops: 2 });
  const { answer } = await ask("completed", { data: { n: 1 }, attach: [{ name: "a.txt", content: "A file." }] });
  expect(answer).toMatchObject({ content: "Begun.\n\nSaid: completed", data: { n: 1 }, origin: { kind: "outside" } });
  expect(readFileSync(await lead.attachments.path(answer.attachments[0]), "utf8")).toBe("A file.");
  expect((await ask("input_required")).answer.content).toBe("Said: input_required");
  expect((await ask("completed")).answer.content).toMatch(/^Continued/);
  expect(contexts.size).toBe(1);
  for (const [state, cause] of Object.entries({
    failed: "failed",
    rejected: "rejected it",
    canceled: "cancelled it",
  })) {
    const failure = expect.stringContaining(`"outside" ${cause}, saying "Said: ${state} [token]"`);
    expect(await ask(`${state} ${token}`)).toMatchObject({ outcome: "failed", failure });
  }

  // Adding it again replaces its process, which ends the request that it had.
  const calls = server.requests.length;
  const unanswered = ask("never");
  await until("the request to be passed on", () => server.requests.length > calls + 1);
  const again = ["a2a", "add", "outside", `${server.url}/.well-known/agent-card.json`, "--token-env", "KEY"];
  expect(await run(again, { env: { KEY: token } })).toMatchObject({ code: 0 });
  expect(await unanswered).toMatchObject({ outcome: "failed" });
  server.close();
  expect(await ask("completed")).toMatchObject({ outcome: "failed", failure: expect.stringContaining("fetch failed") });

  const standIns = () => box.processes().filter(({ command }) => command.includes("outside-agent"));
  await expect.poll(standIns).toHaveLength(1);
  expect(readFileSync(`/proc/${standIns()[0].pid}/environ`, "utf8") + standIns()[0].command).not.toContain(token);
  expect(await run(["a2a", "remove", "outside"])).toMatchObject({ code: 0 });
  expect(await entryOf(lead, "outside")).toBeUndefined();
  await expect.poll(standIns).toEqual([]);
  expect(readdirSync(joinPath(box.bridgeHome, "keeper", "table"))).toEqual([]);
  expect(await run(["a2a", "remove", "outside"])).toMatchObject({ code: 3 });
});

test("an artifact that was built from appended pieces is one text", async () => {
  const { box, join, run } = await createWorld();
  const server = await outsideAgent(box, async ({ taskId, contextId }, bus) => {
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })));
    for (const [artifactId, text, append] of [
      ["verdict", "It is sa", false],
      ["verdict", "fe to merge.", true],
      ["notes", "No notes.", false],
    ]) {
      const update = { taskId, contextId, append, artifact: { artifactId, parts: [{ text }] } };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    }
    const status = { state: "TASK_STATE_COMPLETED" };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    bus.finished();
  });
  await run(["a2a", "add", "outside", server.url], { env });
  const { answer } = await (await join("lead")).ask("outside", "Review it.", patient);
  expect(answer.content).toBe("It is safe to merge.\n\nNo notes.");
});

test("an outside agent's answer finishes a task that names it, and its failure fails one", async () => {
  const { box, join, run } = await createWorld();
  const board = (await join("lead")).feature(tasks);
  const [begun, cancelled] = [[], []];
  const server = await outsideAgent(
    box,
    ({ userMessage, taskId, contextId }, bus) => {
      begun.push(taskId);
      const text = /^Task \w+: (\w+)/.exec(valuesOf(userMessage)[0])[1];
      return obliging({ taskId, contextId, userMessage: Message.fromJSON({ parts: [{ text }] }) }, bus);
    },
    async (id) => void cancelled.push(id),
  );
  expect(await run(["a2a", "add", "outside", server.url], { env })).toMatchObject({ code: 0 });
  for (const title of ["completed", "rejected"]) await board.add({ title, to: "outside" });
  expect(await board.wait("t1")).toMatchObject({ state: "done", result: "Begun.\n\nSaid: completed" });
  expect(await board.wait("t2")).toMatchObject({ state: "failed", result: expect.stringContaining("rejected it") });

  for (const title of ["input_required", "never", "completed"]) await board.add({ title, to: "outside" });
  const question = '"outside" needs more than the task says, saying "Said: input_required"';
  expect(await board.wait("t3")).toMatchObject({ state: "failed", result: question });
  await until("the agent to be at work", () => begun.length === 4);
  await board.cancel("t4");
  await expect.poll(() => cancelled).toEqual([begun[3]]);
  expect(await board.wait("t5")).toMatchObject({ state: "done" });
  expect([begun.length, new Set(begun).size]).toEqual([5, 5]);
});

test("an agent that is added twice at once is online, and an answer past the limits or with no text arrives", async () => {
  const { box, join, run } = await createWorld();
  const lead = await join("lead");
  const long = "y".repeat(600_000);
  const files = Array.from({ length: 22 }, (_, index) => ({ raw: "aGk=", filename: `f${index}` }));
  const server = await outsideAgent(box, async ({ userMessage, contextId }, bus) => {
    const parts = valuesOf(userMessage)[0] === "long" ? [{ text: long }, ...files] : [{ data: { ok: true } }];
    bus.publish(AgentEvent.message(Message.fromJSON({ messageId: "m", role: "ROLE_AGENT", contextId, parts })));
    bus.finished();
  });
  await Promise.all([1, 2].map(() => run(["a2a", "add", "outside", server.url], { env })));
  const { answer } = await lead.ask("outside", "long", patient);
  expect(answer.content).toMatch(/is attached.*3 more files did not fit/s);
  expect(readFileSync(await lead.attachments.path(answer.attachments[0]), "utf8")).toBe(long);
  for (const command of [["ask"], ["task", "add", "--wait"]]) {
    expect(await run([...command, "--to", "outside", "data"])).toMatchObject({ code: 0, stdout: '{"ok":true}\n' });
  }
});

test("the token goes only to the origin that was added, and no URL of the agent's is fetched", async () => {
  const { box, join, run } = await createWorld();
  const lead = await join("lead");
  const other = await listen(box, (_, outgoing) => outgoing.end());
  let redirects = false;
  const server = await listen(box, async (incoming, outgoing) => {
    const json = (value) => outgoing.setHeader("content-type", "application/json").end(JSON.stringify(value));
    if (redirects || incoming.url.startsWith("/moved")) return outgoing.writeHead(307, { location: other.url }).end();
    if (incoming.method === "GET") {
      const url = incoming.url.startsWith("/elsewhere") ? other.url : server.url;
      return json({ supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }] });
    }
    const { id } = JSON.parse((await incoming.toArray()).join(""));
    json({ jsonrpc: "2.0", id, result: { message: { messageId: "m", parts: [{ url: `${other.url}/report` }] } } });
  });
  const add = (path: string) => run(["a2a", "add", "outside", `${server.url}${path}`], { env });
  expect((await add("/elsewhere")).stderr).toContain(`its card points to ${other.url}`);
  expect((await add("/moved")).stderr).toContain("a redirect, which is not followed");
  expect(await add("")).toMatchObject({ code: 0 });
  expect((await lead.ask("outside", "Report.", patient)).answer.content).toContain(
    `not fetched: "${other.url}/report"`,
  );
  redirects = true;
  expect((await lead.ask("outside", "Report.", patient)).failure).toContain("a redirect");
  expect(new Set(server.requests.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${token}`]));
  expect(other.requests).toEqual([]);
});
