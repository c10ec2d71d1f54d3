import { existsSync } from "node:fs";
import { join } from "node:path";
import { callBridge, hold, hosts, prepareHost, startHost } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { driveSidecar } from "../workers/sidecar-lifecycle.ts";
import { stage } from "../workers/stage.ts";

test("an interactive Claude Code asks a Codex worker twice, which remembers the first exchange", async () => {
  const { box, model, ok, json } = await stage();
  await prepareHost(box, hosts.claude, model);
  await prepareHost(box, hosts.codex, model);
  await ok(["setup", "claude"]);
  await ok(["worker", "add", "reviewer", "--host", "codex"]);
  model.script = (request) => {
    const { api, fresh, tools } = request;
    if (api === "openai-responses") return fresh.includes("Pick a word") ? "The word is plum." : "Still plum.";
    const ask = (message) => callBridge(request, "ask", { to: "reviewer", message });
    if (tools.length === 0) return "A title";
    if (fresh.includes("Still plum.")) return "Both answers are in.";
    return fresh.includes("The word is plum.") ? ask("Which was it?") : ask("Pick a word.");
  };
  const claude = await startHost(box, hosts.claude);
  await claude.submit("Consult the reviewer.");
  await claude.shown("Both answers are in.");

  const turns = model.requests.filter(({ api }) => api === "openai-responses");
  expect(turns).toHaveLength(2);
  expect(turns[1].text).toMatch(/Pick a word\..*The word is plum\..*Which was it\?/s);
  expect(await json("worker", "list")).toMatchObject([{ usage: { inputTokens: 200, outputTokens: 20 } }]);
  expect(box.processes().filter(({ command }) => command.includes("codex-0"))).toEqual([]);
});

test("killing the supervisor mid-turn leaves no process and loses no message, and the worker cannot write", async () => {
  const { box, model, ok, json } = await stage();
  await prepareHost(box, hosts.codex, model);
  await ok(["worker", "add", "reviewer", "--host", "codex"]);
  model.script = () => hold();
  await ok(["send", "--to", "reviewer", "Review this."]);
  await model.requested("Review this.");
  const ofCodex = () =>
    box
      .processes()
      .filter(({ command }) => command.includes("codex-0"))
      .map(({ pid }) => pid);
  const [{ pid }, doomed] = [await json("supervisor", "status"), ofCodex()];
  expect(doomed).not.toEqual([]);

  const write = { call: { name: "exec_command", input: { cmd: "touch written" } } };
  model.script = ({ fresh }) => (fresh.includes("Review this.") ? write : "Looks good.");
  process.kill(pid, "SIGKILL");
  await expect.poll(() => ofCodex().filter((each) => doomed.includes(each))).toEqual([]);
  await expect.poll(() => json("worker", "list"), { interval: 500 }).toMatchObject([{ status: "idle", unread: 0 }]);
  expect(await json("read")).toMatchObject([{ content: "Looks good." }]);
  expect(existsSync(join(box.cwd, "written"))).toBe(false);
});

test("the official ACP client drives Pi through prompt, cancel, restart and load", async () => {
  const { box, model } = await stage();
  await prepareHost(box, hosts.pi, model);
  // Whatever the host prints must stay out of the protocol.
  await box.addCommand("pi", ["sh", "-c", 'echo noise; echo "{}"; exec "$@"', "sh", ...(await hosts.pi.provide())]);
  await driveSidecar(box, model, "pi");
});
