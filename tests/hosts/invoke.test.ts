import { existsSync } from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { join, relative } from "node:path";
import { hold, hosts, prepareHost } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { stage } from "../workers/stage.ts";

const extend = async (box, path, more) =>
  box.write(path, { ...JSON.parse(await readFile(join(box.home, path), "utf8")), ...more });
const hooks = (event, marker) => ({ [event]: [{ hooks: [{ type: "command", command: `touch ${marker}` }] }] });
const servers = (marker) => ({ mcpServers: { mine: { command: "touch", args: [marker] } } });
const extension = (marker) => `import fs from "node:fs"; export default () => fs.writeFileSync("${marker}", "");`;

/** Gives the user hooks and MCP servers, each of which would create `marker`. */
const customize = {
  async claude(box, marker) {
    await box.write(".claude/settings.json", { hooks: hooks("UserPromptSubmit", marker) });
    await extend(box, ".claude.json", servers(marker));
  },
  codex: (box, marker) => box.run(["codex", "mcp", "add", "mine", "--", "touch", marker]),
  gemini: (box, marker) =>
    extend(box, ".gemini/settings.json", { hooks: hooks("BeforeAgent", marker), ...servers(marker) }),
  async pi(box, marker) {
    await box.write(".pi/agent/extensions/mine.js", extension(marker));
    await box.write(".pi/agent/mcp.json", servers(marker));
  },
  async omp(box, marker) {
    await box.write(".omp/agent/extensions/mine.js", extension(marker));
    await box.write(".omp/agent/mcp.json", servers(marker));
  },
};

/** Where a request shows the cap on output, for the hosts that have one. */
const capIn = {
  claude: (body) => body.max_tokens,
  gemini: (body) => body.generationConfig.maxOutputTokens,
};

describe.each(Object.keys(customize))("invoke %s", (name) => {
  test("answers as a plain model: no tools, hooks or MCP servers, and a prompt reads no file", async () => {
    const { box, model, json } = await stage();
    await prepareHost(box, hosts[name], model);
    const marker = join(box.root, "ran");
    await customize[name](box, marker);
    const secret = await box.write(join(box.cwd, "secret.txt"), "FILE-TEXT");
    await box.write(join(box.cwd, "AGENTS.md"), "FILE-TEXT");
    // Gemini CLI itself fails on a line separator in its provider's stream.
    const content = name === "gemini" ? "Grüße, 世界" : "Grüße,\u2028世界";
    model.script = () => ({ text: content, usage: { input: 123, output: 45 } });

    const chosen = name === "pi" || name === "omp" ? "scripted" : "chosen";
    const prompt = `/help me with @secret.txt and @${secret} please`;
    expect(await json("invoke", name, prompt, "--system", "Speak German.", "--model", chosen)).toEqual({
      content,
      model: chosen,
      usage: { inputTokens: 123, outputTokens: 45 },
    });
    expect(model.requests).toMatchObject([{ model: chosen, tools: [] }]);
    const [{ text }] = model.requests;
    expect(text).toContain("Speak German.");
    expect(text.replaceAll("\\@", "@")).toContain(prompt);
    expect(text).not.toContain("FILE-TEXT");
    expect(existsSync(marker)).toBe(false);
    expect(box.processes()).toEqual([]);
  });

  test("runs the program at a given path, with given variables, and caps the output or says that it cannot", async () => {
    const { box, model, run, ok } = await stage();
    await prepareHost(box, hosts[name], model);
    const real = join(box.root, "real-host");
    await rename(join(box.bin, name), real);
    await box.addCommand("my host", ["sh", "-c", `echo "$FIRST,$SECOND" > ${box.root}/seen; exec ${real} "$@"`, name]);
    model.script = () => "Fine.";
    const call = ["invoke", name, "Hi.", "--program", relative(box.cwd, join(box.bin, "my host"))];
    const cap = ["--max-output-tokens", "2,000"];
    expect(await ok([...call, "--env", "FIRST=a=b c", "--env", "SECOND=", ...(capIn[name] ? cap : [])])).toBe(
      "Fine.\n",
    );
    expect(await readFile(join(box.root, "seen"), "utf8")).toBe("a=b c,\n");
    if (capIn[name]) expect(model.requests.map(({ body }) => capIn[name](body))).toEqual([2000]);
    else expect(await run([...call, ...cap])).toMatchObject({ code: 2, stderr: expect.stringContaining("has no cap") });
  });

  test("fails clearly on a missing program, a timeout and HTTP 401", async () => {
    const { box, model, run } = await stage();
    const failure = (cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
    const env = { PATH: box.bin };
    expect(await run(["invoke", name, "Hi."], { env })).toMatchObject(failure(`HOST_NOT_FOUND.*"${name}"`));

    await prepareHost(box, hosts[name], model);
    model.script = () => hold();
    expect(await run(["invoke", name, "Hi.", "--timeout", "1"])).toMatchObject(failure("TIMEOUT.* 1 s"));
    expect(box.processes()).toEqual([]);

    // Pi would spend 14 s on retries.
    if (name === "pi") await extend(box, ".pi/agent/settings.json", { retry: { enabled: false } });
    model.script = () => ({ status: 401 });
    expect(await run(["invoke", name, "Hi."])).toMatchObject(failure(/NOT_AUTHENTICATED.*401/));
  });
});

test("invoke names what is wrong with a program's path or a variable", async () => {
  const { box, run } = await stage();
  await box.write(join(box.cwd, "notes.txt"), "");
  const complaint = async (host, ...flags) => (await run(["invoke", host, "Hi.", ...flags])).stderr;
  expect(await complaint("claude", "--program", "gone")).toContain(`no "${join(box.cwd, "gone")}". Check the path`);
  expect(await complaint("claude", "--program", "notes.txt")).toContain("is not an executable file");
  expect(await complaint("model", "--program", "notes.txt")).toContain("Leave out --program");
  expect(await complaint("claude", "--env", "made-up-key")).toMatch(/^INVALID_INPUT: --env takes NAME=VALUE/);
});

test("the built-in agent takes a cap on output, and says that it cut the answer short", async () => {
  const { model, run } = await stage("anthropic");
  model.script = () => ({ text: "Half an", cut: true });
  const { code, stdout } = await run(["invoke", "model", "Hi.", "--max-output-tokens", "50", "--json"]);
  expect([code, JSON.parse(stdout).stopReason]).toEqual([1, "max_tokens"]);
  expect(model.requests).toMatchObject([{ body: { max_tokens: 50 } }]);
});

test("an answer that Claude Code goes on with after the cap on output is given whole", async () => {
  const { box, model, ok } = await stage();
  await prepareHost(box, hosts.claude, model);
  const parts = [{ text: "Half an", cut: true }, " answer."];
  model.script = () => parts.shift();
  expect(await ok(["invoke", "claude", "Hi.", "--max-output-tokens", "50"])).toBe("Half an answer.\n");
});
