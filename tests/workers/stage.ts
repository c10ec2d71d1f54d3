import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import * as acp from "@agentclientprotocol/sdk";
import { createSandbox, startModel } from "@bridge-harness/testing";
import { expect, onTestFinished } from "vitest";

export const key = "made-up-key-0123456789";
const cli = fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url));

export const providers = {
  anthropic: (url) => ({ ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url }),
  openai: (url) => ({ OPENAI_API_KEY: key, OPENAI_BASE_URL: `${url}/v1` }),
  gemini: (url) => ({ GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url }),
  "openai-compatible": (url) => ({ OPENAI_API_KEY: key, OPENAI_BASE_URL: `${url}/v1` }),
};

/** A sandbox with the command on its PATH, and a scripted model that the built-in agent is pointed at. */
export async function stage(provider = "openai-compatible") {
  const [box, model] = await Promise.all([createSandbox(), startModel()]);
  onTestFinished(async () => {
    await box.close();
    await model.close();
  });
  await box.addCommand("bridge-harness", [process.execPath, cli]);
  Object.assign(box.env, { LLM_PROVIDER: provider, LLM_MODEL: "scripted" }, providers[provider](model.url));
  const run = (args, options?) => box.run(["bridge-harness", ...args], options);
  const ok = async (args, options?) => {
    const outcome = await run(args, options);
    expect(outcome.code, outcome.stderr).toBe(0);
    return outcome.stdout;
  };
  const json = async (...args) => JSON.parse(await ok([...args, "--json"]));
  return { box, model, run, ok, json };
}

/** Has the model make these calls, one a request, and then answer. The result lists what each call returned. */
export function scriptCalls(model, calls, answer = "Done.") {
  const results = [];
  let made = 0;
  model.script = (request) => {
    if (made > 0) results.push(request.fresh);
    const [name, input] = calls[made++] ?? [];
    return name ? { call: { name, input } } : answer;
  };
  return results;
}

/** Starts a sidecar and connects the official client to it. */
export async function startSidecar(box, args) {
  const child = box.spawn(["bridge-harness", "sidecar", ...args]);
  const updates = [];
  const bytes = Readable.toWeb(child.process.stdout).pipeThrough(new TextEncoderStream());
  const { agent } = acp
    .client({ name: "test" })
    .onNotification(acp.methods.client.session.update, ({ params }) => void updates.push(params.update))
    .connect(acp.ndJsonStream(Writable.toWeb(child.process.stdin), bytes));
  const { agentCapabilities } = await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
  expect(agentCapabilities.loadSession).toBe(true);
  const place = { cwd: box.cwd, mcpServers: [] };
  return {
    child,
    updates,
    said: (kind) => updates.flatMap((update) => (update.sessionUpdate === kind ? update.content.text : [])).join(""),
    create: async (more?) => (await agent.request("session/new", { ...place, ...more })).sessionId,
    load: (sessionId) => agent.request("session/load", { ...place, sessionId }),
    prompt: (sessionId, text) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
    cancel: (sessionId) => agent.notify("session/cancel", { sessionId }),
  };
}
