import { connectLocal } from "@bridge-harness/system/sockets";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { TurnTool } from "../backend.ts";

export async function connectTools(address: string, timeout: number): Promise<TurnTool[]> {
  const { tools } = await withClient(address, (client) => client.listTools());
  return tools.map(({ name, description = "", inputSchema }) => ({
    name,
    description,
    inputSchema,
    async call(input, signal, show) {
      const request = { method: "tools/call", params: { name, arguments: input } };
      const { content, isError } = await withClient(address, (client) =>
        client.request(request, CallToolResultSchema, { signal, timeout }),
      );
      for (const part of content) if (part.type === "image") show?.(part);
      const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
      if (isError) throw new Error(text);
      return text;
    },
  }));
}

/** A connection that stayed open would keep the host from ending. */
async function withClient<T>(address: string, use: (client: Client) => Promise<T>): Promise<T> {
  const socket = await connectLocal(address);
  const client = new Client({ name: "bridge-harness", version: "1" });
  try {
    // This transport is only lines of JSON on two streams, so it serves either end.
    await client.connect(new StdioServerTransport(socket, socket));
    return await use(client);
  } finally {
    socket.destroy();
  }
}
