import { readFileSync } from "node:fs";
import { Message, TaskState } from "@a2a-js/sdk";
import { AgentEvent } from "@a2a-js/sdk/server";
import {
  callBridge,
  hold,
  hosts,
  prepareHost,
  provideProgram,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { freePort } from "../brokers/servers.ts";
import { cli, createWorld, entryOf } from "../core/world.ts";
import { a2aClient, outsideAgent, runGateway, saying, token, valuesOf } from "../gateway/scene.ts";

async function stage(host, script) {
  const world = await createWorld();
  const model = await startModel((request) => (request.tools.length > 0 ? script(request) : "A title"));
  world.box.defer(() => model.close());
  await prepareHost(world.box, host, model);
  return { ...world, model };
}

test("the official A2A client streams a review of a file from Claude Code, cancels a task, and is told of a kill", async () => {
  const { box, run, observe, model } = await stage(hosts.claude, (request) => {
    const { fresh } = request;
    if (fresh.includes("+const retries = 0;")) return "Zero retries is too few.";
    const id = /id=\\?"(\w+)\\?"[^>]*fix\.diff/.exec(fresh)?.[1];
    if (id) return callBridge(request, "read", { id, attachment: "fix.diff" });
    return fresh.includes("Take your time") ? hold() : "Noted.";
  });
  expect(await run(["setup", "claude-code"])).toMatchObject({ code: 0 });
  const claude = await startHost(box, hosts.claude, { env: { BRIDGE_DISPLAY_NAME: "reviewer" } });
  const bridge = observe();
  await until("Claude Code to join", async () => (await entryOf(bridge, "reviewer"))?.wakeable);
  const client = await a2aClient((await runGateway(box, "--expose", "reviewer")).url, "reviewer");

  const file = { raw: Buffer.from("+const retries = 0;\n").toString("base64"), filename: "fix.diff" };
  const events = [];
  for await (const { payload } of client.sendMessageStream(saying([{ text: "Review this." }, file])))
    events.push(payload);
  expect(events.map(({ $case }) => $case)).toEqual(["task", "artifactUpdate", "statusUpdate"]);
  expect(valuesOf(events[1].value.artifact)).toEqual(["Zero retries is too few."]);
  expect(events[2].value.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
  await model.requested("outside_peer");
  await expect(client.getTask({ id: "unknown" })).rejects.toMatchObject({ name: "TaskNotFoundError" });

  const doomed = client.sendMessage(saying("Take your time."));
  await model.requested("Take your time.");
  await until("the request to be in hand", async () => (await entryOf(bridge, "reviewer"))?.unread === 0);
  const { id } = await client.sendMessage(saying("And this.", {}, { returnImmediately: true }));
  expect((await client.cancelTask({ id })).status.state).toBe(TaskState.TASK_STATE_CANCELED);
  await claude.kill();
  const { status } = await doomed;
  expect(status.state).toBe(TaskState.TASK_STATE_FAILED);
  expect(valuesOf(status.message)[0]).toMatch(/"reviewer" (died|was stopped)/);
});

test("Pi asks an agent on the official A2A server", async () => {
  const { box, run, model } = await stage(hosts.pi, (request) =>
    request.fresh.includes("Get the forecast")
      ? callBridge(request, "ask", { to: "weather", message: "Oslo" })
      : "Done.",
  );
  const server = await outsideAgent(box, async ({ userMessage, contextId }, bus) => {
    const parts = [{ text: `Snow in ${valuesOf(userMessage)}.` }];
    bus.publish(AgentEvent.message(Message.fromJSON({ messageId: "1", role: "ROLE_AGENT", contextId, parts })));
    bus.finished();
  });
  const added = await run(["a2a", "add", "weather", server.url], { env: { BRIDGE_A2A_TOKEN_WEATHER: token } });
  expect(added).toMatchObject({ code: 0 });
  expect(await run(["setup", "pi"])).toMatchObject({ code: 0 });
  await (await startHost(box, hosts.pi)).submit("Get the forecast.");
  await model.requested(({ fresh }) => fresh.includes("Snow in Oslo.") && fresh.includes("outside_peer"));
});

test("the docs' examples work, and Claude Code exchanges mail through /mcp with only the URL and the token", async () => {
  const { box, join, model } = await stage(hosts.claude, ({ fresh, text }) => {
    if (fresh.includes("Write to the reviewer")) {
      return { call: { name: "mcp__team__send", input: { to: "reviewer", message: "Review the tests." } } };
    }
    return text.includes("Sound: Review the tests.")
      ? "Done."
      : { call: { name: "mcp__team__read", input: { wait: 20 } } };
  });
  const reviewer = await join("reviewer");
  const senders = [];
  reviewer.listen(async (message) => {
    senders.push(message.from.name);
    await reviewer.reply(message, `Sound: ${message.content}`);
  });
  await box.addCommand("bridge-harness", cli);
  await box.addCommand("openssl", [await provideProgram("openssl")]);
  await box.addCommand("curl", [await provideProgram("curl")]);
  const page = readFileSync(new URL("../../docs/gateway.md", import.meta.url), "utf8");
  const blocks = page.replaceAll("7879", `${await freePort()}`).matchAll(/^```sh\n(.*?)^```/gms);
  const [serve, ...examples] = [...blocks].map(([, code]) => code);
  const gateway = box.spawn(["sh", "-ec", serve.replace("\n", '\necho "$BRIDGE_GATEWAY_TOKEN"\nexec ')]);
  await gateway.printed("Ctrl-C");
  const env = { BRIDGE_GATEWAY_TOKEN: gateway.stdout.split("\n")[0] };
  const outcomes = [];
  for (const code of examples) outcomes.push(await box.run(["sh", "-ec", code], { env }));
  expect(outcomes).toMatchObject([
    { code: 0, stdout: expect.stringMatching(/TASK_STATE_COMPLETED.*Sound: Review the login branch/) },
    { code: 0 },
    { code: 0, stdout: expect.stringContaining("Sound: Review the login branch") },
  ]);

  const prompt = ["-p", "Write to the reviewer.", "--allowedTools", "mcp__team"];
  expect(await box.run(["claude", ...hosts.claude.args, ...prompt])).toMatchObject({ code: 0, stdout: "Done.\n" });
  await model.requested("Sound: Review the tests.");
  expect(senders).toEqual(["a2a@gateway", "a2a@gateway", "ci@gateway"]);
});
