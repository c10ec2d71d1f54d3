// The least that wakes Claude Code: an MCP server with no tools, which passes what is written to a socket to its inbox.
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";

const { BARE_SOCKET, CLAUDE_CODE_MESSAGING_SOCKET: inbox, CLAUDE_CODE_MESSAGING_TOKEN: token } = process.env;
const line = (value) => `${JSON.stringify(value)}\n`;

createInterface({ input: process.stdin }).on("line", (text) => {
  const { id, method, params } = JSON.parse(text);
  if (method !== "initialize") {
    if (id !== undefined) process.stdout.write(line({ jsonrpc: "2.0", id, error: { code: -32601, message: method } }));
    return;
  }
  const result = {
    protocolVersion: params.protocolVersion,
    capabilities: {},
    serverInfo: { name: "bare", version: "1" },
  };
  process.stdout.write(line({ jsonrpc: "2.0", id, result }));
});

function wake(text) {
  const message = { role: "user", content: String(text) };
  connect(inbox)
    .resume()
    .end(line({ type: "auth", token }) + line({ type: "user", message }));
}
createServer((socket) => socket.on("data", wake)).listen(BARE_SOCKET);
