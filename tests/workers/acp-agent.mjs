// An agent that serves the Agent Client Protocol. Its arguments and its prompt's last word say how it misbehaves.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const has = (flag) => process.argv.includes(`--${flag}`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const fileOf = (session) => join(process.env.TMPDIR, `session-${session}`);
const forever = () => new Promise(() => setInterval(() => {}, 1000));
const refusal = (code, message) => Promise.reject({ code, message });
let onPermission;

/** Like a language server, it would outlive the agent. */
const startHelper = () => spawn("sleep", ["600"], { stdio: "ignore" }).unref();
if (has("stubborn")) process.on("SIGTERM", () => {});

const methods = {
  initialize() {
    return { protocolVersion: has("newer") ? 2 : 1, agentCapabilities: { loadSession: !has("forgetful") } };
  },
  "session/new": () => (has("logged-out") ? refusal(-32000, "Authentication required") : { sessionId: randomUUID() }),
  "session/load"({ sessionId }) {
    if (!existsSync(fileOf(sessionId))) return refusal(-32002, "Resource not found");
    say(sessionId, "An old answer.");
    return {};
  },
  async "session/prompt"({ sessionId, prompt: [{ text }] }) {
    appendFileSync(fileOf(sessionId), `${text}\n`);
    const word = /\b(noise|hang|crash|odd|cut|ask|shell|recall|arguments|cost)\W*$/m.exec(text)?.[1];
    const end = await turns[word]?.(sessionId);
    return { stopReason: "end_turn", ...end };
  },
};

const command = { toolCallId: "1", title: "rm -r build", kind: "execute", rawInput: { command: "rm -r build" } };
const turns = {
  noise(session) {
    process.stdout.write('Loading…\n{"level":"info"}\n[1]\n\u001b[2KNo line end');
    say(session, "Heard.");
  },
  hang(session) {
    startHelper();
    say(session, "One moment.");
    return forever();
  },
  crash(session) {
    startHelper();
    say(session, "Half an");
    console.error("Out of memory");
    process.exit(3);
  },
  odd: () => ({ stopReason: "bored" }),
  cut: () => ({ stopReason: "max_tokens" }),
  async ask(sessionId) {
    const kinds = ["allow_always", "allow_once", "reject_always", "reject_once"];
    const options = kinds.map((kind) => ({ kind, name: kind, optionId: `chose ${kind}` }));
    send({ id: "ask", method: "session/request_permission", params: { sessionId, toolCall: command, options } });
    const { outcome } = await new Promise((resolve) => {
      onPermission = resolve;
    });
    say(sessionId, outcome.optionId);
  },
  shell: (session) => update(session, { sessionUpdate: "tool_call", ...command, status: "completed" }),
  recall: (session) => say(session, readFileSync(fileOf(session), "utf8")),
  arguments: (session) => say(session, JSON.stringify(process.argv.slice(2))),
  cost(session) {
    const amount = readFileSync(fileOf(session), "utf8").match(/cost/g).length / 4;
    update(session, { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency: "USD" } });
    return { usage: { inputTokens: 10, cachedReadTokens: 90, outputTokens: 5, thoughtTokens: 2, totalTokens: 107 } };
  },
};

function update(sessionId, update) {
  send({ method: "session/update", params: { sessionId, update } });
}

function say(session, text) {
  update(session, { sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) onPermission(result);
  else if (methods[method]) {
    Promise.resolve(methods[method](params)).then(
      (result) => send({ id, result }),
      (error) => send({ id, error }),
    );
  }
}
