import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { TaskState } from "@a2a-js/sdk";
import { hold, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { mcpAgent } from "../brokers/mcp-agent.ts";
import { contents, createWorld } from "../core/world.ts";
import { stage } from "../workers/stage.ts";
import { a2aClient, authorization, next, rpc, runGateway, saying, stateOf, valuesOf } from "./scene.ts";

const later = { returnImmediately: true };

async function exposing(name = "reviewer") {
  const world = await createWorld();
  const { url } = await runGateway(world.box, "--expose", name);
  const client = await a2aClient(url, name);
  const reaches = (id: string, state: string) =>
    until(`the task to be ${state}`, async () => {
      const task = await client.getTask({ id });
      return stateOf(task) === state && task;
    });
  const folder = joinPath(world.box.bridgeHome, "gateway", "gateway");
  return { ...world, client, reaches, folder, endpoint: `${url}/agents/${name}/` };
}

test("an agent that reports no turns asks twice, and its reply to the first request completes the task", async () => {
  const { join, client, reaches } = await exposing();
  const reviewer = await join("reviewer");
  const { id } = await client.sendMessage(saying("Review it.", {}, later));
  const request = await next(reviewer);
  for (const [question, answer] of [
    ["Which branch?", "main"],
    ["With the tests?", "yes"],
  ]) {
    const asked = reviewer.ask("a2a@gateway", question);
    await reaches(id, "INPUT_REQUIRED");
    await client.sendMessage(saying(answer, { taskId: id }, later));
    expect((await asked).answer.content).toBe(answer);
  }
  await reviewer.reply(request, "Sound.");
  expect(valuesOf((await reaches(id, "COMPLETED")).artifacts[0])).toEqual(["Sound."]);
  await expect.poll(async () => (await reviewer.attention("nobody")).requests).toEqual([]);
});

test("a plain MCP client with two callers' tasks reaches only the caller whose request it names", async () => {
  const { box, client, reaches } = await exposing();
  const reviewer = await mcpAgent(box, { BRIDGE_AGENT_ID: "reviewer" });
  await reviewer.call("whoami");
  const ann = await client.sendMessage(saying("Ann's job.", {}, later));
  const bob = await client.sendMessage(saying("Bob's job.", {}, later));
  const [annsRequest, bobsRequest] = [...(await reviewer.call("read")).matchAll(/ id="([\w-]+)"/g)].map(([, id]) => id);
  const ask = (input) => reviewer.call("ask", { to: "a2a@gateway", wait: 10, ...input });

  const refusal = new RegExp(`with reply_to(?=.*${annsRequest})(?=.*${bobsRequest})`, "s");
  expect(await ask({ message: "Which branch?" })).toMatch(refusal);
  const asked = ask({ message: "Ann, which branch?", reply_to: annsRequest });
  await reaches(ann.id, "INPUT_REQUIRED");
  await client.sendMessage(saying("main", { taskId: ann.id }, later));
  expect(await asked).toContain("main");
  expect(await ask({ message: "And the tests?" })).toMatch(refusal);
  await reviewer.call("send", { to: "a2a@gateway", message: "For whom?" });
  expect(await reviewer.call("read", { wait: 10 })).toMatch(refusal);

  await reviewer.call("send", { to: "a2a@gateway", message: "Sound.", reply_to: annsRequest });
  await reaches(ann.id, "COMPLETED");
  const untouched = await client.getTask({ id: bob.id });
  expect([untouched.history.map(valuesOf), untouched.artifacts]).toEqual([[["Bob's job."]], []]);
});

test("a plain MCP client's message that names nothing is the result only if no reply follows", async () => {
  const { box, client, reaches } = await exposing();
  const reviewer = await mcpAgent(box, { BRIDGE_AGENT_ID: "reviewer" });
  await reviewer.call("whoami");
  for (const reply of ["Sound.", undefined]) {
    const { id } = await client.sendMessage(saying("Review it.", {}, later));
    const [, reply_to] = / id="(\w+)"/.exec(await reviewer.call("read"));
    await reviewer.call("send", { to: "a2a@gateway", message: "Looks fine." });
    if (reply) await reviewer.call("send", { to: "a2a@gateway", message: reply, reply_to });
    expect(valuesOf((await reaches(id, "COMPLETED")).artifacts[0])).toEqual([reply ?? "Looks fine."]);
  }
});

test("a retry after the gateway was killed gives the agent the job once, and the caller its answer", async () => {
  const { box, join } = await createWorld();
  const reviewer = await join("reviewer");
  const slowDisk = joinPath(box.root, "slow-disk.cjs");
  const source = "const fs = require('fs'), { rename } = fs; fs.rename = (...all) => setTimeout(rename, 500, ...all);";
  await box.write(slowDisk, source);
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(slowDisk)}`;
  const { url, child } = await runGateway(box, "--expose", "reviewer");
  delete box.env.NODE_OPTIONS;
  const jobs = [];
  reviewer.listen((message) => jobs.push(message) > 1 && reviewer.reply(message, "Deployed again."));
  const job = saying("Deploy it.");
  const cut = (await a2aClient(url, "reviewer")).sendMessage(job).catch(() => "cut");
  await until("the job", () => jobs[0]);
  await child.kill("SIGKILL");
  expect(await cut).toBe("cut");
  await reviewer.reply(jobs[0], "Deployed.");

  const again = await a2aClient((await runGateway(box, "--expose", "reviewer")).url, "reviewer");
  expect(valuesOf((await again.sendMessage(job)).artifacts[0])).toEqual(["Deployed."]);
  expect(jobs).toHaveLength(1);
  // A script that uses one id for every call, and has had its answer.
  expect(valuesOf((await again.sendMessage(job)).artifacts[0])).toEqual(["Deployed again."]);
});

test("while tasks cannot be saved, retries reach the agent once", async () => {
  const { join, client, folder } = await exposing();
  const reviewer = await join("reviewer");
  async function despiteTheDisk(request) {
    renameSync(folder, `${folder}.away`);
    writeFileSync(folder, "");
    for (const _ of [1, 2]) await expect(client.sendMessage(request)).rejects.toThrow();
    rmSync(folder);
    renameSync(`${folder}.away`, folder);
    await client.sendMessage(request);
    return client.sendMessage(request);
  }
  const { id } = await despiteTheDisk(saying("Deploy it.", {}, later));
  await despiteTheDisk(saying("To staging.", { taskId: id }, later));
  expect(contents(await reviewer.read())).toEqual(["Deploy it.", "To staging."]);
});

test("a task whose file is emptied fails, and holds up no other", async () => {
  const { join, client, reaches, folder } = await exposing();
  const reviewer = await join("reviewer");
  const damaged = await client.sendMessage(saying("First.", {}, later));
  const sound = await client.sendMessage(saying("Second.", {}, later));
  writeFileSync(joinPath(folder, `${damaged.id}.json`), "");
  for (const request of await reviewer.read()) await reviewer.reply(request, "Done.");
  await reaches(sound.id, "COMPLETED");
  expect(valuesOf((await reaches(damaged.id, "FAILED")).status.message)).toEqual([expect.stringContaining("damaged")]);
});

test("a card can be cached and revalidated", async () => {
  const { endpoint } = await exposing();
  const get = (headers = {}) =>
    fetch(`${endpoint}.well-known/agent-card.json`, { headers: { authorization, ...headers } });
  const { headers } = await get();
  expect(headers.get("cache-control")).toMatch(/^private, max-age=\d+$/);
  expect((await get({ "if-none-match": headers.get("etag") })).status).toBe(304);
});

test("input is checked before the agent gets anything, and lists and histories have the specified form", async () => {
  const { join, endpoint } = await exposing();
  const reviewer = await join("reviewer");
  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "Deploy it." }] };
  for (const params of [
    { message, configuration: { ...later, historyLength: -1 } },
    { message, configuration: { ...later, historyLength: "all" } },
    { message: { ...message, role: undefined }, configuration: later },
    { message: { ...message, role: "ROLE_AGENT" }, configuration: later },
    { message: { ...message, parts: [{ text: { an: "object" } }] }, configuration: later },
    { message: { ...message, parts: [{ text: "both", raw: "YQ==" }] }, configuration: later },
    { message: { ...message, parts: [null] }, configuration: later },
  ]) {
    expect.soft((await rpc(endpoint, "SendMessage", params)).error?.code, JSON.stringify(params)).toBe(-32602);
  }
  for (const method of ["GetTask", "CancelTask", "SubscribeToTask"]) {
    expect.soft((await rpc(endpoint, method, {})).error.code).toBe(-32602);
  }
  expect.soft((await rpc(endpoint, "ListTasks", { historyLength: -1 })).error?.code).toBe(-32602);
  expect(await reviewer.read()).toEqual([]);
  expect((await rpc(endpoint, "ListTasks", {}, "1.0.1")).error).toBeUndefined();

  expect((await rpc(endpoint, "ListTasks", {})).result).toEqual({
    tasks: [],
    nextPageToken: "",
    pageSize: 50,
    totalSize: 0,
  });
  const { task } = (await rpc(endpoint, "SendMessage", { message, configuration: { ...later, historyLength: 0 } }))
    .result;
  expect(task).not.toHaveProperty("history");
  expect((await rpc(endpoint, "ListTasks", {})).result.tasks[0]).not.toHaveProperty("artifacts");
  expect((await rpc(endpoint, "GetTask", { id: "unknown" })).error.data).toMatchObject([{ reason: "TASK_NOT_FOUND" }]);
});

test("each of a task's streams gets every event, in order", async () => {
  const { join, client } = await exposing();
  const reviewer = await join("reviewer");
  reviewer.wakeWith({ reportsTurns: true, deliver: (batch) => batch.confirm() });
  const { id } = await client.sendMessage(saying("Review it.", {}, later));
  const [request] = (await reviewer.history()).messages;
  const streams = [client.resubscribeTask({ id }), client.resubscribeTask({ id })];
  for (const stream of streams) await stream.next();
  // A stream reads each file to send it, and so falls behind the mail.
  await reviewer.send("a2a@gateway", "step 0", { attach: [{ name: "log", content: Buffer.alloc(3_000_000) }] });
  const steps = [1, 2, 3, 4].map((n) => `step ${n}`);
  await Promise.all([...steps.map((step) => reviewer.send("a2a@gateway", step)), reviewer.reply(request, "Sound.")]);
  for (const stream of streams) {
    const events = [];
    for await (const { payload } of stream) {
      const { status, artifact } = payload.value;
      events.push(status && !status.message ? TaskState[status.state] : valuesOf(artifact ?? status.message)[0]);
    }
    expect(events).toEqual(["step 0", ...steps, "Sound.", "TASK_STATE_COMPLETED"]);
  }
});

test("a worker leaves out a task that was cancelled while it waited, and its cut answer fails a task", async () => {
  const { box, model, ok } = await stage();
  await ok(["worker", "add", "rev", "--host", "model"]);
  const client = await a2aClient((await runGateway(box, "--expose", "rev")).url, "rev");
  const first = hold();
  model.script = ({ fresh }) => (fresh.includes("First") ? first : { text: "Safe, provided", cut: true });
  await client.sendMessage(saying("First.", {}, later));
  await model.requested("First.");
  await client.cancelTask({ id: (await client.sendMessage(saying("Drop the table.", {}, later))).id });
  first.release("Done.");
  expect(stateOf(await client.sendMessage(saying("Is it safe?")))).toBe("FAILED");
  expect(model.requests.map(({ fresh }) => fresh)).toEqual([
    expect.stringContaining("First."),
    expect.stringContaining("Is it safe?"),
  ]);
});
