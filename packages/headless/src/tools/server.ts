import { createServer, type Socket } from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@bridge-harness/system";
import { listenLocal } from "@bridge-harness/system/sockets";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { TurnTool } from "../backend.ts";

/** Serves the tools over MCP on a local socket while `use` runs. No call of a tool outlasts it. */
export async function serveTools<T>(
  tools: readonly TurnTool[],
  use: (address: string, listed: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const sockets = new Set<Socket>();
  const calls: Promise<unknown>[] = [];
  let onList: (server: Server) => void = () => {};
  const lister = new Promise<Server>((resolve) => {
    onList = resolve;
  });

  /** A host takes its messages in order, so it answers a later ping only after it has read the list. */
  async function listed(): Promise<void> {
    const server = await lister;
    await setImmediate();
    await server.ping();
    // One host takes up a list 100 ms later. Its timer is due before it can answer the second ping.
    await sleep(300);
    await server.ping();
  }

  function serve(socket: Socket): void {
    const server = new Server({ name: "bridge-harness", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => {
      onList(server);
      return {
        tools: tools.map(({ name, description, inputSchema }) => ({
          name,
          description,
          inputSchema: { ...inputSchema, type: "object" as const },
        })),
      };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
      const result = call(tools, params.name, params.arguments ?? {}, AbortSignal.any([signal, over.signal]));
      calls.push(result);
      return result;
    });
    const close = (): void => void socket.destroy();
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    server.connect(new StdioServerTransport(socket.on("error", close), socket)).catch(close);
  }

  const listener = await listenLocal(createServer(serve));
  try {
    return await use(listener.address, listed);
  } finally {
    listener.close();
    over.abort();
    for (const socket of sockets) socket.destroy();
    await Promise.all(calls);
  }
}

async function call(
  tools: readonly TurnTool[],
  name: string,
  input: unknown,
  signal: AbortSignal,
): Promise<CallToolResult> {
  try {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw new Error(`There is no tool "${name}".`);
    const images: CallToolResult["content"] = [];
    const text = await tool.call(input, signal, (image) => images.push({ type: "image", ...image }));
    return { content: [{ type: "text", text }, ...images] };
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], isError: true };
  }
}
