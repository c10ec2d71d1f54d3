import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { personOf } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { readUsage } from "@bridge-harness/usage/internal";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Store } from "../../packages/share/src/store.ts";
import { contents, recordWakes } from "../core/world.ts";
import { type Network, startNetwork } from "../network/proxy.ts";
import { gitIn } from "../repositories/git.ts";
import { spend } from "../usage/requests.ts";
import {
  createPerson,
  filesUnder,
  legible,
  listed,
  mainToken,
  type Person,
  receive,
  shareAmong,
  startServe,
} from "./people.ts";

// One share serves all of these, in order.
let box: Sandbox;
let server: Awaited<ReturnType<typeof startServe>>;
let network: Network;
let host: Person;
let guest: Person;
let writer: Agent;
let reviewer: Agent;
let outsider: Agent;

beforeAll(async () => {
  box = await createSandbox();
  server = await startServe(box);
  network = await startNetwork(box, server.port);
  [host, guest] = [await createPerson(box, "host"), await createPerson(box, "guest")];
  writer = await host.join("writer");
  reviewer = await guest.join("reviewer");
  outsider = await guest.join("outsider", { cwd: gitIn(guest.box).init("private") });
  await reviewer.send("repo:*", "from before joining");
  for (const agent of [writer, reviewer]) agent.wakeWith({ ring: () => {}, receiptMs: 3_600_000 });
  await shareAmong([host, guest], `ws://127.0.0.1:${network.port}`, { BRIDGE_TOKEN: mainToken }, { allow: false });
}, 180_000);
afterAll(() => box.close());

const stateOf = async (agent, message) => (await agent.deliveries([message]))[0].state;
const needsOf = async ({ box }: Person, agent: Agent) =>
  (await agent.attention(personOf(box.env).id)).needs.map(({ summary }) => summary);

test("each side lists the other's agents of that repository, with status and branch and no path", async () => {
  const entry = await listed(writer, "reviewer@guest", ({ status, branch }) => status === "idle" && branch);
  expect(entry).toMatchObject({ branch: "work-of-guest", cwd: "", origin: { kind: "member", name: "guest" } });
  await listed(reviewer, "writer@host", ({ status }) => status === "idle");
  const roster = await writer.agents({ all: true });
  expect(roster.map(({ name }) => name)).toEqual(["reviewer@guest", "writer"]);
  expect(JSON.stringify(roster)).not.toContain(guest.box.root);
});

test("both see the same fingerprints, and only their owner can read the keys", async () => {
  const [[ours], [theirs]] = [await host.share(["status"]), await guest.share(["status"])];
  expect(ours).toMatchObject({ state: "connected", members: [{ name: "guest", fingerprint: theirs.fingerprint }] });
  expect(theirs.members).toMatchObject([{ name: "host", creator: true, fingerprint: ours.fingerprint }]);
  const { stdout } = await host.box.run(["find", join(host.box.bridgeHome, "share"), "-name", "keys.json"]);
  expect(statSync(stdout.trim()).mode & 0o777).toBe(0o600);
});

test("a newcomer's mail is held from every model until it is allowed, and both sides are told", async () => {
  const { message, recipients } = await reviewer.send("writer@host", "held at first");
  expect(recipients[0].obstacle).toContain("held until host");
  expect(contents(await receive(reviewer))).toEqual([expect.stringContaining("is held until host")]);
  await expect.poll(() => needsOf(host, writer)).toContain("Mail from guest's agents is held");
  expect((await host.run(["status"])).stdout).toMatch(/Mail from guest's agents is held[\s\S]*Shares\n.*connected/);
  expect(await writer.read()).toEqual([]);
  expect((await writer.history()).messages).toEqual([]);

  await host.share(["allow", " Guest "]);
  await guest.share(["allow", "host"]);
  const batch = await until("the mail", () => writer.take({ waitMs: 200 }));
  expect(batch.text).toMatch(/from="reviewer@guest" .* verified_colleague="guest".*\nheld at first\n/);
  expect(await stateOf(reviewer, message)).toBe("stored");
  await batch.confirm();
  await expect.poll(() => stateOf(reviewer, message)).toBe("delivered");
  await listed(writer, "reviewer@guest");
});

test("a question, its answer, data and attachments cross", async () => {
  const bytes = randomBytes(700_000);
  const attach = [{ name: "confidential-design.bin", content: bytes }];
  const asking = writer.ask("reviewer@guest", "what of the secret plan?", { data: { n: 1 }, attach });
  const [question] = await receive(reviewer);
  expect(question).toMatchObject({ kind: "question", data: { n: 1 }, attachments: [{ name: attach[0].name }] });
  expect((await buffer(reviewer.attachments.open(question.attachments[0]))).equals(bytes)).toBe(true);
  await reviewer.reply(question, "it is sound");
  const { answer, message } = await asking;
  expect(answer).toMatchObject({ content: "it is sound", replyTo: message.id, hops: message.hops + 1 });
  expect(answer.thread).toBe(message.thread ?? message.id);
  expect(await stateOf(writer, message)).toBe("answered");
});

test("a repo: room crosses once and in order, and no other room, project or pause does", async () => {
  const second = await guest.join("second");
  for (const agent of [reviewer, second]) await agent.joinRoom("repo:review");
  for (const name of ["reviewer@guest", "second@guest"]) {
    await listed(writer, name, ({ rooms }) => rooms.includes("repo:review"));
  }
  await writer.pause();
  await writer.send("*", "this worktree only");
  await Promise.all([writer.send("second@guest", "direct"), writer.send("repo:review", "to the room")]);
  await writer.send("repo:*", "to all");
  expect(contents(await receive(second, 3))).toEqual(["direct", "to the room", "to all"]);
  expect(contents(await receive(reviewer, 2))).toEqual(["to the room", "to all"]);
  expect(await reviewer.pausedForAll()).toBe(false);
  await writer.resume();

  expect(await outsider.ask("writer@host", "from another repository")).toMatchObject({
    failure: expect.stringContaining("only agents of the shared repository"),
  });
  const log = contents((await writer.history()).messages).join();
  expect(log).not.toMatch(/from before joining|from another repository/);
  expect(
    contents((await reviewer.history()).messages).filter((text) => /to the room|worktree/.test(text)),
  ).toHaveLength(1);
});

test("a colleague's agent cannot be paused, interrupted or stopped from here", async () => {
  await expect(writer.pause("reviewer@guest")).rejects.toThrow("only guest can");
  await expect(writer.interrupt("reviewer@guest")).rejects.toThrow(/CANNOT_INTERRUPT.*only guest can/);
  expect((await host.run(["stop", "reviewer@guest"])).stderr).toContain("nothing was stopped");
});

test("every request ends, but closing words and a provider's error cross only once the owner turns that on", async () => {
  const model = await guest.join("model");
  const { waker, nth } = recordWakes(model, { reportsTurns: true });
  await listed(writer, "model@guest");
  let turns = 0;
  async function ask(end) {
    const asking = writer.ask("model@guest", "well?");
    waker.confirm((await nth(++turns)).text);
    waker.turnEnded(end);
    waker.status("idle");
    return asking;
  }
  const [words, failure] = ["private musings", "quota of account 4711"];
  expect((await ask({ words })).failure).toContain("guest does not share closing words");
  expect((await ask({ failure })).failure).toMatch(/^"model@guest" failed in its turn\. That ends/);
  expect(JSON.stringify(await writer.history())).not.toMatch(/private musings|4711/);

  await guest.share(["allow", "host", "--closing-words"]);
  expect((await ask({ words })).answer).toMatchObject({ content: words, ending: "closing-words" });
  expect((await ask({ failure })).failure).toContain(failure);
});

test("two agents that answer each other across the share are stopped by the loop limit", async () => {
  const pair = [await host.join("ping", { limits: { hops: 6 } }), await guest.join("pong", { limits: { hops: 6 } })];
  let turns = 0;
  for (const agent of pair) agent.listen((message) => message.origin && agent.reply(message, `${++turns}`));
  await listed(pair[0], "pong@guest");
  await pair[0].send("pong@guest", "go");
  await until("the limit to hold one of them", () => pair.some(({ self }) => self.held > 0));
  expect(turns).toBe(6);
  await Promise.all(pair.map((agent) => agent.close()));
});

test("the person writes to a colleague's agent from the command line, and reads the reply", async () => {
  expect(await host.run(["send", "--to", "reviewer@guest", "by hand"])).toMatchObject({ code: 0 });
  const [message] = await receive(reviewer);
  expect(message.from).toMatchObject({ name: "host@host", host: "remote-human" });
  await reviewer.reply(message, "noted");
  await until("the reply", async () => (await host.run(["read"])).stdout.includes("noted"));
});

test("with the relay down, local agents carry on, mail waits, and its sender, status and doctor say so", async () => {
  const local = await host.join("local");
  network.cut();
  await listed(writer, "reviewer@guest", ({ status }) => status === "offline");
  await writer.send("reviewer@guest", "after the outage");
  await writer.send("local", "unaffected");
  expect(contents(await receive(local))).toEqual(["unaffected"]);
  await expect.poll(async () => (await host.share(["status"]))[0]).toMatchObject({ state: "down" });
  expect(JSON.parse((await host.run(["doctor", "--json"])).stdout)).toContainEqual(
    expect.objectContaining({ section: "share", status: "failure", message: expect.stringContaining("cannot reach") }),
  );
  const { db } = new Store(host.box.env);
  await until("the link to take it", async () => (await host.share(["status"]))[0].members[0].waiting > 0);
  db.write("UPDATE sent SET at = at - ?", 61_000);
  await until("the notice", async () => contents(await writer.read()).some((text) => text.includes(" is delayed: ")));
  await expect.poll(() => needsOf(host, writer)).toContain("Mail for guest's agents is delayed");
  network.heal();
  expect(contents(await receive(reviewer))).toEqual(["after the outage"]);
});

test("what an agent spends stays on its own bridge", async () => {
  await spend(writer, 1, { model: "the-host's-model" });
  await writer.send("reviewer@guest", "counted");
  await receive(reviewer);
  expect([await readUsage(writer, "model"), await readUsage(reviewer, "model")]).toMatchObject([
    [{ inputTokens: 90 }],
    [],
  ]);
});

test("a refused member's sender is told so", async () => {
  await host.share(["refuse", "guest"]);
  await listed(reviewer, "writer@host", ({ reason }) => reason?.includes("refused"));
  expect((await reviewer.ask("writer@host", "let me in")).failure).toContain("refused by host");
  expect(contents(await writer.read())).not.toContain("let me in");
});

test("the relay's store and traffic hold no text, agent name, branch or file name", () => {
  const words = ["the secret plan", "reviewer", "confidential-design", "work-of-guest", "after the outage"];
  expect(network.traffic().length).toBeGreaterThan(1_400_000);
  expect(legible(Buffer.concat([network.traffic(), filesUnder(box.root)]), words)).toEqual([]);
  expect(legible(filesUnder(host.box.bridgeHome), words.slice(0, 1))).toEqual(words.slice(0, 1));
  expect(server.log()).toMatch(/opens everything[\s\S]*bridge-harness share create/);
});

test("leaving ends open requests, clears both rosters, and stops the link", async () => {
  await listed(writer, "reviewer@guest");
  const asking = writer.ask("reviewer@guest", "still there?");
  await receive(reviewer);
  await guest.share(["leave"]);
  expect((await asking).failure).toContain("no longer in a share with you");
  for (const agent of [writer, reviewer]) {
    await expect.poll(async () => (await agent.agents({ all: true })).filter(({ origin }) => origin)).toEqual([]);
  }
  await host.share(["leave"]);
  await until("both links to end", () => [...host.links(), ...guest.links()].length === 0);
  await expect.poll(() => filesUnder(join(box.bridgeHome, "relayed")).length).toBe(0);
  expect(await guest.share(["status"])).toEqual([]);
});
