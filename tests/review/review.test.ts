import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hold, startModel } from "@bridge-harness/testing";
import { expect, test, vi } from "vitest";
import { cli } from "../core/world.ts";
import { createStage, write } from "../landing/stage.ts";
import { key, providers, scriptCalls } from "../workers/stage.ts";
import { reviewStage } from "./stage.ts";

// Each case runs the command many times.
vi.setConfig({ testTimeout: 240_000 });

const denying = { ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(private/**)"] } }) };
const refusal = (code: number, words: string) => ({ code, stdout: "", stderr: expect.stringContaining(words) });

test("the hosts are named once, by a person, and only the approval of all exits with 0", async () => {
  const { box, model, run, edit } = await reviewStage();
  await box.write(join(box.bridgeHome, "settings.json"), { prices: { yes: { input: 1000, output: 5000 } } });
  edit({ "new.js": "one\ntwo\n" });
  const answers = {
    yes: `new.js:2: Is ${key} needed?\nAPPROVED`,
    vague: "Looks good.",
    cut: { text: "APPROVED", cut: true },
  };
  model.script = (request) => answers[request.model] ?? hold();
  const asAgent = { env: { BRIDGE_WORKER: "somebody" } };
  expect(await run(["review", "--host", "model:yes"], asAgent)).toMatchObject(refusal(1, "only a person"));
  expect(await run(["review", "--host", "nobody"])).toMatchObject(refusal(1, "UNKNOWN_HOST"));
  expect(model.requests).toEqual([]);

  const approved = await run(["review", "--host", "model:yes", "--host", "Model:yes", "--focus", "Mind the keys."]);
  expect(approved).toMatchObject({ code: 0, stderr: expect.stringContaining("Saved model:yes as") });
  expect(approved.stdout).toMatch(
    /new.js:2 \(model:yes\)\n {2}Is .* needed\?.*Cost: \$0\.15.*Approved: 1 approved\.\n$/s,
  );
  expect(approved.stdout).not.toContain(key);
  expect(model.requests).toMatchObject([{ text: expect.stringMatching(/2\t\+two.*Mind the keys/s) }]);

  const others = ["yes", "vague", "cut"].flatMap((name) => ["--host", `model:${name}`]);
  const { code, stdout } = await run(["review", ...others, "--markdown"]);
  expect(code).toBe(5);
  expect(stdout).toMatch(/^## Incomplete: 1 approved, 2 could not review\..*does not end with APPROVED.*cut short/s);
  const slow = await run(["review", "--host", "model:slow", "--timeout", "0.1"]);
  expect(slow).toMatchObject({ code: 5, stdout: expect.stringContaining("TIMEOUT") });

  expect(await run(["review"], asAgent)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("other models' words"),
  });
  await run(["review", "--host", "model:vague", "--save"]);
  const closedPipe = await box.run(["bash", "-o", "pipefail", "-c", "bridge-harness review | true"]);
  expect(closedPipe).toMatchObject({ code: 5, stderr: expect.stringContaining("with model:vague.") });
  expect(readdirSync(box.bridgeHome).sort()).toEqual(["review.json", "settings.json"]);
});

test("a range is read as it was committed, without what is denied, and leaves the repository as it was", async () => {
  const { box, model, run, git, edit, commit, snapshot } = await reviewStage({
    ...denying,
    "private/old.txt": "DENIED-TEXT\n",
  });
  git("switch", "-c", "feature");
  git("mv", "private/old.txt", "moved.txt");
  commit("Raise the limit", {
    "retry.js": "export const limit = 5;\n",
    "private/new.txt": "DENIED-TEXT",
    "big.lock": "x\n".repeat(100_000),
  });
  git("switch", "main");
  commit("Go on", { "later.js": "ON-MAIN\n" });
  edit({ "retry.js": "UNCOMMITTED\n", ".env": "TOKEN=DENIED-TEXT\n", "private/more.txt": "DENIED-TEXT" });
  const before = snapshot();
  const review = (...args: string[]) => run(["review", "--host", "model", ...args]);

  expect(await review("main..feature")).toMatchObject(refusal(1, "CHANGE_TOO_LARGE"));
  expect(await review("main..nowhere")).toMatchObject(refusal(2, 'no commit "nowhere"'));
  expect(await review("main..main")).toMatchObject(refusal(1, "NO_CHANGE"));
  const reads = scriptCalls(
    model,
    [
      ["read_file", { path: "retry.js" }],
      ["read_file", { path: "private/new.txt" }],
    ],
    "APPROVED",
  );
  const { change } = JSON.parse((await review("main..feature", "--exclude", "*.lock", "--json")).stdout);
  expect(change).toMatchObject({ commit: git("rev-parse", "feature"), files: ["retry.js"] });
  expect(change.leftOut.map(({ path }) => path).sort()).toEqual([
    "big.lock",
    "moved.txt",
    "private/new.txt",
    "private/old.txt",
  ]);
  expect(reads).toEqual([expect.stringContaining("limit = 5"), expect.stringMatching(/denie/)]);
  expect(model.requests[0].text).toContain("Raise the limit");
  expect(model.requests.at(-1).text).not.toMatch(/ON-MAIN|UNCOMMITTED/);

  expect((await review()).stdout).toMatch(/Not reviewed: ".env".*Not reviewed: "private\/more.txt"/s);
  expect(model.requests.map(({ text }) => text).join()).not.toContain("DENIED-TEXT");

  model.script = () => hold();
  const interrupted = box.spawn([...cli, "review", "HEAD"]);
  await model.requested("+ON-MAIN");
  expect(await interrupted.kill("SIGINT")).toMatchObject({ code: 5, stdout: expect.stringContaining("interrupted") });
  expect(snapshot()).toEqual(before);
});

test("a deny rule that only the person's own worktree has holds in the reviewers' checkout", async () => {
  const { box, model, ok, git } = await reviewStage({ "private/old.txt": "DENIED-TEXT\n" });
  const cwd = join(box.root, "linked");
  git("worktree", "add", cwd);
  write(cwd, denying);
  const reads = scriptCalls(model, [["read_file", { path: "private/old.txt" }]], "APPROVED");
  expect(await ok(["review", "HEAD", "--host", "model"], { cwd })).toContain('Not reviewed: "private/old.txt"');
  expect(reads).toEqual([expect.stringMatching(/denie/)]);
  expect(model.requests.at(-1).text).not.toContain("DENIED-TEXT");
});

test("text that git takes for binary is shown, but for a secret, and a binary file is not called reviewed", async () => {
  const { box, model, ok, git, edit, commit } = await reviewStage({ ".npmrc": "fund=false\n" });
  model.script = () => "APPROVED";
  edit({ ".gitattributes": "* -diff\n", "retry.js": "MARKED\n", "né w.sh": "WITH-NUL\n#\0\n" });
  edit({ ".npmrc": "//registry.example.com/:_authToken=npm_0123456789abcdefghijklmnopqrstuvwxyz\n" });
  writeFileSync(join(box.cwd, "logo.png"), Buffer.from([0x89, 0, 0xff]));
  const shown = /1\t\+WITH-NUL.*1\t\+MARKED/s;
  expect(await ok(["review", "--host", "model"])).toMatch(/work: 3 files.*".npmrc".*"logo.png" \(binary\)/s);
  expect(model.requests.at(-1).text).toMatch(shown);
  expect(model.requests.at(-1).text).not.toContain("_authToken");

  git("restore", ".npmrc");
  commit("Hide it");
  expect(await ok(["review", "main"])).toMatch(/the one commit at main: 3 files.*"logo.png" \(binary\)/s);
  expect(model.requests.at(-1).text).toMatch(shown);
});

test("a task's change is reviewed with its title and details", async () => {
  const stage = await createStage();
  const model = await startModel(() => "a.txt:1: Too short.\nREJECTED");
  stage.box.defer(() => model.close());
  const env = { LLM_PROVIDER: "openai-compatible", ...providers.openai(model.url) };
  const review = () => stage.run(["review", "--task", "t1", "--host", "model:scripted"], { env });
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Add a letter", details: "The first one.", to: "ann" });
  await ann.told();
  expect(await review()).toMatchObject(refusal(1, "task t1 has no commit"));
  await ann.done({ "a.txt": "a\n" });
  await stage.reaches("t1", { state: "done" });
  expect(await review()).toMatchObject({ code: 7, stdout: expect.stringMatching(/a.txt:1.*Reviewed task t1/s) });
  expect(model.requests[0].text).toMatch(/Add a letter\n\nThe first one\..*1\t\+a\n/s);
});
