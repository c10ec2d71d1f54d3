import { fileURLToPath } from "node:url";
import type { Sandbox } from "@bridge-harness/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";

const command = fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url));

/** The built `bridge-harness mcp`, behind the official MCP client. */
export async function mcpAgent(sandbox: Sandbox, env: Record<string, string>, host = "test") {
  const client = new Client({ name: host, version: "1" });
  const options = { command: process.execPath, args: [command, "mcp"], cwd: sandbox.cwd };
  await client.connect(new StdioClientTransport({ ...options, env: { ...sandbox.env, ...env } }));
  sandbox.defer(() => client.close());

  async function run(name, input, isError) {
    const result = await client.callTool({ name, arguments: input });
    const text = result.content.map((part) => part.text).join("\n");
    expect(result.isError ?? false, `${name}: ${text.slice(0, 500)}`).toBe(isError);
    return text;
  }

  return {
    client,
    /** The text of a call that succeeds. */
    call: (name, input = {}) => run(name, input, false),
    /** The text of a call that fails. */
    fail: (name, input = {}) => run(name, input, true),
    json: async (name, input = {}) => JSON.parse(await run(name, input, false)),
  };
}
