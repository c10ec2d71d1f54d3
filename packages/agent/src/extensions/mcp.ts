import { BridgeError, messageOf } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import * as z from "zod/mini";
import type { Server, Servers } from "../config/servers.ts";
import { withoutKeys } from "../model/provider.ts";
import { type AgentTool, lentTool } from "../tools/tool.ts";

export interface OpenServers {
  readonly tools: readonly AgentTool[];
  /** By the server's name. */
  readonly failures: ReadonlyMap<string, BridgeError>;
  close(): Promise<void>;
}

interface Options {
  readonly cwd: string;
  /** A server that is a program gets these variables, less the keys, and then those of its entry. */
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Drops what the servers write to standard error, which would land in the middle of the screen. */
  readonly quiet?: boolean;
}

const text = z.optional(z.string());
const part = z.object({
  type: z.string(),
  text,
  data: text,
  mimeType: text,
  name: text,
  uri: text,
  description: text,
  resource: z.optional(z.object({ text, uri: text })),
});
const callResult = z.object({
  content: z.array(part),
  structuredContent: z.optional(z.unknown()),
  isError: z.optional(z.boolean()),
});
/** A call with no `timeout` lasts as long as its turn may. */
const dayMs = 24 * 60 * 60 * 1000;

export async function openServers(servers: Servers, options: Options): Promise<OpenServers> {
  const clients: Client[] = [];
  const failures = new Map<string, BridgeError>();
  const tools = await Promise.all(
    Object.entries(servers).map(async ([name, server]) => {
      const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
      const client = new Client({ name: "bridge-harness", version: "1" });
      clients.push(client);
      try {
        await client.connect(await transportTo(server, options), { signal: options.signal });
        return client.getServerCapabilities()?.tools ? await toolsOf(name, client, server, options.signal) : [];
      } catch (error) {
        const detail = `the MCP server "${name}" failed (${messageOf(error)}). Fix or remove it.`;
        failures.set(name, new BridgeError("MCP_FAILED", detail));
        return [];
      }
    }),
  );
  return {
    tools: tools.flat(),
    failures,
    close: async () => void (await Promise.all(clients.map((client) => client.close()))),
  };
}

async function transportTo(server: Server, { cwd, env, quiet }: Options): Promise<Transport> {
  if ("command" in server) {
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    const inherited = Object.entries(withoutKeys(env)).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, value]],
    );
    return new StdioClientTransport({
      command: server.command,
      env: { ...Object.fromEntries(inherited), ...server.env },
      args: [...(server.args ?? [])],
      cwd,
      stderr: quiet ? "ignore" : "inherit",
    });
  }
  const Http =
    server.type === "sse"
      ? (await import("@modelcontextprotocol/sdk/client/sse.js")).SSEClientTransport
      : (await import("@modelcontextprotocol/sdk/client/streamableHttp.js")).StreamableHTTPClientTransport;
  return new Http(new URL(server.url), { requestInit: { headers: server.headers } });
}

async function toolsOf(
  server: string,
  client: Client,
  { timeout = dayMs }: Server,
  signal: AbortSignal,
): Promise<AgentTool[]> {
  // The characters that every provider accepts.
  const safe = (name: string) => name.replace(/[^\w-]/g, "_");
  const tools: AgentTool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor }, { signal });
    cursor = page.nextCursor;
    for (const { name, description = "", inputSchema, annotations } of page.tools) {
      tools.push(
        lentTool(
          {
            name: safe(`mcp_${server}_${name}`).slice(0, 64),
            description,
            inputSchema,
            async call(input, signal, show) {
              const call = { name, arguments: z.record(z.string(), z.unknown()).parse(input) };
              const { content, structuredContent, isError } = callResult.parse(
                await client.callTool(call, undefined, { signal, timeout }),
              );
              for (const { type, data, mimeType } of content)
                if (type === "image" && data && mimeType) show?.({ data, mimeType });
              const result = describeResult(content, structuredContent);
              if (isError) throw new Error(result);
              return result;
            },
          },
          annotations?.readOnlyHint ? "look" : "act",
          safe(`mcp__${server}__${name}`),
        ),
      );
    }
  } while (cursor);
  return tools;
}

/** A server should repeat its structured result as text, and many do not. */
function describeResult(content: readonly z.infer<typeof part>[], structured: unknown): string {
  const texts = content.map(
    ({ type, text, resource, name, uri = resource?.uri, description }) =>
      text ?? resource?.text ?? `[${[type, name, uri, description].filter(Boolean).join(" ")}]`,
  );
  const json = JSON.stringify(structured);
  const isRepeated = (text: string) => text.replace(/\s/g, "") === json.replace(/\s/g, "");
  return [...texts, ...(structured === undefined || texts.some(isRepeated) ? [] : [json])].join("\n");
}
