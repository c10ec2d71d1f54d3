import { expect, test } from "vitest";
import { mcpAgent } from "../brokers/mcp-agent.ts";
import { cli, contents, createWorld } from "../core/world.ts";

const hello = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "host", version: "1" } },
};
const call = (id, name, input = {}) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: input },
});
const responses = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const huge = "x".repeat(11_000_000);

test("refuses an 11 MB call from the official client, and answers its next one", async () => {
  const { box } = await createWorld();
  const ann = await mcpAgent(box, { BRIDGE_AGENT_ID: "ann" });
  await expect(ann.call("send", { to: "ann", message: huge })).rejects.toThrow(/MESSAGE_TOO_LARGE.*10485760 bytes/);
  expect((await ann.json("whoami")).agentId).toBe("ann");
});

test("answers a line that it cannot take under the request's own id, and never under one from its arguments", async () => {
  const { box } = await createWorld();
  const server = box.spawn([...cli, "mcp"]);
  const params = { name: "read", arguments: { message: huge, id: 99 } };
  const lines = [
    JSON.stringify({ jsonrpc: "2.0", id: "first", method: "tools/call", params }),
    JSON.stringify({ params, id: 2, method: "tools/call", jsonrpc: "2.0" }),
    JSON.stringify({ jsonrpc: "2.0", method: "tools/call", params }),
    '{"jsonrpc": "2.0", "id": 4, "method": ',
    '{"id": 5}',
    JSON.stringify({ jsonrpc: "2.0", id: 6, method: "ping" }),
  ];
  server.process.stdin.end(lines.join("\n"));
  expect(responses((await server.exited).stdout).map(({ id, error }) => [id, error?.code])).toEqual([
    ["first", -32600],
    [2, -32600],
    [undefined, -32600],
    [4, -32700],
    [5, -32600],
    [6, undefined],
  ]);
});

test("makes the calls in a file one after the other, however long they take, and ends", async () => {
  const { box, join } = await createWorld();
  const bob = await join("bob");
  const calls = [
    hello,
    call(1, "set_name", { name: "script" }),
    call(2, "read", { wait: 3.2 }),
    call(3, "send", { to: "bob", message: "from a file" }),
  ];
  const file = await box.write("calls.jsonl", `\ufeff${calls.map((one) => JSON.stringify(one)).join("\r\n\r\n")}`);
  const { code, stdout } = await box.run(["sh", "-c", '"$@" mcp < "$0"', file, ...cli]);
  expect([code, responses(stdout).map(({ id }) => id)]).toEqual([0, [0, 1, 2, 3]]);
  expect(await bob.read()).toMatchObject([{ content: "from a file", from: { name: "script" } }]);
});

test("leaves mail unread when the host has stopped reading", async () => {
  const { box, join } = await createWorld();
  const ann = await join("ann");
  const server = box.spawn([...cli, "mcp"], { env: { BRIDGE_AGENT_ID: "bob" } });
  server.process.stdin.write(`${JSON.stringify(hello)}\n${JSON.stringify(call(1, "whoami"))}\n`);
  await server.printed("agentId");
  server.process.stdout.destroy();
  await ann.send("bob", "still here");
  server.process.stdin.write(`${JSON.stringify(call(2, "read"))}\n`);
  expect((await server.exited).code).toBe(0);
  expect(contents(await (await join("bob")).read())).toEqual(["still here"]);
});

test("answers a client that gives up after 30 s in time, so that later mail stays unread", async () => {
  const { box, join } = await createWorld();
  const [ann, bob] = [await join("ann"), await mcpAgent(box, { BRIDGE_AGENT_ID: "bob" })];
  await bob.call("whoami");
  const waits = [
    { name: "read", arguments: { wait: 45 } },
    { name: "ask", arguments: { to: "ann", message: "well?" } },
  ].map((request) => bob.client.callTool(request, undefined, { timeout: 30_000 }));
  expect(JSON.stringify(await Promise.all(waits))).toMatch(/No new messages.*did not answer in time/);
  await ann.send("bob", "late");
  expect(await bob.call("read")).toContain("late");
}, 90_000);
