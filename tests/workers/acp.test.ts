import { readFileSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { acpHeadless } from "@bridge-harness/headless";
import { createSandbox } from "@bridge-harness/testing";
import { Conversation } from "@bridge-harness/workers";
import { expect, onTestFinished, test } from "vitest";
import { gitIn } from "../repositories/git.ts";
import { stage } from "./stage.ts";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const tiny = [process.execPath, inRepository("tests/workers/acp-agent.mjs")];

/** A conversation with the scripted agent. No turn of it may leave a process. */
async function converse(flags = [], more = {}) {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const agent = { name: "tiny", title: "Tiny", command: [...tiny, ...flags], confined: () => ({}), ...more };
  const conversation = await Conversation.open(acpHeadless(agent), join(box.root, "conversation.json"));
  const prompt = (text, options = {}) =>
    conversation
      .prompt(text, { cwd: box.cwd, env: box.env, permissions: "full", ...options })
      .finally(() => expect.poll(() => box.processes()).toEqual([]));
  return { box, prompt };
}

test.each([
  ["wants a login", ["--logged-out"], "Hi.", /NOT_AUTHENTICATED: Tiny is not logged in.*start it in a terminal/],
  ["cannot load a conversation", ["--forgetful"], "Hi.", /CANNOT_RESUME: Tiny cannot load a conversation/],
  ["speaks another version", ["--newer"], "Hi.", /UNSUPPORTED_VERSION: Tiny speaks version 2/],
  ["crashes", [], "crash", /TURN_FAILED: Tiny .*exited with code 3: Out of memory/],
  ["ends its turn in an unknown way", [], "odd", /TURN_FAILED.*"bored"/],
])("an agent that %s gives a clear error", async (_what, flags, text, error) => {
  await expect((await converse(flags)).prompt(text)).rejects.toThrow(error);
});

test("a program that is missing, serves no ACP or opens no session gives its own words", async () => {
  const failureOf = async (more) => (await converse([], more)).prompt("Hi.").catch(String);
  expect(await failureOf({ command: ["no-such-agent"] })).toMatch(/HOST_NOT_FOUND.*"no-such-agent"/);
  expect(await failureOf({ command: ["echo", "Usage: tiny"] })).toMatch(/TURN_FAILED.*Usage: tiny.*Agent Client/s);
  const silent = { command: ["sh", "-c", "echo Open this page to log in; cat >/dev/null"], startSeconds: 0.2 };
  expect(await failureOf(silent)).toMatch(/TIMEOUT: Tiny opened no session in 0.2 s.*Open this page to log in/);
});

test("an agent that hangs, and ignores cancel and SIGTERM, is ended", async () => {
  const { prompt } = await converse(["--stubborn"]);
  const stop = new AbortController();
  const onUpdate = () => stop.abort(new Error("Enough."));
  await expect(prompt("hang", { signal: stop.signal, onUpdate })).rejects.toThrow("Enough.");
});

test("noise and a replayed conversation stay out of the answer, and a lost conversation names the remedy", async () => {
  const { box, prompt } = await converse();
  expect(await prompt("/cut", { system: "/Be brief." })).toMatchObject({ stopReason: "max_tokens" });
  expect(await prompt("noise", { system: "/Be brief." })).toMatchObject({ content: "Heard." });
  const { content } = await prompt("recall", { system: "Be kind." });
  expect(content).toBe("\\/Be brief.\n\n/cut\nnoise\nBe kind.\n\nrecall\n");
  await expect(prompt("Hi.", { model: "big" })).rejects.toThrow(/INVALID_INPUT: Tiny offers no choice of model/);
  const env = { ...box.env, TMPDIR: box.home };
  await expect(prompt("Hi.", { env })).rejects.toThrow(/CANNOT_RESUME.*Resource not found.*--reset/);
});

test("a request is allowed once at full and refused below, where a tool that ran unasked fails the turn", async () => {
  const { prompt } = await converse();
  expect(await prompt("ask")).toMatchObject({ content: "chose allow_once" });
  expect(await (await converse()).prompt("ask", { permissions: "edit" })).toMatchObject({
    content: "chose reject_once",
  });
  await expect((await converse()).prompt("shell", { permissions: "read" })).rejects.toThrow(
    /NOT_ALLOWED: Tiny ran its own tool "rm -r build"/,
  );
});

test("each turn counts its own tokens, cached ones included, and its part of the session's cost", async () => {
  const { prompt } = await converse();
  const requests = [];
  for (const _ of [1, 2]) await prompt("cost", { onUsage: (request) => requests.push(request) });
  const each = { inputTokens: 100, cachedTokens: 90, outputTokens: 7, dollars: 0.25 };
  expect(requests).toMatchObject([each, each]);
});

test("--acp and a team file's acp run any command, and only at full", async () => {
  const { box, run, ok, json } = await stage();
  await box.addCommand("my agent", tiny);
  const add = ["worker", "add", "w", "--acp", `"my agent" 'a b' $HOME ~/c`];
  const refused = { code: 2, stderr: expect.stringContaining("--permissions full") };
  expect(await run(add)).toMatchObject(refused);
  expect((await run(["worker", "add", "w", "--acp", "'open"])).stderr).toContain("is no command");
  expect((await run(["worker", "add", "w"])).stderr).toContain("--host HOST or --acp COMMAND");
  expect((await run([...add, "--permissions", "full"], { env: { BRIDGE_WORKER: "unnamed" } })).stderr).toContain(
    "NOT_ALLOWED",
  );
  await ok([...add, "--permissions", "full"]);
  expect(await ok(["ask", "--to", "w", "arguments"])).toContain(JSON.stringify(["a b", "$HOME", `${box.home}/c`]));
  expect(await ok(["peek", "w"])).toContain("a b");
  await run(["ask", "--to", "w", "cost"]);
  // The first turn reported nothing, so the total is unknown.
  const spent = [{ agent: "w", dollars: null, atLeast: { cachedTokens: 90, dollars: 0.25 } }];
  await expect.poll(() => json("usage"), { interval: 500 }).toMatchObject(spent);
  expect(await run(["worker", "update", "w", "--permissions", "edit"])).toMatchObject(refused);

  gitIn(box).git(box.cwd, "init", "-b", "main");
  const agents = [{ name: "member", acp: "'my agent' --of-the-team", permissions: "full" }];
  await box.write(join(box.cwd, "bridge-team.json"), { name: "shop", agents });
  await ok(["team", "up"]);
  expect(await ok(["ask", "--to", "member", "arguments"])).toContain("--of-the-team");
  expect(await json("worker", "list")).toMatchObject([{ name: "member", host: "acp" }, { name: "w" }]);
});

test("CONTRIBUTING's adapter for an ACP agent has under 20 lines, and gives a worker and invoke", async () => {
  const { box, ok } = await stage();
  const [, example] = /## An ACP agent\n.*?```js\n(.*?)```/s.exec(
    readFileSync(inRepository("CONTRIBUTING.md"), "utf8"),
  );
  expect(example.split("\n").length).toBeLessThan(20);
  const folder = join(box.cwd, "tiny-adapter");
  const dependencies = { "@bridge-harness/headless": "*" };
  await box.write(join(folder, "package.json"), {
    name: "tiny-adapter",
    version: "1.0.0",
    type: "module",
    exports: "./index.js",
    dependencies,
  });
  await box.write(join(folder, "index.js"), example);
  await mkdir(join(folder, "node_modules/@bridge-harness"), { recursive: true });
  await symlink(inRepository("packages/headless"), join(folder, "node_modules/@bridge-harness/headless"));
  await box.addCommand("tiny", tiny);

  await ok(["setup", "./tiny-adapter"]);
  expect(await ok(["invoke", "tiny", "arguments"])).toBe('["--acp","--no-tools"]\n');
  await ok(["worker", "add", "w", "--host", "tiny"]);
  expect(await ok(["ask", "--to", "w", "arguments"])).toContain("--no-tools");
});
