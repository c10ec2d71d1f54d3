import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome, parseTypedJson } from "@bridge-harness/connect";
import { BridgeError, hasCode, messageOf } from "@bridge-harness/core";
import type { McpServerEntry, Turn, TurnTool } from "@bridge-harness/headless";
import * as z from "zod/mini";

const strings = z.optional(z.record(z.string(), z.string()));
const serversFile = z.object({
  mcpServers: z.record(
    z.string(),
    z.union([
      z.object({ command: z.string(), args: z.optional(z.array(z.string())), env: strings }),
      z.object({ url: z.url(), headers: strings }),
    ]),
  ),
});
const callResult = z.object({
  content: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
  isError: z.optional(z.boolean()),
});

/** Lends the tools of the user's MCP servers. A project's own list is never read: it would run the project's code. */
export async function withMcpTools<T>(turn: Turn, use: (tools: TurnTool[]) => Promise<T>): Promise<T> {
  const servers = { ...(await readServers(join(bridgeHome(turn.env), "agent-mcp.json"))), ...turn.mcpServers };
  const closers: (() => Promise<void>)[] = [];
  try {
    const tools: TurnTool[] = [];
    for (const [name, server] of Object.entries(servers)) {
      const listed = await connect(name, server, turn, closers).catch((error: unknown) => {
        throw new BridgeError("MCP_FAILED", `the MCP server "${name}" failed (${messageOf(error)}). Fix or remove it.`);
      });
      tools.push(...listed);
    }
    return await use(tools);
  } finally {
    await Promise.all(closers.map((close) => close()));
  }
}

async function readServers(file: string): Promise<Record<string, McpServerEntry>> {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  });
  if (!text.trim()) return {};
  const parsed = serversFile.safeParse(parseTypedJson(text.replace(/^\uFEFF/, ""), file, [], "INVALID_INPUT"));
  if (parsed.success) return parsed.data.mcpServers;
  const where = parsed.error.issues[0]?.path.join(".") || "mcpServers";
  throw new BridgeError("INVALID_INPUT", `${file} is wrong at ${where}. Give each server a "command" or a "url".`);
}

async function connect(
  name: string,
  server: McpServerEntry,
  { cwd, signal }: Turn,
  closers: (() => Promise<void>)[],
): Promise<TurnTool[]> {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const client = new Client({ name: "bridge-harness", version: "1" });
  closers.push(() => client.close());
  if ("url" in server) {
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const requestInit = { headers: server.headers };
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }), { signal });
  } else {
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    await client.connect(new StdioClientTransport({ ...server, args: [...(server.args ?? [])], cwd }), { signal });
  }
  const tools: TurnTool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor }, { signal });
    cursor = page.nextCursor;
    for (const tool of page.tools) {
      tools.push({
        // The characters and the length that every provider accepts.
        name: `mcp_${name}_${tool.name}`.replace(/[^\w-]/g, "_").slice(0, 64),
        description: tool.description ?? "",
        inputSchema: tool.inputSchema,
        async call(input, signal) {
          const call = { name: tool.name, arguments: z.record(z.string(), z.unknown()).parse(input) };
          const { content, isError } = callResult.parse(await client.callTool(call, undefined, { signal }));
          const text = content.map((part) => part.text ?? `[${part.type}]`).join("\n");
          if (isError) throw new Error(text);
          return text;
        },
      });
    }
  } while (cursor);
  return tools;
}
