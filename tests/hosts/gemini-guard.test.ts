import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { callBridge, hold, until } from "@bridge-harness/testing";
import { type Bench, type HostedAgent, openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli, gemini } from "./gemini-subject.ts";

const token = "made-up-token";

let bench: Bench;
let agent: HostedAgent;
beforeAll(async () => {
  bench = await openBench(gemini);
  agent = await bench.launch();
  await agent.settled();
});
afterAll(() => bench?.close());

const send = (text) => bench.peer.send(`id:${agent.id}`, text);
const call = (name, input) => () => ({ call: { name, input } });
const doorbells = async () => (await agent.screen()).split("# bridge").length;

/** Sends mail, and sees it held for `reason` with nothing typed and no model call. */
async function expectHeld(word, reason) {
  const before = { turns: bench.turns().length, doorbells: await doorbells() };
  await agent.becomes(({ unread }) => unread === 0);
  await send(`ping-${word}.`);
  await agent.becomes((entry) => entry.unread === 1 && !entry.wakeable && entry.reason.includes(reason));
  // There is no event for typing that does not happen.
  await sleep(700);
  expect(bench.turns()).toHaveLength(before.turns);
  expect(await doorbells()).toBeLessThanOrEqual(before.doorbells);
}

test("a draft is left alone, and mail follows once it is erased", async () => {
  await agent.type("my draft");
  await agent.shown("> my draft");
  await expectHeld("draft", "half typed");
  expect(await agent.screen()).toMatch(/> my draft\s*\n/);
  await agent.keys("C-u");
  await bench.answered(agent, "draft");
});

test("nothing is typed in shell mode, and mail follows afterwards", async () => {
  await agent.type("!");
  await agent.shown("Type your shell command");
  await expectHeld("shell", "shell mode");
  await agent.shown("Type your shell command");
  await agent.keys("Escape");
  await bench.answered(agent, "shell");
});

test("nothing is chosen in a menu, and mail follows afterwards", async () => {
  await agent.submit("/model");
  await agent.shown("Select Model");
  await expectHeld("menu", "menu or dialog");
  await agent.shown("Select Model");
  await agent.keys("Escape");
  await bench.answered(agent, "menu");
});

test("an approval dialog is not answered, and mail follows once the person has", async () => {
  await Promise.all([bench.on("Touch it", call("run_shell_command", { command: "touch approved" })), send("Touch it")]);
  await agent.shown("Allow once");
  await expectHeld("dialog", "waiting for its human");
  expect(existsSync(join(bench.box.cwd, "approved"))).toBe(false);
  await agent.keys("Enter");
  await bench.answered(agent, "dialog");
});

test("after Esc, earlier mail waits for the next prompt", async () => {
  await bench.occupy(agent);
  await send("ping-escaped.");
  await agent.becomes(({ unread }) => unread === 2);
  await sleep(1500);
  const before = bench.turns().length;
  await agent.keys("Escape");
  await agent.becomes(({ status }) => status === "idle");
  await sleep(1000);
  expect(bench.turns()).toHaveLength(before);
  await agent.submit("Go on");
  await bench.answered(agent, "escaped");
});

test("a subagent gets none of its parent's mail, from a hook or from read", async () => {
  const thinking = hold();
  const delegate = call("invoke_agent", { agent_name: "generalist", prompt: "The subtask" });
  const [request] = await Promise.all([
    bench.on("The subtask", () => thinking),
    bench.on("Delegate it", delegate),
    send("Delegate it"),
  ]);
  await send("ping-parent.");
  const refused = bench.on("for the main conversation", call("complete_task", { result: { response: "ok" } }));
  thinking.release(callBridge(request, "read"));
  expect((await refused).text).not.toContain("ping-parent");
  await bench.answered(agent, "parent");
});

test("before it edits another agent's file the model is told who holds it, and may then go ahead", async () => {
  await bench.peer.reserve(["src/**"], { reason: "renaming" });
  const edit = call("write_file", { file_path: "src/a.txt", content: "mine" });
  const [warned] = await Promise.all([bench.on("reserved by", edit), bench.on("Edit it", edit), send("Edit it")]);
  expect(warned.fresh).toMatch(/tester.*renaming/);
  await agent.shown("Allow once");
  expect(existsSync(join(bench.box.cwd, "src/a.txt"))).toBe(false);
  await agent.keys("Enter");
  await until("the edit", () => existsSync(join(bench.box.cwd, "src/a.txt")));
  await agent.settled();
});

test("doctor sees that Gemini CLI takes the extension up", async () => {
  const { stdout } = await bench.box.run([...cli, "doctor"]);
  expect(stdout).toContain("starts the bridge's MCP server");
});

test("it stays the same agent through /clear and a resume, and outside tmux says why it cannot be woken", async () => {
  const { id } = agent;
  await agent.submit("/clear");
  await until("an empty screen", async () => !(await agent.screen()).includes("Done."));
  await bench.ping(agent, "cleared");
  await agent.quit();
  await agent.becomes(({ status }) => status === "offline");

  agent = await bench.launch({
    resume: true,
    wrapper: ["env", "-u", "TMUX"],
    env: { BRIDGE_TOKEN: token },
  });
  expect(agent.id).toBe(id);
  await agent.shown("Done.");
  await expectHeld("plain", "outside tmux");
  await agent.submit("What is new");
  await bench.answered({ ...agent, settled: () => agent.becomes(({ unread }) => unread === 0) }, "plain");
});

test("the server gets the token that Gemini CLI would otherwise keep from it", async () => {
  const server = bench.box.processes().findLast(({ command }) => command.includes("server.js"));
  const { stdout } = await bench.box.run(["ps", "eww", "-p", String(server.pid)]);
  expect(stdout).toContain(`BRIDGE_TOKEN=${token}`);
});
