import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openMcpSession } from "@bridge-harness/mcp";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "./world.ts";

/** One agent's session over Streamable HTTP. The test says what became of each response. */
async function overHttp(world, id) {
  const agent = await world.join(id);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  const session = await openMcpSession(transport, { agent, env: world.box.env });
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : undefined;
    if (body?.method === "tools/call") calls.push(body.id);
    await transport.handleRequest(request, response, body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${server.address().port}`)));
  world.box.defer(async () => {
    await client.close();
    await session.close();
    server.close().closeAllConnections();
  });
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
  return { session, client, calls, call };
}

test("serves a session each over HTTP, and confirms mail only once its response is written", async () => {
  const world = await createWorld();
  const listeners = process.listenerCount("SIGTERM");
  const [ann, bob] = [await overHttp(world, "ann"), await overHttp(world, "bob")];
  expect(process.listenerCount("SIGTERM")).toBe(listeners);
  const watcher = world.observe();
  await ann.call("send", { to: "bob", message: "over HTTP" });
  expect(await bob.call("read")).toContain("over HTTP");
  bob.session.lost(bob.calls[0]);
  expect(await bob.call("read")).toContain("over HTTP");
  expect((await entryOf(watcher, "bob")).unread).toBe(1);
  bob.session.written(bob.calls[1]);
  await expect.poll(async () => (await entryOf(watcher, "bob")).unread).toBe(0);

  await ann.call("send", { to: "bob", message: "never written" });
  await bob.call("read");
  await bob.session.close();
  await expect.poll(() => entryOf(watcher, "bob")).toMatchObject({ status: "offline", unread: 1 });
});

test("ends a wait whose connection is lost, so that it takes no later mail", async () => {
  const bob = await overHttp(await createWorld(), "bob");
  const waiting = bob.call("read", { wait: 600 });
  await expect.poll(() => bob.calls).toHaveLength(1);
  await bob.client.ping();
  bob.session.lost(bob.calls[0]);
  await bob.call("send", { to: "bob", message: "later" });
  expect(await waiting).not.toContain("later");
  expect(await bob.call("read")).toContain("later");
});

test("asks the person before a spawn, and takes their filled-in form", async () => {
  const bob = await overHttp(await createWorld(), "bob");
  const answers = [{ action: "decline" }, { action: "accept", content: {} }];
  bob.client.setRequestHandler(ElicitRequestSchema, () => answers.shift());
  expect(await bob.call("spawn_agent", { tool: "nonesuch", name: "x" })).toContain("the person declined");
  expect(await bob.call("spawn_agent", { tool: "nonesuch", name: "x" })).toMatch(/^[A-Z_]+: .*nonesuch/);
});
