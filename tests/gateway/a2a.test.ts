import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { ListTasksRequest } from "@a2a-js/sdk";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { createWorld } from "../core/world.ts";
import { a2aClient, listen, next, rpc, runGateway, saying, stateOf, valuesOf } from "./scene.ts";

const later = { returnImmediately: true };

test.each(brokers)(
  "text, data and files cross both ways, and a task outlasts a restart, on $name",
  async ({ start }) => {
    const { box, join } = await createWorld();
    await start(box);
    const reviewer = await join("reviewer");
    const named = await listen(box, (_, outgoing) => outgoing.end());
    const { url, child } = await runGateway(box, "--expose", "reviewer");
    const client = await a2aClient(url, "reviewer");
    const bytes = Buffer.from([0, 255, 1, 254]);
    const parts = [
      { text: "Review this." },
      { data: { pull: 7 } },
      { raw: bytes.toString("base64"), filename: "../fix.bin" },
      { url: `${named.url}/log.txt`, filename: "log.txt" },
    ];
    const { id } = await client.sendMessage(saying(parts, {}, later));
    const request = await next(reviewer);
    expect(request).toMatchObject({ expectsReply: true, origin: { kind: "outside" }, data: { pull: 7 } });
    expect(request.content).toBe(`Review this.\n\n[The file "log.txt", not fetched: "${named.url}/log.txt"]`);
    expect(readFileSync(await reviewer.attachments.path(request.attachments[0]))).toEqual(bytes);

    await child.kill("SIGKILL");
    await reviewer.reply(request, "Sound.", { data: { score: 9 }, attach: [{ name: "notes.txt", content: "None." }] });
    await until("the gateway to be seen gone", async () =>
      (await reviewer.agents()).some((a) => a.status === "offline"),
    );
    const again = await a2aClient((await runGateway(box, "--expose", "reviewer")).url, "reviewer");
    const task = await again.getTask({ id });
    expect(stateOf(task)).toBe("COMPLETED");
    expect(valuesOf(task.artifacts[0])).toEqual(["Sound.", { score: 9 }, Buffer.from("None.")]);
    expect(named.requests).toEqual([]);
  },
);

test("tasks are streamed, followed up, asked about, listed and cancelled as the specification says", async () => {
  const { box, join } = await createWorld();
  const reviewer = await join("rita", { role: "reviewer" });
  await (await join("away")).close();
  const named = await listen(box, (_, outgoing) => outgoing.end());
  const { url } = await runGateway(box, "--expose", "role:reviewer", "away");
  const client = await a2aClient(url, "role:reviewer");
  const endpoint = `${url}/agents/role:reviewer/`;
  const codeOf = async (method: string, params: object, at = endpoint) => (await rpc(at, method, params)).error?.code;

  // The agent's question interrupts a blocking send, and the caller's next message answers it.
  const blocked = client.sendMessage(saying("Review it."));
  const request = await next(reviewer);
  const asked = reviewer.ask("a2a@gateway", "Which branch?");
  const first = await blocked;
  expect([stateOf(first), valuesOf(first.status.message)]).toEqual(["INPUT_REQUIRED", ["Which branch?"]]);
  const resumed = client.sendMessage(saying("main", { taskId: first.id }));
  const { answer } = await asked;
  expect(answer.content).toBe("main");
  const { message: result } = await reviewer.reply(answer, "Sound.");
  expect(valuesOf((await resumed).artifacts[0])).toEqual(["Sound."]);

  // A follow-up is in the same thread, and carries on the hop count.
  const followUp = saying("And the tests?", { contextId: first.contextId }, later);
  const second = await client.sendMessage(followUp);
  expect((await client.sendMessage(followUp)).id).toBe(second.id);
  const events = client.resubscribeTask({ id: second.id });
  expect((await events.next()).value.payload).toMatchObject({ $case: "task", value: { contextId: first.contextId } });
  const followed = await next(reviewer);
  expect(followed).toMatchObject({ thread: request.id, replyTo: result.id, hops: result.hops + 1 });
  await reviewer.reply(followed, "They pass.");
  const rest = [];
  for await (const { payload } of events) rest.push(payload);
  expect(rest.map(({ $case }) => $case)).toEqual(["artifactUpdate", "statusUpdate"]);
  expect([valuesOf(rest[0].value.artifact), stateOf(rest[1].value)]).toEqual([["They pass."], "COMPLETED"]);

  const third = await client.sendMessage(saying("Rewrite it all.", {}, later));
  const unwanted = await next(reviewer);
  expect(stateOf(await client.cancelTask({ id: third.id }))).toBe("CANCELED");
  expect(await next(reviewer)).toMatchObject({ replyTo: unwanted.id, content: expect.stringContaining("cancelled") });
  await reviewer.reply(unwanted, "Too late.");
  expect((await reviewer.read({ waitMs: 60_000 }))[0].content).toContain("was not passed on");
  expect(await client.getTask({ id: third.id })).toMatchObject({ artifacts: [] });

  const list = (query) => client.listTasks(ListTasksRequest.fromJSON(query));
  const ids = ({ tasks }) => tasks.map(({ id }) => id);
  const page = await list({ pageSize: 2 });
  expect([ids(page), page.totalSize, page.tasks[1].artifacts]).toEqual([[third.id, second.id], 3, []]);
  expect(await list({ pageToken: page.nextPageToken })).toMatchObject({ tasks: [{ id: first.id }], nextPageToken: "" });
  expect(ids(await list({ contextId: first.contextId }))).toEqual([second.id, first.id]);
  expect(ids(await list({ status: "TASK_STATE_CANCELED" }))).toEqual([third.id]);
  expect((await client.getTask({ id: first.id, historyLength: 1 })).history.map(valuesOf)).toEqual([["main"]]);

  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "More." }] };
  for (const method of ["GetTask", "CancelTask", "SubscribeToTask"]) {
    expect(await codeOf(method, { id: "../unknown" })).toBe(-32001);
  }
  expect(await codeOf("GetTask", { id: first.id }, `${url}/agents/away/`)).toBe(-32001);
  expect(await codeOf("SendMessage", { message: { ...message, taskId: "unknown" } })).toBe(-32001);
  expect(await codeOf("CancelTask", { id: first.id })).toBe(-32002);
  expect(await codeOf("CreateTaskPushNotificationConfig", { taskId: first.id, url: named.url })).toBe(-32003);
  const configuration = { taskPushNotificationConfig: { url: named.url } };
  expect(await codeOf("SendMessage", { message, configuration })).toBe(-32003);
  expect(await codeOf("SubscribeToTask", { id: first.id })).toBe(-32004);
  expect(await codeOf("SendMessage", { message: { ...message, taskId: first.id } })).toBe(-32004);
  expect(await codeOf("SendMessage", { message: { ...message, parts: [] } })).toBe(-32602);
  expect(await codeOf("SendMessage", { message: { ...message, parts: [{ text: "x".repeat(600_000) }] } })).toBe(-32602);
  const dataUrl = { raw: "data:text/plain;base64,aGk=" };
  expect(await codeOf("SendMessage", { message: { ...message, parts: [dataUrl] } })).toBe(-32602);
  expect(await codeOf("ListTasks", { pageSize: 101 })).toBe(-32602);
  expect(await codeOf("Nothing", {})).toBe(-32601);
  expect((await rpc(endpoint, "GetTask", { id: first.id }, "0.3")).error.code).toBe(-32009);
  expect(named.requests).toEqual([]);

  const begin = async (part) =>
    (await client.sendMessage(saying([part], { messageId: "1" }, { returnImmediately: true }))).id;
  const sent = [];
  for (const part of [{ raw: "YQ==" }, { raw: "YQ==" }, { raw: "Yg==" }, { data: [1] }, { data: [2] }]) {
    sent.push(await begin(part));
  }
  expect(sent.map((id) => sent.indexOf(id))).toEqual([0, 0, 2, 3, 4]);

  const offline = await (await a2aClient(url, "away")).sendMessage(saying("Anyone there?"));
  expect([stateOf(offline), valuesOf(offline.status.message)]).toEqual([
    "FAILED",
    [expect.stringContaining("offline")],
  ]);
});

test("a finished task goes after a week, and a damaged file costs no other task", async () => {
  const { box } = await createWorld();
  const { url, child } = await runGateway(box, "--expose", "nobody");
  const client = await a2aClient(url, "nobody");
  const [old, damaged, kept] = await Promise.all(["a", "b", "c"].map((text) => client.sendMessage(saying(text))));
  await child.kill();
  const folder = joinPath(box.bridgeHome, "gateway", "gateway");
  const fileOf = ({ id }) => joinPath(folder, `${id}.json`);
  writeFileSync(fileOf(old), readFileSync(fileOf(old), "utf8").replace(/"updatedAt":\d+/, '"updatedAt":1'));
  writeFileSync(fileOf(damaged), "{");

  const again = await runGateway(box, "--expose", "nobody");
  const { result } = await rpc(`${again.url}/agents/nobody/`, "ListTasks", {});
  expect(result.tasks.map(({ id }) => id)).toEqual([kept.id]);
  expect(again.child.stderr).toContain(damaged.id);
  expect(readdirSync(folder)).not.toContain(`${old.id}.json`);
});
