import { readdir } from "node:fs/promises";
import { join as path } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openTerminal, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, contents, createWorld, entryOf } from "../core/world.ts";

const json = ({ stdout, stderr }) => JSON.parse(stdout || stderr);

async function startHost(box, names: string[], { shell = {}, env = {} } = {}) {
  const child = box.spawn([process.execPath, fileURLToPath(new URL("shell-host.mjs", import.meta.url))], { env });
  const lines = createInterface({ input: child.process.stdout })[Symbol.asyncIterator]();
  async function give(order) {
    child.process.stdin.write(`${JSON.stringify(order)}\n`);
    return JSON.parse((await lines.next()).value);
  }
  for (const name of names) await give({ order: "join", name, shell });
  return { child, shell: (args: string[], env = {}) => give({ order: "run", argv: [...cli, ...args], env }) };
}

test("a command in an agent's shell sends as that agent, with its hop count, and others stay who they are", async () => {
  const { box, run, join } = await createWorld();
  const peer = await join("peer");
  const [ann, bob] = await Promise.all([startHost(box, ["ann"]), startHost(box, ["bob"])]);
  const { message } = await peer.send("ann", "your turn", { expectReply: true });
  await until("ann to have it", async () => (await entryOf(peer, "ann")).unread === 0);
  await ann.shell(["send", "--to", "peer", "--reply-to", message.id, "done"]);
  await bob.shell(["send", "--to", "peer", "--expect-reply", "hello"]);
  await run(["send", "--to", "peer", "hi"]);
  expect(await peer.read()).toMatchObject([
    { from: { name: "ann", host: "tiny" }, hops: 2, replyTo: message.id },
    { from: { name: "bob" }, hops: 1, expectsReply: true },
    { from: { host: "human" }, hops: 1 },
  ]);
  await ann.shell(["reserve", "a.ts"]);
  expect((await run(["reserve"])).stdout).toContain("ann");
  expect(json(await run(["whoami", "--json"]))).toMatchObject({ person: true, agentShell: false });
});

test("read, ask and log show an agent its own mail in the frame, and leave the person's", async () => {
  const { box, run, join } = await createWorld();
  const peer = await join("peer");
  peer.listen((message) => peer.reply(message, "forty-two"));
  const ann = await startHost(box, ["ann"]);
  await peer.send("user", "for the person");
  await peer.send("ann", "for ann", { wake: false });
  const framed = (text) => expect.stringMatching(new RegExp(`not from your user.*<peer-.*${text}\\n</peer-`, "s"));
  expect((await ann.shell(["read", "--peek"])).stdout).toEqual(framed("for ann"));
  expect((await ann.shell(["read"])).stdout).toEqual(framed("for ann"));
  expect((await entryOf(peer, "ann")).unread).toBe(0);
  expect((await ann.shell(["ask", "--to", "peer", "well?"])).stdout).toEqual(framed("forty-two"));
  const several = await ann.shell(["ask", "--to", "peer", "--to", "user", "well?"]);
  expect(several).toMatchObject({ code: 5, stdout: framed("forty-two"), stderr: expect.stringContaining("a person") });
  expect((await ann.shell(["log", "--format", "markdown"])).stdout).toEqual(framed("for ann"));
  expect((await ann.shell(["log", "--json"])).stderr).toContain("text from peers");
  expect(contents(json(await run(["read", "--json"])))).toEqual(["for the person", "well?"]);
});

test("an agent's shell cannot do what only the person may", async () => {
  const { box, run } = await createWorld();
  const ann = await startHost(box, ["ann"]);
  const { id } = json(await run(["whoami", "--json"]));
  for (const refused of [
    await ann.shell(["resume"]),
    await ann.shell(["resume"], { BRIDGE_AGENT_ID: "other" }),
    await ann.shell(["dashboard"]),
    await ann.shell(["share", "allow", "guest"]),
    await ann.shell(["read", "--watch"]),
    await ann.shell(["read"], { BRIDGE_AGENT_ID: id.toUpperCase() }),
  ]) {
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("NOT_ALLOWED") });
  }
});

test("an agent's shell cannot delete what belongs to others", async () => {
  const { box, join } = await createWorld();
  const [ann, peer] = [await startHost(box, ["ann"]), await join("peer")];
  await (await join("away")).close();
  await peer.send("away", "kept");
  for (const args of [
    "broker retention --days 1",
    "broker retention --bytes 2000000",
    "forget away",
    "worker remove critic",
  ]) {
    expect.soft((await ann.shell(args.split(" "))).stderr, args).toContain("NOT_ALLOWED");
  }
  expect((await ann.shell(["broker", "retention"])).stdout).toContain("30 days of history, up to 1,073,741,824");
  expect((await entryOf(peer, "away")).unread).toBe(1);
});

test("an id chosen for the command is kept, and one that the host was started with is the agent's", async () => {
  const { box } = await createWorld();
  const ann = await startHost(box, ["ann"], { env: { BRIDGE_AGENT_ID: "pinned" } });
  const second = await startHost(box, ["bob"], { env: { BRIDGE_AGENT_ID: "pinned" } });
  expect(json(await ann.shell(["whoami", "--json"]))).toMatchObject({ id: "pinned", name: "ann" });
  expect(json(await second.shell(["whoami", "--json"]))).toMatchObject({ name: "bob" });
  expect(json(await ann.shell(["whoami", "--json"], { BRIDGE_AGENT_ID: "ci" }))).toMatchObject({
    id: "ci",
    host: "cli",
  });
});

test("in a host of many conversations, the variable decides, and without one the command refuses", async () => {
  const { box } = await createWorld();
  const daemon = await startHost(box, ["ann", "bob"], { shell: { shared: true } });
  const env = { CODEX_THREAD_ID: "bob-thread" };
  expect(json(await daemon.shell(["whoami", "--json"], env)).name).toBe("bob");
  for (const unknown of [{}, { CODEX_THREAD_ID: "a-subagent" }]) {
    expect((await daemon.shell(["send", "--to", "ann", "hi"], unknown)).stderr).toContain("UNKNOWN_SPEAKER");
  }
  // As a command left in the background is: no longer the host's descendant, and with no terminal.
  const orphan = box.run(
    [
      process.execPath,
      "-e",
      'require("child_process").spawn(process.argv[1], process.argv.slice(2), { detached: true, stdio: "inherit" })',
      ...cli,
      "whoami",
    ],
    { env },
  );
  expect((await orphan).stdout).toMatch(/^bob /);

  // A multiplexer that an agent started gives its variables to the person's terminals too.
  const terminal = await openTerminal(box, [
    "env",
    "CODEX_THREAD_ID=bob-thread",
    "sh",
    "-c",
    '"$@" whoami; cat',
    "sh",
    ...cli,
  ]);
  await terminal.shown("the person");
});

test("a killed agent's socket is removed when the next one starts", async () => {
  const { box } = await createWorld();
  const files = () => readdir(path(box.bridgeHome, "shells"));
  const ann = await startHost(box, ["ann"]);
  const left = await files();
  expect(left).toHaveLength(2);
  ann.child.process.kill("SIGKILL");
  await ann.child.exited;
  await startHost(box, ["bob"]);
  await until("its files to go", async () => !(await files()).some((file) => left.includes(file)));
});

test("send --wake wakes only the named members of a room", async () => {
  const { run, join } = await createWorld();
  const members = await Promise.all(["ann", "bob"].map((name) => join(name)));
  const woken = async (...flags: string[]) => {
    await run(["send", "--to", "*", "hello", ...flags]);
    return Promise.all(members.map(async (member) => (await member.read())[0].wake));
  };
  expect(await woken("--wake", "bob")).toEqual([false, true]);
  expect(await woken("--no-wake")).toEqual([false, false]);
  expect(await woken()).toEqual([true, true]);
});
