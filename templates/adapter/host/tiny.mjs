// Tiny, a toy agent program: a prompt, a model behind an OpenAI-style URL, a shell and plugins.
// Delete this folder once the adapter speaks to your own host.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { parseArgs, stripVTControlCharacters } from "node:util";

const { values: flags } = parseArgs({ options: { continue: { type: "boolean" }, print: { type: "string" } } });
const folder = join(homedir(), ".tiny");
const saved = join(folder, "last-session.json");
const session = flags.continue ? JSON.parse(readFileSync(saved, "utf8")) : { id: randomUUID(), messages: [] };
const parameters = { type: "object", properties: { command: { type: "string" } } };
const tools = new Map([["shell", { name: "shell", description: "Runs a command.", parameters, run: shell }]]);
const listeners = [];
const queued = [];
let turn;

const interactive = flags.print === undefined;
const terminal = interactive && createInterface({ input: process.stdin, output: process.stdout, prompt: "tiny> " });
const emit = (event, value) => Promise.all(listeners.map(([name, listener]) => name === event && listener(value)));

function print(line) {
  process.stdout.write(`\r\u001b[K${stripVTControlCharacters(line)}\n`);
  if (terminal) terminal.prompt(true);
}

async function shell({ command }, signal) {
  const child = spawn(`exec 2>&1; ${command}`, { shell: true, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const stop = () => process.kill(-child.pid);
  signal.addEventListener("abort", stop);
  return text(child.stdout).finally(() => signal.removeEventListener("abort", stop));
}

function record(message) {
  session.messages.push(message);
  writeFileSync(saved, JSON.stringify(session));
  if (!message.content) return;
  print(`${message.role}: ${message.content}`);
  emit("message", message.content);
}

/** One model request and the tools that it calls. True if the model has results to look at. */
async function step(signal) {
  for (const content of queued.splice(0)) {
    record({ role: "user", content });
    emit("input", content);
  }
  const offered = [...tools.values()].map(({ run, ...tool }) => ({ type: "function", function: tool }));
  const response = await fetch(`${process.env.TINY_MODEL_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "default", messages: session.messages, tools: offered }),
    signal,
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}.`);
  const { id, model, usage, choices } = await response.json();
  const [{ message }] = choices;
  record(message);
  emit("response", { id, model, usage, message });
  for (const { id, function: call } of message.tool_calls ?? []) {
    const content = await tools.get(call.name).run(JSON.parse(call.arguments), signal);
    record({ role: "tool", tool_call_id: id, content });
  }
  return message.tool_calls?.length > 0;
}

async function queue(content) {
  queued.push(content);
  if (turn) return;
  turn = new AbortController();
  emit("status", "busy");
  try {
    while ((await step(turn.signal)) || queued.length > 0);
    emit("answer", session.messages.at(-1).content);
  } catch (error) {
    queued.length = 0;
    print(error.message);
    emit(turn.signal.aborted ? "interrupt" : "error", error.message);
  }
  turn = undefined;
  emit("status", "idle");
}

const plugins = join(folder, "plugins");
mkdirSync(plugins, { recursive: true });
for (const file of readdirSync(plugins)) {
  const { default: plugin } = await import(pathToFileURL(join(plugins, file)).href);
  plugin({
    sessionId: session.id,
    interactive,
    addTool: (tool) => tools.set(tool.name, tool),
    queue,
    abort: () => turn?.abort(),
    on: (event, listener) => listeners.push([event, listener]),
  });
}

async function exit() {
  await emit("exit");
  process.exit();
}

if (!terminal) await queue(flags.print).then(exit);
process.stdin.on("keypress", (_, key) => key.name === "escape" && turn?.abort());
terminal.on("line", async (line) => {
  if (line === "/exit") return terminal.close();
  await emit("prompt");
  await queue(line);
});
terminal.on("close", exit);
terminal.prompt();
