// An editor with no adapter. It starts the server that its arguments name, and runs each line of input in a shell.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [name, command, ...args] = process.argv.slice(2);
const client = new Client({ name, version: "1" });
const env = { ...process.env, BRIDGE_DISPLAY_NAME: "editor" };
await client.connect(new StdioClientTransport({ command, args, env }));
await client.callTool({ name: "whoami" });

for await (const line of createInterface({ input: process.stdin })) {
  const [program, ...rest] = JSON.parse(line);
  const child = spawn(program, rest, { stdio: ["ignore", "pipe", "pipe"] });
  console.log(JSON.stringify((await Promise.all([text(child.stdout), text(child.stderr)])).join("")));
}
