import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { listWorkers, requestWorker, stopWorker } from "@bridge-harness/headless";
import { connect } from "@bridge-harness/kit";
import { hold } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { stage } from "./stage.ts";

/** A worker named `rev` on the built-in agent, and a peer to talk to it. */
async function withWorker(args = []) {
  const staged = await stage();
  const { box, ok } = staged;
  await ok(["worker", "add", "Rev", "--host", "model", ...args]);
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd });
  box.defer(() => peer.close());
  const entry = async (name = "rev") => (await peer.agents()).find((agent) => agent.name === name);
  const ask = async (text) => (await peer.ask("rev", text, { timeoutMs: 60_000 })).answer;
  return { ...staged, peer, entry, ask };
}

test("a worker answers one message at a time, in order, and acknowledges each only after its turn", async () => {
  const { model, peer, entry, ok, json } = await withWorker(["--system", "Be brief."]);
  expect(await entry()).toMatchObject({ host: "model", status: "idle", wakeable: true, project: "project" });
  const thinking = hold();
  model.script = ({ fresh }) => (fresh.includes("alpha") ? thinking : fresh.includes("Thanks") ? "NO_REPLY" : "B");
  await peer.send("rev", "For your information.", { wake: false });
  const sent = [];
  for (const text of ["alpha", "Thanks!", "beta"]) sent.push((await peer.send("rev", text)).message.id);
  expect((await model.requested("alpha")).text).toMatch(/Be brief\..*For your information\./s);
  await expect.poll(entry).toMatchObject({ status: "busy", unread: 4 });
  expect(model.requests).toHaveLength(1);

  thinking.release("A");
  await expect.poll(entry).toMatchObject({ status: "idle", unread: 0 });
  expect(await peer.read()).toMatchObject([
    { content: "A", replyTo: sent[0] },
    { content: "B", replyTo: sent[2] },
  ]);
  expect(await json("worker", "list")).toMatchObject([
    { name: "rev", permissions: "read", status: "idle", usage: { inputTokens: 300, outputTokens: 30 } },
  ]);
  expect(await ok(["worker", "logs", "rev"])).toMatch(/from peer\n.*100 tokens in/);
});

test("a message that keeps failing goes back with the cause, and the next is served", async () => {
  const { model, peer, ask } = await withWorker();
  model.script = ({ fresh }) => (fresh.includes("poison") ? { status: 400, message: "Cannot digest." } : "Fine.");
  await peer.send("rev", "poison");
  expect((await peer.read({ waitMs: 60_000 }))[0]).toMatchObject({
    content: expect.stringMatching(/3 attempts.*Cannot digest\./),
    data: { returned: expect.any(String) },
  });
  const [first, second, third] = model.requests.map(({ at }) => at);
  expect([second - first >= 1900, third - second >= 7900]).toEqual([true, true]);
  expect((await ask("water")).content).toBe("Fine.");
});

test("a spent budget holds mail and tells the sender, across a restart, until a person raises it", async () => {
  const { model, peer, entry, ask, ok } = await withWorker(["--budget", "100"]);
  await ask("first");
  await expect.poll(entry).toMatchObject({ wakeable: false });
  await ok(["supervisor", "stop"]);
  expect(await entry()).toMatchObject({ status: "offline" });
  await ok(["supervisor", "start"]);
  await expect.poll(async () => (await entry()).reason).toContain("budget of 100 tokens");
  expect((await peer.send("rev", "second")).recipients[0].obstacle).toContain("budget of 100 tokens");
  expect(model.requests).toHaveLength(1);

  await ok(["worker", "update", "rev", "--budget", "1,000"]);
  expect((await model.requested("second")).text).toContain("first");
  await expect.poll(entry).toMatchObject({ unread: 0 });
  await ok(["worker", "update", "rev", "--reset"]);
  await expect.poll(async () => (await ok(["worker", "logs", "rev"])).match(/online/g).length).toBe(4);
  await ask("third");
  expect(model.requests.at(-1).text).not.toContain("first");
});

test("two workers that answer each other stop at the loop limit, and the mail is kept", async () => {
  const { box, model, peer, entry } = await withWorker();
  await requestWorker(peer, box.env, { name: "echo", host: "model", role: "parrot", hopLimit: 6 });
  model.script = ({ fresh }) =>
    fresh.includes("Start.")
      ? { call: { name: "send", input: { to: "echo", message: "Ping.", expect_reply: false } } }
      : "Again.";
  await peer.send("rev", "Start.");
  await expect.poll(() => entry("echo")).toMatchObject({ role: "parrot", status: "idle", held: 1, unread: 1 });
  expect(model.requests.length).toBeLessThanOrEqual(8);
});

test("an agent can start and stop a limited number of read-only workers, and not touch a person's", async () => {
  const { box, model, peer, ok, json } = await withWorker(["--permissions", "full"]);
  const id = await requestWorker(peer, box.env, { name: "Scout 0", host: "model", permissions: "full" });
  expect((await peer.ask(`id:${id}`, "Hello.")).answer.content).toBe("OK");
  expect(model.requests[0].text).toContain("Your changes do not reach the project");
  expect(await listWorkers(peer, box.env)).toContainEqual(
    expect.objectContaining({ name: "scout-0", permissions: "read", requestedBy: "peer", budget: 5_000_000 }),
  );

  const start = (name, host = "model") => requestWorker(peer, box.env, { name, host });
  await expect(start("rev")).rejects.toThrow("NAME_TAKEN");
  await expect(start("../x")).rejects.toThrow("cannot name a worker");
  await expect(start("x", "acme")).rejects.toThrow("UNKNOWN_HOST");
  await expect(stopWorker(peer, box.env, "rev")).rejects.toThrow("only a person");
  const supervisor = (await json("supervisor", "status")).id;
  const data = { action: "start", name: "x", host: "model", cwd: box.home, project: "p" };
  expect((await peer.ask(`id:${supervisor}`, "Start.", { data })).answer.data).toEqual({ code: "NOT_ALLOWED" });
  for (let n = 1; n < 8; n++) await start(`scout-${n}`);
  await expect(start("scout-8")).rejects.toThrow("TOO_MANY_WORKERS");
  await stopWorker(peer, box.env, "scout-1");
  await start("scout-8");

  await ok(["supervisor", "stop"]);
  await expect(start("late")).rejects.toThrow("bridge-harness supervisor start");
});

test("a person's `spawn --worker` and `team up` start the supervisor", async () => {
  const { ok, json } = await withWorker();
  await ok(["team", "init"]);
  await ok(["team", "add", "critic", "--cli", "model", "--worker", "--model", "critic-1"]);
  const commands = { scout: "spawn model scout --worker --model scout-1", critic: "team up" };
  for (const [name, command] of Object.entries(commands)) {
    await ok(["supervisor", "stop"]);
    await ok(command.split(" "));
    expect(await json("worker", "list")).toContainEqual(
      expect.objectContaining({ name, status: "idle", model: `${name}-1` }),
    );
  }
});

test("there is one supervisor, a damaged definition stops no other worker, and remove leaves nothing", async () => {
  const { box, run, ok, json, entry, ask } = await withWorker();
  expect((await run(["supervisor", "start", "--foreground"])).stderr).toContain("ALREADY_RUNNING");
  expect((await run(["worker", "add", "peer", "--host", "model"])).stderr).toContain("NAME_TAKEN");
  await box.write(join(box.bridgeHome, "workers", "bad.json"), "{");
  expect(await json("worker", "list")).toMatchObject([
    { reason: expect.stringContaining("bad.json") },
    { name: "rev" },
  ]);
  expect((await ask("Still there?")).content).toBe("OK");

  for (const name of ["bad", "@REV"]) await ok(["worker", "remove", name]);
  expect(await entry()).toBeUndefined();
  expect(await readdir(join(box.bridgeHome, "workers"), { recursive: true })).toEqual(["data"]);
  // It was started for its workers, and so ends with the last.
  expect(await run(["supervisor", "status"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("not running"),
  });

  await ok(["supervisor", "start"]);
  await ok(["spawn", "model", "scout", "--worker"]);
  await ok(["stop", "scout"]);
  expect(await json("supervisor", "status")).toMatchObject({ running: true });
});

test("the help names the hosts whose adapters can run a worker", async () => {
  const { ok } = await stage();
  expect(await ok(["worker", "add", "--help"])).toMatch(/Hosts: .*codex.*model\n$/);
});
