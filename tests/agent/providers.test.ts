import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { png } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { providers, scriptCalls, startSidecar } from "../workers/stage.ts";
import { desk } from "./desk.ts";

const thinkingIn = ({ body }) => body.messages.flatMap(({ content }) => content).filter(({ signature }) => signature);
const answersIn = ({ body }) => body.messages.filter(({ role }) => role === "assistant");
const on = (provider, model) => ({ LLM_PROVIDER: provider, ...providers[provider](model.url) });

test("a change of mode, memory or AGENTS.md reaches Claude and keeps its thinking, and an image costs only what follows it", async () => {
  const { box, open, project, model, last } = await desk("anthropic");
  await project({ "AGENTS.md": "Use tabs." });
  await writeFile(join(box.cwd, "page.png"), png());
  const person = await open(["--model", "sonnet", "--mode", "plan"]);
  await person.turn([["search", {}]]);
  await person.enter("/mode allow-all", "The mode is allow-all");
  await person.turn([
    ["remember", { note: "Tests are slow." }],
    ["edit_file", { path: "AGENTS.md", new: "Use spaces." }],
  ]);
  await person.turn([]);
  expect(last().text).toMatch(
    /plan mode.*Use tabs\..*the machine's own.*- Tests are slow\..*AGENTS\.md:\s+Use spaces/s,
  );
  expect(last().body.system).toEqual(model.requests[0].body.system);
  expect(thinkingIn(last())).toHaveLength(answersIn(last()).length);

  await person.turn([["read_file", { path: "page.png" }]]);
  await person.turn([]);
  await person.turn([]);
  expect(thinkingIn(last())).toHaveLength(answersIn(last()).length - 1);
});

test("an unattended conversation with Claude goes on when CLAUDE.md changes or goes, and when its tools change", async () => {
  const { box, project, model, last } = await desk("anthropic");
  await project({ "CLAUDE.md": "Use tabs." });
  const sidecar = await startSidecar(box, ["--model", "sonnet"]);
  const session = await sidecar.create();
  for (const [files, kept] of [
    [{}, 1],
    [{ "CLAUDE.md": "Use spaces." }, 3],
    [{ ".claude/skills/tidy/SKILL.md": "---\ndescription: Tidies.\n---\nSweep." }, 1],
    [{ "CLAUDE.md": "" }, 1],
  ]) {
    await project(files);
    scriptCalls(model, [["search", {}]]);
    expect(await sidecar.prompt(session, "Go.")).toMatchObject({ stopReason: "end_turn" });
    expect(thinkingIn(last())).toHaveLength(kept);
  }
  expect(model.requests[2].fresh).toContain("Use spaces.");
  expect(last().text).not.toContain("Use tabs.");
});

test("on every provider, an answer with no good ending is a failure", async () => {
  const { model, run } = await desk();
  model.script = () => ({ text: "It is safe to merge, provided that", broken: true });
  const outcomes = await Promise.all(
    Object.keys(providers).map((provider) => run(["invoke", "model", "Safe?"], { env: on(provider, model) })),
  );
  for (const outcome of outcomes) {
    expect(outcome).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("TURN_FAILED") });
  }
});

test("it waits as long as the provider says, and tries again after an overload in mid-stream", async () => {
  const { model, run } = await desk();
  const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "3.5s" };
  const first = {
    gemini: { status: 429, details: [retryInfo] },
    anthropic: { text: "Half an", streamError: "overloaded_error" },
    "openai-responses": { status: 429, headers: { "retry-after": "3" } },
  };
  const to = (wanted) => model.requests.filter(({ api }) => api === wanted);
  model.script = ({ api }) => (to(api).length === 1 ? first[api] : "Whole.");
  const outcomes = await Promise.all(
    ["gemini", "anthropic", "openai"].map((provider) => run(["agent", "-p", "Go."], { env: on(provider, model) })),
  );
  for (const outcome of outcomes) {
    expect(outcome).toMatchObject({ stdout: "Whole.\n", stderr: expect.stringMatching(/Waiting \ds to try again/) });
  }
  const waited = (api) => to(api)[1].at - to(api)[0].at;
  expect(waited("gemini")).toBeGreaterThan(3400);
  expect(waited("openai-responses")).toBeGreaterThan(2900);
});

test("a wait of a minute is shown and Esc ends it, and one of an hour is a usage limit", async () => {
  const { open, model } = await desk("anthropic");
  const person = await open();
  model.script = () => ({ status: 429, headers: { "retry-after": "60" } });
  await person.enter("One.");
  await person.shown("Waiting 60s to try again");
  await person.keys("Escape");
  await person.sees("Cancelled.");
  model.script = () => ({ status: 429, headers: { "retry-after": "3600" } });
  await person.enter("Two.", /usage\s+limit/);
  expect(model.requests).toHaveLength(2);
});

test("with thinking off, a model that cannot stop is sent the least that it takes", async () => {
  const { model, ok } = await desk();
  const gemini = (thinkingConfig) => ["gemini", { generationConfig: { thinkingConfig } }];
  const least = {
    "gemini-pro-latest": gemini({ thinkingLevel: "low" }),
    "gemini-3-flash-preview": gemini({ thinkingLevel: "minimal" }),
    "gemini-2.5-pro": gemini({ thinkingBudget: 128 }),
    "gemini-2.5-flash": gemini({ thinkingBudget: 0 }),
    "claude-opus-5-5": ["anthropic", { output_config: { effort: "low" } }],
    "gpt-5": ["openai", { reasoning: { effort: "minimal" } }],
  };
  for (const [id, [provider, body]] of Object.entries(least)) {
    await ok(["invoke", "model", "Hi.", "--model", id], { env: { ...on(provider, model), LLM_THINKING: "off" } });
    expect(model.requests.at(-1).body, id).toMatchObject(body);
  }
});
