// A host that starts our MCP server with few variables, as clients do. It acts on `do-WORD`.
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [, , main] = process.argv;

async function start() {
  const client = new Client({ name: "host", version: "0" });
  const env = { BRIDGE_HOME: process.env.BRIDGE_HOME };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [main, "mcp"], env }));
  return client;
}
const send = (client, message) =>
  client.callTool({ name: "send", arguments: { to: "tester", message, expect_reply: false } });

let client = await start();
console.log("ready");
for await (const line of createInterface({ input: process.stdin })) {
  const [, word] = /do-(\w+)/.exec(line) ?? [];
  if (word === "rename") await client.callTool({ name: "set_name", arguments: { name: "renamed" } });
  if (word === "restart") client = await client.close().then(start);
  if (word === "shell") execFileSync(process.execPath, [main, "send", "--to", "tester", word]);
  else if (word === "read")
    await send(client, (await client.callTool({ name: "read", arguments: { wait: 20 } })).content[0].text);
  else if (word) await send(word === "second" ? await start() : client, word);
}
