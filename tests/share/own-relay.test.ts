import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { personOf } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { Shares } from "@bridge-harness/share";
import { tasks } from "@bridge-harness/tasks";
import { createSandbox, openTerminal, type Sandbox, until } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { decodeCode } from "../../packages/share/src/wire/code.ts";
import { contents } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { cli, createPerson, listed, type Person, receive, startServe } from "./people.ts";

// The creator's own bridge is the relay. One share serves all of these, in order.
let box: Sandbox;
let host: Person;
let guest: Person;
let lead: Agent;
let reviewer: Agent;
let notified: string;

beforeAll(async () => {
  box = await createSandbox();
  [host, guest] = [await createPerson(box, "host"), await createPerson(box, "guest")];
  notified = join(host.box.root, "notified");
  const settings = { notify: { command: `cat >> ${notified}` }, limits: { messageBytes: 20_000 } };
  await host.box.write(join(host.box.bridgeHome, "settings.json"), settings);
  const { port } = await startServe(host.box);
  [lead, reviewer] = [await host.join("lead"), await guest.join("reviewer")];
  await host.share(["create", "--via", `ws://127.0.0.1:${port}`, "--as", "Ada L"]);
  const { code } = await host.share(["invite", "guest"]);
  const atHome = await guest.run(["share", "join", ...code.match(/.{1,72}/g)], { cwd: guest.box.home });
  expect(atHome.stderr).toContain("is your home folder");
  const terminal = await openTerminal(guest.box, [...cli, "share", "join"]);
  await terminal.shown("Paste the code");
  await terminal.type(`${code.replace(/.{72}/g, "$&\r")}\r`);
  await terminal.shown("the creator, online");
  await guest.share(["allow", "ada-l"]);
  await listed(reviewer, "lead@ada-l", ({ status }) => status === "idle");
}, 180_000);
afterAll(() => box.close());

test("a code is found however it was pasted", async () => {
  const { code } = await host.share(["invite", "other"]);
  const wrapped = code.replace(/.{72}/g, "$&\r\n");
  const quoted = wrapped.replace(/^/gm, "> ");
  for (const typed of [
    `"${wrapped}"\r\n`,
    quoted,
    code + code,
    `${code.slice(0, 99)}\n${code}\nsent by Ada at 123456`,
  ]) {
    expect(decodeCode(typed)).toEqual(decodeCode(code));
  }
});

test("the person is notified of held mail, and the id in that need allows its sender from any folder", async () => {
  // All three come at once, so each is held before the report on the last is confirmed.
  const hostLink = host.links()[0].pid;
  const texts = ["may I?", "please?", "now?"];
  process.kill(hostLink, "SIGSTOP");
  for (const text of texts) await reviewer.send("lead@ada-l", text);
  await expect.poll(async () => (await guest.share(["status"]))[0].members[0].waiting).toBe(3);
  process.kill(hostLink, "SIGCONT");
  await until("the notification", () => existsSync(notified) && readFileSync(notified, "utf8").includes("held-mail"));
  const { needs } = await lead.attention(personOf(host.box.env).id);
  const shares = new Shares(host.box.env, host.box.home);
  await expect(shares.decideById("nobody", "allowed")).rejects.toThrow("no member of a share");
  await shares.decideById(needs.find(({ kind }) => kind === "held-mail").agent.id, "allowed");
  expect(contents(await receive(lead, 3))).toEqual(texts);
  expect(contents(await receive(reviewer, 3))).toEqual(texts.map(() => expect.stringContaining("is held until ada-l")));
  expect(host.linkLog()).not.toContain("could not pass on mail");
});

test("a colleague who was forgotten, and writes again, can be answered", async () => {
  await guest.run(["send", "--to", "lead@ada-l", "first"]);
  await receive(lead);
  expect((await host.run(["forget", "guest@guest"])).code).toBe(0);
  const asking = guest.run(["ask", "--to", "lead@ada-l", "again"]);
  await lead.reply((await receive(lead))[0], "still here");
  expect((await asking).stdout).toContain("still here");
});

test("a message past the receiver's limit on size is turned away, and its sender is told", async () => {
  expect((await reviewer.ask("lead@ada-l", "x".repeat(30_000))).failure).toContain("past a limit on ada-l's bridge");
  await reviewer.send("lead@ada-l", "shorter");
  expect(contents(await receive(lead))).toEqual(["shorter"]);
});

const reaches = (agent: Agent, id: string, state: string) =>
  until(`task ${id} to be ${state}`, async () => {
    const task = await agent.feature(tasks).get(id);
    return task.state === state && task;
  });

test("a task that names a colleague's agent crosses with its files, outlives the link, and ends with the reply", async () => {
  const board = lead.feature(tasks);
  await board.add({ title: "for whoever is here" });
  const attach = [{ name: "diff.txt", content: "+ a line" }];
  const { id } = await board.add({ title: "review the diff", to: "Reviewer@Guest", attach });
  const [request] = await receive(reviewer);
  expect(request).toMatchObject({ content: expect.stringContaining("review the diff"), expectsReply: true });
  expect(`${await buffer(reviewer.attachments.open(request.attachments[0]))}`).toBe("+ a line");
  expect(await reviewer.feature(tasks).list()).toEqual([]);

  process.kill(host.links()[0].pid, "SIGKILL");
  await reviewer.reply(request, "it is sound", { attach: [{ name: "notes.txt", content: "none" }] });
  expect(await reaches(lead, id, "done")).toMatchObject({
    assignee: "reviewer@guest",
    result: "it is sound",
    attempts: 1,
    resultAttachments: [{ name: "notes.txt" }],
  });
  expect(contents(await receive(lead))).toEqual(["it is sound"]);
  expect((await board.list())[0]).toMatchObject({ title: "for whoever is here", state: "open" });
});

test("a colleague's rejection fails the task", async () => {
  const { id } = await lead.feature(tasks).add({ title: "review it again", to: "reviewer@guest" });
  const [request] = await receive(reviewer);
  await reviewer.reply(request, "It drops a table.\nREJECTED");
  expect(await reaches(lead, id, "failed")).toMatchObject({ result: "It drops a table.\nREJECTED" });
  expect(contents(await receive(lead))).toEqual(["It drops a table.\nREJECTED"]);
});

test("a colleague's agent is told of a cancelled task, and one that cannot reach it fails with the cause", async () => {
  const board = lead.feature(tasks);
  const { id } = await board.add({ title: "not needed after all", to: "reviewer@guest" });
  await receive(reviewer);
  await board.cancel(id);
  expect(contents(await receive(reviewer))).toEqual([expect.stringContaining("is no longer yours")]);

  const outsider = await host.join("outsider", { cwd: gitIn(host.box).init("private") });
  const stray = await outsider.feature(tasks).add({ title: "of another repository", to: "reviewer@guest" });
  expect((await reaches(outsider, stray.id, "failed")).result).toContain("only agents of the shared repository");

  await guest.share(["refuse", "ada-l"]);
  const unwanted = await board.add({ title: "unwanted", to: "reviewer@guest" });
  expect((await reaches(lead, unwanted.id, "failed")).result).toContain("refused by guest");
  await guest.share(["allow", "ada-l"]);
});

test("revoking a member ends the tasks that their agents hold, and those that wait for them", async () => {
  const board = lead.feature(tasks);
  const held = await board.add({ title: "in hand", to: "reviewer@guest" });
  const queued = await board.add({ title: "next", to: "reviewer@guest" });
  expect(contents(await receive(reviewer))).toEqual([expect.stringContaining("in hand")]);
  await host.share(["revoke", "guest"]);
  for (const { id } of [held, queued]) {
    expect((await reaches(lead, id, "cancelled")).result).toContain("no longer in a share with you");
  }
});

test("the requests of a member who was revoked while offline end, and doctor says what to do", async () => {
  const away = await createPerson(box, "away");
  const asker = await away.join("asker");
  await away.share(["join", (await host.share(["invite", "away"])).code]);
  await host.share(["allow", "away"]);
  await listed(asker, "lead@ada-l", ({ status }) => status !== "offline");
  await asker.send("lead@ada-l", "in hand", { expectReply: true });
  await until("the request", async () => contents(await lead.read({ waitMs: 200 })).includes("in hand"));
  const [{ pid }] = away.links();
  process.kill(pid, "SIGSTOP");
  await host.share(["revoke", "away"]);
  process.kill(pid, "SIGKILL");
  await away.share(["status"]);
  await until("its ending", async () =>
    /you were revoked.*That ends your request/.test(`${contents(await asker.read({ waitMs: 200 }))}`),
  );
  expect((await away.run(["doctor"])).stdout).toContain("share leave` there, and ask for a new code");
}, 180_000);
