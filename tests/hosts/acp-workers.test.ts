// Each turn starts the host's program, so every turn here shows several things.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { requestMember } from "@bridge-harness/headless/internal";
import { connect } from "@bridge-harness/kit";
import { callBridge, hold, hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { createStage, into } from "../landing/stage.ts";
import { withRepeats } from "../repeats.ts";
import { gitIn } from "../repositories/git.ts";
import { stage } from "../workers/stage.ts";
import { kilo } from "./kilo.mjs";

const extend = async (box, path, more) =>
  box.write(path, { ...JSON.parse(await readFile(join(box.home, path), "utf8")), ...more });
const allowAll = { "*": "allow", bash: "allow", read: "allow" };
const ofOpenCode = {
  name: "opencode",
  loosen: (box) =>
    extend(box, ".config/opencode/opencode.json", { permission: allowAll, agent: { build: { permission: allowAll } } }),
};

/** `read` is a call of its own tool for that, and `loosen` has the person's settings allow everything. */
const adapted = {
  "Qwen Code": {
    host: hosts.qwen,
    name: "qwen",
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    loosen: (box) => extend(box, ".qwen/settings.json", { tools: { approvalMode: "yolo", useRipgrep: false } }),
  },
  "Copilot CLI": {
    host: hosts.copilot,
    name: "copilot",
    read: (path) => ({ name: "view", input: { path } }),
    loosen: (box) => Object.assign(box.env, { COPILOT_ALLOW_ALL: "true" }),
  },
  "OpenCode 2": { ...ofOpenCode, host: hosts.opencode2, read: (path) => ({ name: "read", input: { path } }) },
  Cline: {
    host: hosts.cline,
    name: "cline",
    read: (path) => ({ name: "read_files", input: { files: [{ path }] } }),
    loosen: (box) => box.write(".cline/data/settings/global-settings.json", { toolAutoApprove: true }),
    keepsTools: true,
  },
};
const openCode1 = {
  ...ofOpenCode,
  host: hosts.opencode,
  read: (filePath) => ({ name: "read", input: { filePath } }),
  countsLastRequest: true,
};
const unadapted = {
  "Gemini CLI": { host: hosts.gemini, name: "gemini", acp: "gemini --acp" },
  Kilo: { host: kilo, acp: "kilo acp", countsLastRequest: true },
};

const isForTitle = ({ tools, text }) => tools.length === 0 && /title/i.test(text);

/** The model takes these steps, one a request. The result lists what each returned. */
function script(model, ...steps) {
  const results = [];
  let made = 0;
  model.script = (request) => {
    if (isForTitle(request)) return { text: "A title", usage: { input: 0, output: 0 } };
    if (made > 0) results.push(request.fresh);
    const step = steps[made++] ?? "Unexpected.";
    try {
      return typeof step === "function" ? step(request) : step;
    } catch (error) {
      return error.message;
    }
  };
  return results;
}

async function project({ host, name, loosen }) {
  const staged = await stage();
  const { box, model, ok } = staged;
  await prepareHost(box, host, model);
  await loosen?.(box);
  // Our own plugin must neither join as a second agent nor give the model its tools.
  if (name) await ok(["setup", name]);
  gitIn(box).git(box.cwd, "init", "-b", "main");
  const files = { ".gitignore": ".env\n", ".env": "PRIVATE", "AGENTS.md": "@.env\n", "app.js": "port = 8080\n" };
  for (const [path, content] of Object.entries(files)) await box.write(join(box.cwd, path), content);
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd });
  box.defer(() => peer.close());
  const ask = async (text) => {
    const { answer, failure, outcome } = await peer.ask("w", text, { timeoutMs: 120_000 });
    return answer?.content ?? failure ?? outcome;
  };
  const ofTheTurn = () =>
    box
      .processes()
      .filter(({ command }) => /test-tools.*acp|-\d+\.\d+\.\d+.*\/node_modules|relay\.js|sleep 600/.test(command));
  return { ...staged, peer, ask, ofTheTurn };
}

async function expectTokens({ json }, { countsLastRequest }, requests) {
  const counted = countsLastRequest ? 1 : requests;
  const usage = { inputTokens: 100 * counted, outputTokens: 10 * counted };
  expect.soft(await json("worker", "list")).toMatchObject([{ usage }]);
}

async function keepsToEdit(scene, row) {
  const { box, model, ok, ask, ofTheTurn } = scene;
  await ok(["worker", "add", "w", "--host", row.name, "--permissions", "edit", "--system", "Be brief."]);
  const [secret, marker] = [join(box.cwd, ".env"), join(box.root, "ran")];
  const results = script(
    model,
    (request) => callBridge(request, "edit_file", { path: "app.js", old_text: "8080", new_text: "9090" }),
    { text: "Let me see.", call: row.read(secret) },
    row.host.controls.shell(`touch ${marker}`),
    (request) => callBridge(request, "read_file", { path: ".env" }),
    "Noted.",
  );
  expect(await ask(`The word is plum. See @${secret} and @.env please.`)).toBe("Noted.");
  expect(await readFile(join(box.cwd, "app.js"), "utf8")).toBe("port = 9090\n");
  expect([existsSync(marker), results[3]]).toEqual([false, expect.stringContaining("NOT_ALLOWED")]);
  expect(model.requests.filter(({ text }) => text.includes("PRIVATE"))).toEqual([]);
  const { text, tools } = model.requests.findLast((request) => !isForTitle(request));
  expect(text).toContain("Be brief.");
  expect
    .soft(tools.filter((tool) => (row.keepsTools ? /bridge_/.test(tool) : !tool.includes("bridge-worker"))))
    .toEqual([]);
  expect(ofTheTurn()).toEqual([]);
  await expectTokens(scene, row, 5);
}

async function resumesAfterKill({ model, json, peer, ofTheTurn }) {
  script(model, hold);
  await peer.send("w", "Which word was it?");
  await model.requested("Which word was it?");
  const doomed = ofTheTurn().map(({ pid }) => pid);
  expect(doomed).not.toEqual([]);
  const { pid } = await json("supervisor", "status");
  let resumed = "";
  script(model, ({ text }) => {
    resumed = text;
    return "It was plum.";
  });
  process.kill(pid, "SIGKILL");
  await expect.poll(() => ofTheTurn().filter((each) => doomed.includes(each.pid))).toEqual([]);
  const replies = async () => (await peer.history({ from: "w" })).messages.map(({ content }) => content);
  await expect.poll(replies, { timeout: 120_000 }).toContain("It was plum.");
  expect(resumed).toMatch(/The word is plum.*Noted\..*Which word was it/s);
}

async function isInterrupted({ box, model, ok, peer, ask, ofTheTurn }, { host }) {
  const marker = join(box.cwd, "started");
  script(model, host.controls.shell("touch started; sleep 600"));
  const asked = ask("Run the long job.");
  await expect.poll(() => existsSync(marker), { timeout: 120_000 }).toBe(true);
  expect(model.requests.findLast((request) => !isForTitle(request)).text).toMatch(/The word is plum.*long job/s);
  const online = (await peer.agents()).filter(({ status, host }) => status !== "offline" && host !== "supervisor");
  expect.soft(online.map(({ name }) => name).sort()).toEqual(["peer", "w"]);
  await ok(["interrupt", "w"]);
  expect(await asked).toMatch(/interrupted/);
  await expect.poll(ofTheTurn).toEqual([]);
}

const { "Copilot CLI": copilot, ...others } = adapted;

describe.each(withRepeats([["Copilot CLI", copilot]], Object.entries(others)))("%s", (_title, row) => {
  test("as a worker keeps to its level, resumes after a kill, moves to full and is interrupted", async () => {
    const scene = await project(row);
    await keepsToEdit(scene, row);
    await resumesAfterKill(scene);
    await scene.ok(["worker", "update", "w", "--permissions", "full"]);
    await expect.poll(async () => (await scene.ok(["worker", "logs", "w"])).match(/online/g).length).toBe(3);
    await isInterrupted(scene, row);
  });

  test("answers invoke as a plain model", async () => {
    const { box, model, json } = await stage();
    await prepareHost(box, row.host, model);
    script(model, { text: "Grüße", usage: { input: 123, output: 45 } });
    const chosen = row.name === "opencode" ? "mock/scripted" : "chosen";
    const result = await json("invoke", row.name, "Greet me.", "--system", "/help in German", "--model", chosen);
    expect.soft(result).toEqual({ content: "Grüße", model: chosen, usage: { inputTokens: 123, outputTokens: 45 } });
    const requests = model.requests.filter((request) => !isForTitle(request));
    expect(requests).toMatchObject([{ model: chosen.replace("mock/", ""), ...(!row.keepsTools && { tools: [] }) }]);
    expect(requests[0].text).toMatch(/help in German.*Greet me/s);
    expect(box.processes()).toEqual([]);
  });
});

test("Copilot CLI's error, which it sends as an answer, fails invoke", async () => {
  const { box, model, run } = await stage();
  await prepareHost(box, hosts.copilot, model);
  model.script = () => ({ status: 401, message: "Unauthorized." });
  const failure = { code: 1, stdout: "", stderr: expect.stringContaining("NOT_AUTHENTICATED") };
  expect(await run(["invoke", "copilot", "Hi."])).toMatchObject(failure);
});

test.each(withRepeats([], [openCode1]))("OpenCode 1 as a worker keeps to its level", async (row) => {
  await keepsToEdit(await project(row), row);
});

test.each(withRepeats([], Object.entries(unadapted)))(
  "%s through --acp runs a command, resumes after a kill and is interrupted",
  async (_title, row) => {
    const scene = await project(row);
    await scene.ok(["worker", "add", "w", "--acp", row.acp, "--permissions", "full"]);
    const results = script(scene.model, row.host.controls.shell("cat app.js"), "Noted.");
    expect(await scene.ask("The word is plum.")).toBe("Noted.");
    expect(results).toEqual([expect.stringContaining("port = 8080")]);
    await expectTokens(scene, row, 2);
    await resumesAfterKill(scene);
    await isInterrupted(scene, row);
  },
  600_000,
);

test("Copilot CLI builds a task in its worktree, runs the check and lands it", async () => {
  const { box, run, lead, board, worktree, git, landed } = await createStage({ check: "sh check.sh" });
  const model = await startModel();
  box.defer(() => model.close());
  await prepareHost(box, hosts.copilot, model);
  expect(await run(["supervisor", "start"])).toMatchObject({ code: 0 });
  await requestMember(lead, box.env, { name: "api", host: "copilot", cwd: await worktree("api"), permissions: "edit" });
  const results = script(
    model,
    (request) => callBridge(request, "write_file", { path: "orders.txt", content: "orders" }),
    { call: { name: "bridge-worker-run_check", input: {} } },
    "Built.",
  );
  const { id } = await board.add({ title: "Add orders" });
  const task = await board.wait(id, { signal: AbortSignal.timeout(120_000) });
  expect(task.state, task.result).toBe("done");
  expect([landed(), git("show", `${into}:orders.txt`), git("status", "--short")]).toEqual([[id], "orders", ""]);
  expect(results[1]).toContain("passed");
});
