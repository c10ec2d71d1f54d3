import { describe, expect, onTestFinished, test } from "vitest";
import { hold, startModel } from "../src/index.ts";

const chat = [
  { role: "user", content: "old" },
  { role: "assistant", content: "answer" },
  { role: "user", content: "new" },
];
const apis = [
  {
    api: "anthropic",
    path: () => "/v1/messages?beta=true",
    body: { system: "rules", messages: chat, tools: [{ name: "send" }] },
    whole: { content: [{ text: "hi" }, { name: "send", input: { to: "bob" } }], usage: { input_tokens: 7 } },
  },
  {
    api: "openai-chat",
    path: () => "/v1/chat/completions",
    body: { messages: [{ role: "system", content: "rules" }, ...chat], tools: [{ function: { name: "send" } }] },
    whole: {
      choices: [{ message: { content: "hi", tool_calls: [{ function: { arguments: '{"to":"bob"}' } }] } }],
      usage: { prompt_tokens: 7 },
    },
  },
  {
    api: "openai-responses",
    path: () => "/v1/responses",
    body: { instructions: "rules", input: chat, tools: [{ type: "function", name: "send" }] },
    whole: { output: [{ content: [{ text: "hi" }] }, { arguments: '{"to":"bob"}' }], usage: { input_tokens: 7 } },
  },
  {
    api: "gemini",
    path: (stream) => `/v1beta/models/m1:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    body: {
      systemInstruction: { parts: [{ text: "rules" }] },
      contents: chat.map(({ role, content }) => ({
        role: role.replace("assistant", "model"),
        parts: [{ text: content }],
      })),
      tools: [{ functionDeclarations: [{ name: "send" }] }],
    },
    whole: {
      candidates: [{ content: { parts: [{ text: "hi" }, { functionCall: { args: { to: "bob" } } }] } }],
      usageMetadata: { promptTokenCount: 7 },
    },
  },
];

describe.each(apis)("$api", ({ api, path, body, whole }) => {
  const post = (model, stream = false, signal = undefined) =>
    fetch(model.url + path(stream), { method: "POST", body: JSON.stringify({ ...body, model: "m1", stream }), signal });

  async function start(script) {
    const model = await startModel(script);
    onTestFinished(() => model.close());
    return model;
  }

  test("the script sees the same request and is answered in the caller's format", async () => {
    const call = { name: "send", input: { to: "bob" } };
    const model = await start(() => ({ text: "hi", call, usage: { input: 7, output: 2 } }));
    expect(await (await post(model)).json()).toMatchObject(whole);
    expect(model.requests).toMatchObject([
      { api, model: "m1", text: "rules\nold\nanswer\nnew", fresh: "new", tools: ["send"] },
    ]);
    expect(await (await post(model, true)).text()).toMatch(/^data: .*"hi"/m);
  });

  test("cached tokens are reported in the provider's way, and the model keeps its own count", async () => {
    const model = await start(() => ({ text: "hi", usage: { input: 70, cached: 50, output: 9 } }));
    const figures = JSON.stringify(await (await post(model)).json());
    expect(figures).toMatch(/"cache\w+":50/);
    expect(figures).toMatch(api === "anthropic" ? /"input_tokens":20/ : /"(input|prompt)\w+":70/);
    await post(model, true);
    expect(model.usage).toEqual({ inputTokens: 140, cachedTokens: 100, outputTokens: 18 });
  });

  test("an error keeps its status, message and headers", async () => {
    const response = await post(await start(() => ({ status: 429, message: "Slow", headers: { "retry-after": "1" } })));
    expect([response.status, response.headers.get("retry-after")]).toEqual([429, "1"]);
    expect(await response.json()).toMatchObject({ error: { message: "Slow" } });
  });

  test("a held reply waits for its release, and a caller that hangs up is noticed", async () => {
    const held = hold();
    const model = await start(() => held);
    const impatient = new AbortController();
    const abandoned = post(model, true, impatient.signal);
    const { signal } = await model.requested("new");
    impatient.abort();
    await expect(abandoned).rejects.toThrow();
    await expect.poll(() => signal.aborted).toBe(true);

    const patient = post(model);
    held.release("at last");
    expect(await (await patient).text()).toContain("at last");
  });

  test("an error in the script fails the test that closes the model", async () => {
    const model = await startModel(() => Promise.reject(new Error("wrong prompt")));
    expect((await post(model)).status).toBe(400);
    await expect(model.close()).rejects.toThrow("wrong prompt");
  });
});
