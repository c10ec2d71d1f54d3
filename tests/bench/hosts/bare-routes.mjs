// Each starts a host with no adapter, and resolves with the function that wakes it by its own route.
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startHost, until } from "@bridge-harness/testing";
import WebSocket from "ws";

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

/** These routes start inside the host or its child, so the time includes one write to a local socket. */
async function throughSocket(box, host, args) {
  const path = join(box.root, "bare.sock");
  await startHost(box, host, { args, env: { BARE_SOCKET: path } });
  await until(`${host.command} to listen`, () => existsSync(path));
  const socket = connect(path);
  box.defer(() => socket.destroy());
  await once(socket, "connect");
  return (text) => socket.write(text);
}

function extension(box, host) {
  return throughSocket(box, host, ["-e", beside("bare-extension.js")]);
}

async function plugin(box, host) {
  await box.write(".config/opencode/plugins/bare.js", readFileSync(beside("bare-plugin.js"), "utf8"));
  return throughSocket(box, host, []);
}

function inbox(box, host) {
  const mcpServers = { bare: { command: process.execPath, args: [beside("bare-inbox.mjs")] } };
  return throughSocket(box, host, ["--mcp-config", JSON.stringify({ mcpServers })]);
}

async function daemon(box, host) {
  await startHost(box, host);
  const path = join(box.home, ".codex/app-server-control/app-server-control.sock");
  const socket = new WebSocket("ws://localhost/", { createConnection: () => connect(path), perMessageDeflate: false });
  box.defer(() => socket.terminate());
  await once(socket, "open");

  const waiting = [];
  socket.on("message", (data) => {
    const frame = JSON.parse(data);
    if (!frame.method) waiting[frame.id](frame);
  });
  async function call(method, params) {
    const { result, error } = await new Promise((resolve) => {
      socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params }));
    });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  await call("initialize", { clientInfo: { name: "bare", version: "1" } });
  socket.send(JSON.stringify({ method: "initialized" }));
  const threadId = await until("Codex's thread", async () => (await call("thread/loaded/list", {})).data[0]);
  return (text) => call("turn/start", { threadId, input: [{ type: "text", text }] });
}

/** Text that is typed could run as a command, so the route is a doorbell, and a hook that attaches the text. */
async function doorbell(box, host) {
  const mail = join(box.root, "mail.txt");
  const command = `exec "${process.execPath}" "${beside("bare-hook.cjs")}" "${mail}"`;
  const hooks = { BeforeAgent: [{ hooks: [{ type: "command", command }] }] };
  await box.write(".gemini/extensions/bare/gemini-extension.json", JSON.stringify({ name: "bare", version: "1.0.0" }));
  await box.write(".gemini/extensions/bare/hooks/hooks.json", JSON.stringify({ hooks }));
  const terminal = await startHost(box, host);
  return async (text) => {
    writeFileSync(mail, text);
    await terminal.type("\u001b[200~# ring\u001b[201~");
    while ((await terminal.screen()).includes("Type your message"));
    // Any sooner, and Gemini CLI takes Enter for part of the paste.
    await sleep(100);
    // A busy one does so even then. Such a wake is slow, and the median leaves it out.
    do {
      await terminal.keys("Enter");
      await sleep(1000);
    } while (!(await terminal.screen()).includes("Type your message"));
  };
}

export const bareRoutes = {
  claude: inbox,
  pi: extension,
  omp: extension,
  codex: daemon,
  gemini: doorbell,
  opencode: plugin,
};
