import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join as joinPath } from "node:path";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, entryOf, recordWakes } from "../core/world.ts";
import { initialize, mcpClient, post, runGateway, startPost } from "./scene.ts";

const toolCall = (name: string, input = {}) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name, arguments: input },
});

async function openSession(endpoint: string) {
  const { status, headers } = await post(endpoint, initialize);
  expect(status).toBe(200);
  return { "mcp-session-id": headers["mcp-session-id"] };
}

test.each(brokers)(
  "a caller is an outside peer, and its name gives it the same mailbox again on $name",
  async ({ start }) => {
    const { box, join } = await createWorld();
    await start(box);
    const reviewer = await join("reviewer");
    const { url } = await runGateway(box, "--expose", "reviewer");
    const first = await mcpClient(box, url, "CI");
    const asked = first.call("ask", { to: "reviewer", message: "Is it sound?" });
    const batch = await until("the question", () => reviewer.take({ waitMs: 1000 }));
    expect(batch.text).toMatch(/from="ci@gateway"[^>]* outside_peer/);
    await batch.confirm();
    await reviewer.reply(batch.messages[0], "It is sound.");
    expect(await asked).toContain("It is sound.");

    await first.transport.terminateSession();
    await expect.poll(() => entryOf(reviewer, "ci@gateway")).toMatchObject({ status: "offline", unread: 0, rooms: [] });
    await reviewer.send("ci@gateway", "One more thing.");
    expect(await (await mcpClient(box, url, "ci")).call("read", { wait: 20 })).toContain("One more thing.");
  },
);

test("a caller reaches only exposed agents and other callers, and neither files nor others' history", async () => {
  const { box, join } = await createWorld();
  const [reviewer, secret] = [await join("reviewer"), await join("secret")];
  const tester = await join("tess", { role: "Tester" });
  await box.write(joinPath(box.cwd, "notes.txt"), "private notes");
  const attach = [{ name: "plan.txt", content: "the plan" }];
  const { message: hidden } = await secret.send("reviewer", "between us", { attach });
  await reviewer.read();
  const { url } = await runGateway(box, "--expose", "reviewer", "role:tester");
  const [caller, other] = [await mcpClient(box, url), await mcpClient(box, url, "secret")];
  expect(await other.call("whoami")).toContain('"secret@gateway"');

  const { tools } = await caller.client.listTools();
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)]))).toEqual(
    {
      send: ["to", "message", "reply_to", "wake", "expect_reply", "data"],
      read: ["wait", "id", "attachment", "offset", "sent"],
      ask: ["to", "message", "wait"],
      list_agents: [],
      whoami: [],
    },
  );
  const listed = JSON.parse(await caller.call("list_agents"));
  expect(listed.flatMap(({ name, you }) => (you ? [] : name)).sort()).toEqual(["reviewer", "secret@gateway", "tess"]);

  for (const tool of ["spawn_agent", "stop_agent", "reserve", "task", "join_room", "set_name", "use_bridge"]) {
    expect(await caller.call(tool)).toMatch(/^UNKNOWN_TOOL/);
  }
  const closed = ["secret", "id:secret", "secrt", "user", "program", "*", "room:lobby", "repo:*", "branch:main"];
  for (const to of [...closed, "role:other", "a2a@gateway"]) {
    for (const tool of ["send", "ask"]) {
      expect(await caller.call(tool, { to, message: "Hello." })).toMatch(
        /^(UNKNOWN_RECIPIENT.*is exposed|INVALID_INPUT)/,
      );
    }
  }
  for (const input of [{ room: "lobby" }, { thread: hidden.id }, { search: "us" }, { from: "secret" }]) {
    expect(await caller.call("read", input)).toMatch(/^INVALID_INPUT/);
  }
  expect(await caller.call("send", { to: "reviewer", message: "x", attach: ["notes.txt"] })).toMatch(/^INVALID_INPUT/);
  expect(await caller.call("read", { id: hidden.id })).toMatch(/^UNKNOWN_MESSAGE/);
  expect(await caller.call("read", { id: hidden.id, attachment: "plan.txt" })).toMatch(/^UNKNOWN_MESSAGE/);
  expect(await caller.call("send", { to: "reviewer", message: "x", reply_to: hidden.id })).toMatch(/^UNKNOWN_MESSAGE/);
  expect([await secret.read(), await reviewer.read()]).toEqual([[], []]);

  await caller.call("send", { to: "role:tester", message: "By role." });
  await caller.call("send", { to: "secret@gateway", message: "Between callers." });
  expect(contents(await tester.read())).toEqual(["By role."]);
  expect(await other.call("read")).toContain("Between callers.");

  // An agent that is not exposed gets the reply that it asked for, and no second one.
  const { message } = await secret.send("secret@gateway", "Is it green?", { expectReply: true, attach });
  const page = await other.call("read", { id: message.id, attachment: "plan.txt" });
  expect([page.includes("the plan"), page.includes(box.bridgeHome)]).toEqual([true, false]);
  const reply = { to: "secret", message: "Green.", reply_to: message.id };
  expect(await other.call("send", reply)).toMatch(/^Sent/);
  expect(await other.call("send", reply)).toMatch(/^UNKNOWN_RECIPIENT/);
});

test("mail stays unread when the read that waited for it was dropped or cancelled", async () => {
  const { box, join } = await createWorld();
  const reviewer = await join("reviewer");
  const { url } = await runGateway(box, "--expose", "reviewer");
  const endpoint = `${url}/mcp?name=ci`;
  const session = await openSession(endpoint);
  await post(endpoint, toolCall("whoami"), session);

  const dropped = startPost(endpoint, toolCall("read", { wait: 25 }), session);
  const [stream] = await once(dropped, "response");
  await once(stream.socket.end(), "close");
  const [cancelled] = await once(
    startPost(endpoint, { ...toolCall("read", { wait: 25 }), id: 2 }, session),
    "response",
  );
  await post(endpoint, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 2 } }, session);
  await once(cancelled.resume(), "end");

  const { message } = await reviewer.send("ci@gateway", "Do not lose me.");
  expect((await post(endpoint, toolCall("read", { wait: 25 }), session)).text).toContain("Do not lose me.");
  await expect.poll(async () => (await reviewer.deliveries([message]))[0].state).toBe("delivered");
});

test("the loop limit ends an exchange between a caller and an agent", async () => {
  const { box, join } = await createWorld();
  const echo = await join("echo", { limits: { hops: 6 } });
  const { waker, batches } = recordWakes(echo, {
    async deliver(batch) {
      batches.push(batch);
      waker.confirm(batch.text);
      await echo.reply(batch.messages[0], "Again.");
    },
  });
  const { url } = await runGateway(box, "--expose", "echo");
  const caller = await mcpClient(box, url);
  for (let round = 0; round < 3; round++) {
    expect(await caller.call("ask", { to: "echo", message: "Again." })).toContain("Again.");
  }
  expect(await caller.call("send", { to: "echo", message: "Again." })).toContain("passed the loop limit");
  await expect.poll(() => echo.self.held).toBe(1);
  expect(batches).toHaveLength(3);
});

test("a session past the limit ends the one that is idle, and is refused if none is", async () => {
  const { box } = await createWorld();
  const endpoint = `${(await runGateway(box, "--sessions", "1")).url}/mcp`;
  const [first, second] = [await openSession(endpoint), await openSession(endpoint)];
  expect((await post(endpoint, toolCall("whoami"), first)).status).toBe(404);
  const waiting = startPost(endpoint, toolCall("read", { wait: 25 }), second);
  await once(waiting, "response");
  expect(await post(endpoint, initialize)).toMatchObject({ status: 503, text: expect.stringContaining("--sessions") });
  waiting.destroy();
});

test("1,000 abandoned sessions leave no session, agent or connection behind", { timeout: 300_000 }, async () => {
  const { box, observe } = await createWorld();
  const { url, child } = await runGateway(box, "--idle", "5");
  const endpoint = `${url}/mcp`;
  const descriptors = () => readdirSync(`/proc/${child.process.pid}/fd`).length;
  const before = descriptors();
  const sessions = [];
  const abandon = async () => {
    const session = await openSession(endpoint);
    sessions.push(session);
    expect((await post(endpoint, toolCall("whoami"), session)).text).toContain("@gateway");
  };
  for (let done = 0; done < 1000; done += 10) await Promise.all(Array.from({ length: 10 }, abandon));

  const bridge = observe();
  const names = async () => (await bridge.agents({ all: true })).map(({ name }) => name);
  await expect.poll(names, { timeout: 90_000, interval: 500 }).toEqual(["a2a@gateway"]);
  for (const session of sessions) expect((await post(endpoint, toolCall("whoami"), session)).status).toBe(404);
  await expect.poll(descriptors).toBeLessThanOrEqual(before + 2);
  expect(child.stderr).not.toMatch(/bridge-harness:|Warning/);
});
