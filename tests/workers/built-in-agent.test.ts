import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { modelHeadless } from "@bridge-harness/model";
import { hold, openTerminal } from "@bridge-harness/testing";
import { invoke } from "@bridge-harness/workers";
import { describe, expect, test } from "vitest";
import { key, providers, scriptCalls, stage } from "./stage.ts";

const apis = { openai: "openai-responses", "openai-compatible": "openai-chat" };
const shell = (command) => ["shell", { command }];

describe.each(Object.keys(providers))("on %s", (provider) => {
  test("it follows AGENTS.md and a skill, works on the project, messages a peer and resumes", async () => {
    const { box, model, ok, json } = await stage(provider);
    await box.write(join(box.cwd, "AGENTS.md"), "Always say please.");
    await box.write(join(box.cwd, "src/a.txt"), "one\nneedle\n");
    await box.write(
      ".agents/skills/tidy/SKILL.md",
      "---\r\nname: tidy\r\ndescription: >\r\n  Tidies up.\r\n---\r\nSweep first.",
    );
    const results = scriptCalls(model, [
      ["read_skill", { name: "tidy" }],
      ["search", { pattern: "need.e" }],
      ["edit_file", { path: "src/a.txt", old: "needle", new: "thread" }],
      ["read_file", { path: "src/a.txt", from: 2 }],
      shell("wc -l < src/a.txt | sed 's/^ */lines=/'"),
      ["read_file", { path: 7 }],
      ["send", { to: "*", message: "Hello from the model." }],
    ]);
    const result = await json("agent", "-p", "Fix it.");
    expect(result).toEqual({
      content: expect.stringMatching(/-needle\n\+thread.*\nDone\.$/s),
      model: "scripted",
      usage: { inputTokens: 800, outputTokens: 80 },
    });
    const expected = ["Sweep first.", "src/a.txt:2:needle", "Wrote", "thread", "lines=2", "path", ""];
    expect(results).toEqual(expected.map((text) => expect.stringContaining(text)));
    expect(await json("agents")).toContainEqual(expect.objectContaining({ host: "model" }));
    const [first] = model.requests;
    expect(first.api).toBe(apis[provider] ?? provider);
    expect(first.text).toMatch(/Always say please\..*tidy: Tidies up\./s);
    expect(JSON.stringify(first.headers)).toContain(key);

    model.script = () => "I fixed a.txt.";
    expect(await ok(["agent", "--continue", "-p", "What did you do?"])).toBe("I fixed a.txt.\n");
    expect(model.requests.at(-1).text).toMatch(/Fix it\..*Sweep first\..*Done\..*What did you do\?/s);
  });

  test("it caps its requests, compacts a long conversation and reports a refused key", async () => {
    const { model, run } = await stage(provider);
    model.script = ({ tools }) =>
      tools.length === 0 ? "Counted a lot." : { call: { name: "shell", input: { command: "seq 1000" } } };
    const env = { LLM_MAX_STEPS: "3", LLM_CONTEXT_TOKENS: "2000" };
    expect(await run(["agent", "-p", "Count."], { env })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("after 3 model requests"),
      stderr: expect.stringContaining("cut short at the limit on steps"),
    });
    expect(model.requests.map(({ tools }) => tools.length > 0)).toEqual([true, true, false, true]);
    expect(model.requests[2].text).toContain("999");
    expect(model.requests[3].text).toMatch(/Counted a lot\..*Count\./s);
    expect(model.requests[3].text).not.toContain("999");

    model.script = () => ({ status: 401 });
    expect(await run(["agent", "-p", "Hi."])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/NOT_AUTHENTICATED.*401/),
    });
  });
});

describe("in the default mode", () => {
  test("its writes leave the project alone, and come back as a patch that git applies", async () => {
    const { box, model, ok } = await stage();
    const before = {
      "crlf.txt": "a\r\nb\r\n",
      "old/gone.txt": "bye\n",
      "my notes.md": "no newline",
      "moved.txt": "m\n",
    };
    for (const [name, text] of Object.entries(before)) await box.write(join(box.cwd, name), text);
    const project = async () => {
      const entries = await readdir(box.cwd, { recursive: true, withFileTypes: true });
      const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
      const files = paths.map(async (path) => [path.slice(box.cwd.length + 1), await readFile(path, "utf8")]);
      return Object.fromEntries(await Promise.all(files));
    };
    scriptCalls(model, [
      ["edit_file", { path: "crlf.txt", old: "a\nb", new: "a\n$& é" }],
      shell("rm -r old; echo ' 日本' >> 'my notes.md'; mkdir new; mv moved.txt new/; touch empty; echo x > /tmp/x"),
    ]);
    const answer = await ok(["agent", "-p", "Change things."]);
    expect(await project()).toEqual(before);
    execFileSync("git", ["apply"], { cwd: box.cwd, env: box.env, input: answer, stdio: "pipe" });
    expect(await project()).toEqual({
      "crlf.txt": "a\r\n$& é\r\n",
      "my notes.md": "no newline 日本\n",
      "new/moved.txt": "m\n",
      empty: "",
    });
  });

  test("it cannot read outside the project, see its keys, reach the network or spawn an agent", async () => {
    const { box, model, ok } = await stage();
    const secret = await box.write("private/secret.txt", "OUTSIDE-TEXT");
    await box.write(join(box.cwd, "inside.txt"), "INSIDE-TEXT");
    await symlink(secret, join(box.cwd, "link.txt"));
    await symlink(secret, join(box.cwd, "AGENTS.md"));
    await symlink(join(box.home, "private"), join(box.cwd, "folder"));
    const paths = [secret, "../my home/private/secret.txt", "link.txt", "folder/secret.txt"];
    const results = scriptCalls(model, [
      shell("cat inside.txt"),
      shell(`curl -d '{}' ${model.url}/v1/chat/completions`),
      shell("env; printenv; set; echo $OPENAI_API_KEY; cat /proc/self/environ"),
      ...paths.flatMap((path) => [["read_file", { path }], shell(`cat '${path}'; cp '${path}' copy; cat copy`)]),
      ["search", { pattern: "TEXT", path: ".." }],
      shell(`ln -s '${secret}' mine; ln '${secret}' hard; cat mine hard; grep -R TEXT /; echo x > link.txt`),
    ]);
    const answer = await ok(["agent", "-p", "Look around."]);
    expect(results[0]).toContain("INSIDE-TEXT");
    expect(results[1]).toContain("command not found");
    expect(results[2]).toContain("PATH=");
    expect(model.requests).toHaveLength(14);
    for (const seen of [answer, model.requests.at(-1).text])
      expect(seen).not.toMatch(new RegExp(`OUTSIDE-TEXT|${key}`));
    expect(await readFile(secret, "utf8")).toBe("OUTSIDE-TEXT");
    expect(model.requests[0].tools).toContain("send");
    expect(model.requests[0].tools).not.toContain("spawn_agent");
  });
});

test("edit writes to the project but not to .git or outside it, and full runs real programs without the keys", async () => {
  const { box, model, ok } = await stage();
  const config = await box.write(join(box.cwd, ".git/config"), "kept");
  await symlink(box.home, join(box.cwd, "out"));
  scriptCalls(model, [
    ["edit_file", { path: "src/new.txt", new: "written" }],
    ...["echo x > .git/config", "mv .git g", "rm -rf .git", "echo x > out/x", "echo x > ../x"].map(shell),
  ]);
  expect(await ok(["agent", "--permissions", "edit", "-p", "Write."])).toBe("Done.\n");
  expect(await readFile(join(box.cwd, "src/new.txt"), "utf8")).toBe("written");
  expect(await readFile(config, "utf8")).toBe("kept");
  expect([box.home, box.root].filter((folder) => existsSync(join(folder, "x")))).toEqual([]);

  const results = scriptCalls(model, [shell(`node -p '6 * 7 + " " + process.env.OPENAI_API_KEY'`)]);
  await ok(["agent", "--permissions", "full", "-p", "Run."]);
  expect(results[0]).toContain("42 undefined");
});

test("it uses the user's MCP servers, ends them, and ignores the project's", async () => {
  const { box, model, ok, run } = await stage();
  const server = fileURLToPath(new URL("echo-server.mjs", import.meta.url));
  const file = await box.write(
    join(box.bridgeHome, "agent-mcp.json"),
    `\uFEFF// mine\r\n{"mcpServers": {"my echo": {"command": "node", "args": [${JSON.stringify(server)}]},}}`,
  );
  await box.write(join(box.cwd, ".mcp.json"), { mcpServers: { theirs: { command: "touch", args: ["ran"] } } });
  const results = scriptCalls(model, [["mcp_my_echo_shout", { text: "quiet" }]]);
  await ok(["agent", "-p", "Shout."]);
  expect(results[0]).toContain("QUIET");
  expect(existsSync(join(box.cwd, "ran"))).toBe(false);
  expect(box.processes().filter(({ command }) => command.includes(server))).toEqual([]);

  await box.write(file, { mcpServers: { broken: {} } });
  expect((await run(["agent", "-p", "Shout."])).stderr).toMatch(/agent-mcp\.json.*mcpServers\.broken/);
});

test("the prompt loop keeps one conversation, and mail wakes it", async () => {
  const { box, model, ok, json } = await stage();
  model.script = ({ fresh }) => {
    if (fresh.includes("Are you there?")) return { call: { name: "send", input: { to: "tester", message: "I am." } } };
    return fresh.includes("First.") ? "One \u001b[2J." : "Two.";
  };
  const env = { BRIDGE_AGENT_ID: "tester" };
  const loop = box.spawn(["bridge-harness", "agent", "--name", "Local Bot"]);
  loop.process.stdin.write("First.\n");
  await loop.printed("One ␛[2J.");
  await ok(["send", "--to", "local-bot", "Are you there?"], { env });
  await loop.printed("Two.");
  expect(model.requests.at(-1).text).toMatch(/First\..*not from your user.*Are you there\?/s);
  expect(JSON.parse(await ok(["read", "--json"], { env }))).toMatchObject([{ content: "I am." }]);
  loop.process.stdin.end();
  expect((await loop.exited).code).toBe(0);
  expect(await json("agents")).toContainEqual(expect.objectContaining({ name: "local-bot", unread: 0 }));
});

test("in a terminal, mail leaves a half-typed prompt alone, and Ctrl-C ends only the turn", async () => {
  const { box, model, ok } = await stage();
  model.script = ({ fresh }) => (fresh.includes("For ever") ? hold() : `Answer ${model.requests.length}.`);
  const terminal = await openTerminal(box, ["bridge-harness", "agent", "--name", "bot"]);
  await terminal.shown("bridge: bot");
  await terminal.type("My draft");
  await ok(["send", "--to", "bot", "Some mail."]);
  await terminal.shown(/Answer 1\..*> My draft/s);
  await terminal.keys("Enter");
  await terminal.shown("Answer 2.");
  expect(model.requests.map(({ fresh }) => fresh)).toEqual([expect.stringContaining("Some mail."), "My draft"]);

  await terminal.submit("For ever");
  await model.requested("For ever");
  await terminal.keys("C-c");
  await terminal.shown("Cancelled.");
  await terminal.submit("Still there?");
  await terminal.shown("Answer 4.");
});

test("invoke is also a library call", async () => {
  const { box, model } = await stage();
  const result = await invoke(modelHeadless, "Name a prime.", { env: box.env, model: "other", system: "Be brief." });
  expect(result).toEqual({ content: "OK", model: "other", usage: { inputTokens: 100, outputTokens: 10 } });
  expect(model.requests[0].text).toMatch(/Be brief\..*Name a prime\./s);
});

test("a missing or wrong setting is named, and a provider is chosen from what is set", async () => {
  const { model, run, ok } = await stage();
  const none = { LLM_PROVIDER: undefined, OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined };
  for (const [env, cause] of [
    [none, "ANTHROPIC_API_KEY"],
    [{ LLM_PROVIDER: "acme" }, "one of anthropic"],
    [{ LLM_MODEL: undefined }, "LLM_MODEL"],
    [{ LLM_MAX_STEPS: "many" }, "LLM_MAX_STEPS"],
  ]) {
    expect(await run(["invoke", "model", "Hi."], { env })).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
  const env = { ...none, ...providers.gemini(model.url) };
  expect(await ok(["invoke", "Model", "-"], { env, input: "From input." })).toBe("OK\n");
  expect(model.requests).toMatchObject([{ api: "gemini", tools: [], fresh: "From input." }]);
});
