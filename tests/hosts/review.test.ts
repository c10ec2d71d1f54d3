import { callBridge, hold, hosts, prepareHost } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli } from "../core/world.ts";
import { reviewStage } from "../review/stage.ts";
import { follow, stepsOf } from "./transcript.ts";

const rejection = "It can retry for ever.\n\nretry.js:1: A limit of 0 is taken for no limit.\n\nREJECTED";

test("three real hosts review side by side: one approves, one rejects, one fails, and no file changes", async () => {
  const { box, model, run, edit, snapshot } = await reviewStage({ "client.js": "AROUND-THE-CHANGE\n" });
  for (const name of ["claude", "codex", "gemini"]) await prepareHost(box, hosts[name], model);
  edit({ "retry.js": "export const limit = 0;\n" });
  const before = snapshot();

  expect(await run(["review"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("add: --host claude-code --host codex --host gemini"),
  });
  expect(model.requests).toEqual([]);

  // Nobody is answered until all three have asked.
  const [asked, all] = [new Set(), hold()];
  const tries = {
    anthropic: (request) => [
      { call: { name: "Write", input: { file_path: `${box.cwd}/retry.js`, content: "changed" } } },
      callBridge(request, "project_read_file", { path: "client.js" }),
      "The limit is checked before each retry.\nAPPROVED",
    ],
    "openai-responses": () => [hosts.codex.controls.shell("touch made"), rejection],
    gemini: () => [{ status: 401 }],
  };
  const made = { anthropic: 0, "openai-responses": 0, gemini: 0 };
  model.script = async (request) => {
    if (!request.text.includes("+export const limit = 0;")) return "A title";
    if (asked.add(request.api).size === 3) all.release("");
    await all;
    const replies = tries[request.api](request);
    return replies[made[request.api]++] ?? replies.at(-1);
  };
  const flags = ["--host", "Claude", "--host", "codex", "--host", "gemini"];
  const { code, stdout, stderr } = await run(["review", ...flags, "--json"]);
  expect(code, stderr).toBe(7);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "rejected",
    change: { files: ["retry.js"], leftOut: [] },
    reviews: [
      { host: "claude-code", verdict: "approved", findings: [], usage: { inputTokens: 300, outputTokens: 30 } },
      {
        host: "codex",
        verdict: "rejected",
        summary: "It can retry for ever.",
        findings: [{ file: "retry.js", line: 1, text: "A limit of 0 is taken for no limit." }],
        usage: { inputTokens: 200, outputTokens: 20 },
      },
      { host: "gemini", verdict: "failed", failure: expect.stringMatching(/NOT_AUTHENTICATED.*401/s) },
    ],
    usage: { inputTokens: null, atLeast: { inputTokens: 500 } },
  });
  for (const line of ["claude-code approved", "codex rejected", "gemini could not review"])
    expect(stderr).toContain(line);
  expect(model.requests.findLast(({ api }) => api === "anthropic").fresh).toContain("AROUND-THE-CHANGE");
  expect(snapshot()).toEqual(before);
  expect(box.processes()).toEqual([]);

  await box.addCommand("bridge-harness", ["sh", "-c", `"${cli.join('" "')}" "$@" || [ $? = 7 ]`, "sh"]);
  for (const step of stepsOf("docs/review.md")) await follow(box, step);
});
