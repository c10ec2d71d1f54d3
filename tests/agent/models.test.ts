import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { imagesIn, png } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { startSidecar } from "../workers/stage.ts";
import { desk } from "./desk.ts";

/** How each protocol spells a thinking budget of 2,000 tokens and a cap of 500 on the answer. */
const spelled = {
  anthropic: { thinking: { type: "enabled", budget_tokens: 2000 }, max_tokens: 2500 },
  openai: { reasoning: { effort: "low" }, max_output_tokens: 500 },
  gemini: { generationConfig: { thinkingConfig: { thinkingBudget: 2000 }, maxOutputTokens: 500 } },
  "openai-compatible": { reasoning_effort: "low", max_tokens: 500 },
};
const models = {
  anthropic: "claude-sonnet-4-5",
  openai: "gpt-5",
  gemini: "gemini-2.5-pro",
  "openai-compatible": "qwen3",
};

test.for(Object.keys(spelled))(
  "on %s, an alias, a thinking budget, a cap and an image are sent, and a cut answer says so",
  async (provider) => {
    const { box, open, mine, model, last } = await desk(provider);
    await mine("settings.json", { aliases: { Big: models[provider] } });
    await writeFile(join(box.cwd, "page.png"), png());
    const person = await open(["--max-output-tokens", "500"], {
      env: { LLM_PROVIDER: provider.replace("compatible", "compat") },
    });
    await person.enter("/model big", `The model is ${models[provider]}`);
    await person.enter("/thinking lots", "is not a thinking budget");
    await person.enter("/thinking 2,000", "Thinking: 2000 tokens");
    const replies = [{ call: { name: "read_file", input: { path: "page.png" } } }, { text: "It shows a", cut: true }];
    model.script = () => replies.shift();
    await person.enter("Describe it.", /It shows a\s+\[The answer was cut short/);
    expect(last()).toMatchObject({ model: models[provider], body: spelled[provider] });
    expect(imagesIn(last())).toEqual([Buffer.from(png())]);
    await person.enter(
      "/cost",
      provider === "openai-compatible" ? "20 out, price unknown" : /20 out, about \$0\.000[1-9]/,
    );
  },
);

test("a Claude that takes no thinking budget is sent the level", async () => {
  const { ok, last } = await desk("anthropic");
  await ok(["agent", "--model", "Sonnet", "--thinking", "HIGH", "-p", "Think."]);
  expect(last().body).toMatchObject({
    model: "claude-sonnet-5-5",
    thinking: { type: "adaptive" },
    output_config: { effort: "high" },
  });
});

test("the sidecar reports why an answer was cut short", async () => {
  const { box, model } = await desk();
  box.env.LLM_MAX_STEPS = "2";
  const sidecar = await startSidecar(box, []);
  const session = await sidecar.create();
  for (const [reply, stopReason] of [
    [{ text: "Half an", cut: true }, "max_tokens"],
    [{ call: { name: "search", input: {} } }, "max_turn_requests"],
    ["Whole.", "end_turn"],
  ]) {
    model.script = () => reply;
    expect(await sidecar.prompt(session, "Go.")).toMatchObject({ stopReason });
  }
});

test("a retry, an overflow and an empty answer are each said, and half a summary replaces nothing", async () => {
  const { open, model, last } = await desk();
  const person = await open();
  const limited = { status: 429, message: "slow down", headers: { "retry-after-ms": "1" } };
  for (const [line, reply, said] of [
    ["Remember 42.", "Kept.", "Kept."],
    ["Two.", limited, /(slow down\)\. Waiting 1s to try again.*){5}gave no answer \(HTTP 429: slow down/s],
    ["Three.", { status: 400, message: "prompt is too long" }, /too long for the model.*\/clear/s],
    ["Four.", "", "answer was empty"],
    ["/compact", { text: "Half a", cut: true }, "summary was cut short"],
    ["Five.", "Still here.", "Still here."],
  ]) {
    model.script = () => reply;
    await person.enter(line, said);
  }
  expect(last().text).toContain("Remember 42.");
});
