import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { AgentCard, SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import { type Sandbox, until } from "@bridge-harness/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import express from "express";
import { cli } from "../core/world.ts";

export const token = "made-up-gateway-token";
export const authorization = `Bearer ${token}`;

/** The built command, on a free port of loopback unless `args` says where. */
export async function runGateway(box: Sandbox, ...args: string[]) {
  const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const child = box.spawn([...cli, "gateway", ...listen, ...args], { env: { BRIDGE_GATEWAY_TOKEN: token } });
  await child.printed("Ctrl-C");
  return { child, url: String(/^MCP +(\S+)\/mcp$/m.exec(child.stdout)?.[1]) };
}

export async function mcpClient(box: Sandbox, url: string, name?: string) {
  const client = new Client({ name: "test", version: "1" });
  const endpoint = new URL(`${url}/mcp${name ? `?name=${name}` : ""}`);
  const transport = new StreamableHTTPClientTransport(endpoint, { requestInit: { headers: { authorization } } });
  await client.connect(transport);
  box.defer(() => client.close());
  return {
    client,
    transport,
    async call(tool: string, input = {}, options = {}): Promise<string> {
      const { content } = await client.callTool({ name: tool, arguments: input }, undefined, options);
      return content.map((part) => part.text).join("\n");
    },
  };
}

export function a2aClient(url: string, address: string) {
  const fetchImpl = (input, init = {}) => fetch(input, { ...init, headers: { ...init.headers, authorization } });
  return new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  }).createFromUrl(`${url}/agents/${address}/`);
}

/** From A2A's JSON. */
export function saying(parts: string | object[], fields = {}, configuration = {}) {
  const message = { messageId: randomUUID(), role: "ROLE_USER", ...fields };
  return SendMessageRequest.fromJSON({
    message: { ...message, parts: typeof parts === "string" ? [{ text: parts }] : parts },
    configuration,
  });
}

export const valuesOf = ({ parts }) => parts.map(({ content }) => content.value);

export const next = (agent) =>
  until("mail", async () => (await agent.read({ waitMs: 1000 })).find(({ kind }) => kind !== "notice"));
export const stateOf = ({ status }) => TaskState[status.state].replace("TASK_STATE_", "");
export const rpc = async (url: string, method: string, params: object, version = "1.0") =>
  JSON.parse((await post(url, { jsonrpc: "2.0", id: 7, method, params }, { "a2a-version": version })).text);

export const initialize = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

/** Unlike `fetch`, it can set `Host`. A header that is `undefined` is left out. */
export function startPost(url: string, body: unknown, headers = {}) {
  const all = { authorization, accept: "application/json, text/event-stream", "content-type": "application/json" };
  const given = Object.entries({ ...all, ...headers }).filter(([, value]) => value !== undefined);
  return request(url, { method: "POST", agent: false, headers: Object.fromEntries(given) }).end(
    typeof body === "string" ? body : JSON.stringify(body),
  );
}

export async function post(url: string, body: unknown, headers = {}) {
  const [response] = await once(startPost(url, body, headers), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

/** A loopback server that records the headers of each request. */
export async function listen(box: Sandbox, handler) {
  const requests = [];
  const server = createServer((incoming, outgoing) => {
    requests.push(incoming.headers);
    handler(incoming, outgoing);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  box.defer(async () => close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** An agent on the official A2A server, which wants `token`. `execute` is its `AgentExecutor`'s. */
export async function outsideAgent(box: Sandbox, execute, cancelTask = async (_id, _bus) => {}) {
  const app = express();
  const server = await listen(box, app);
  const card = AgentCard.fromJSON({
    name: "Outside",
    version: "1",
    capabilities: {},
    supportedInterfaces: [{ url: `${server.url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), { execute, cancelTask });
  app.use((incoming, outgoing, next) =>
    incoming.headers.authorization === authorization ? next() : outgoing.sendStatus(401),
  );
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/rpc", jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return server;
}
