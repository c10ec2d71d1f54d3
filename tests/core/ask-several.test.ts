import { Readable } from "node:stream";
import { callTool } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost, scriptedHost } from "./turns.ts";
import { cli, contents, createWorld, entryOf } from "./world.ts";

const next = async (agent) => (await agent.read({ waitMs: 30_000 }))[0];

describe.each(brokers)("on $name", ({ start }) => {
  test("a question to several gives every answer or failure by name, and a second ask's late answer reaches the person", async () => {
    const { box, join, run } = await createWorld();
    await start(box);
    const [ann, bob, cat, dan, gone] = await Promise.all(["ann", "bob", "cat", "dan", "gone"].map((id) => join(id)));
    await gone.close();
    scriptedHost(dan, () => Promise.reject(new Error("HTTP 400")));

    await expect(ann.ask(["bob", "bbo"], "Anyone?")).rejects.toThrow(/UNKNOWN_RECIPIENT.*"bob"/);
    const attach = [{ name: "a.txt", content: Readable.from([Buffer.from("once")]) }];
    const asking = ann.ask(["bob", "Cat", "id:bob", "dan", "gone"], "Safe?", { attach });
    // Both have the question before either answers.
    const [toBob, toCat] = await Promise.all([next(bob), next(cat)]);
    for (const question of [toBob, toCat])
      expect(question).toMatchObject({ content: "Safe?", attachments: [{ bytes: 4 }] });
    await cat.reply(toCat, "No.");
    await bob.reply(toBob, "Yes.");
    expect(await asking).toMatchObject([
      { to: "bob", outcome: "answered", answer: { content: "Yes." } },
      { to: "cat", outcome: "answered", answer: { content: "No." } },
      { to: "dan", outcome: "failed", failure: expect.stringContaining("HTTP 400") },
      { to: "gone", outcome: "offline" },
    ]);
    expect(await Promise.all([ann.read(), bob.read(), cat.read()])).toEqual([[], [], []]);

    const first = box.spawn([...cli, "ask", "--to", "bob", "First?"]);
    const firstQuestion = await next(bob);
    const slow = manualHost(ann);
    const second = await run(["ask", "--to", "cat", "--to", "ann", "--timeout", "0.1", "Second?"]);
    expect(second).toMatchObject({ code: 5, stderr: expect.stringContaining("Another live process") });
    await cat.reply(await next(cat), "Late.");
    await slow.woken();
    slow.end({ failure: "HTTP 401" });
    await until("both endings", async () => (await entryOf(bob, "human")).unread === 2);
    await bob.reply(firstQuestion, "In time.");
    expect(await first.exited).toMatchObject({ code: 0, stdout: "In time.\n" });
    const mail = JSON.parse((await run(["read", "--json"])).stdout);
    expect(contents(mail)).toEqual(["Late.", expect.stringContaining("HTTP 401")]);
  });
});

test("the tool hands over what came in time, shares the room fairly, and the rest come in one wake", async () => {
  const { join, observe } = await createWorld();
  const [ann, bob, cat, dan] = await Promise.all(["ann", "bob", "cat", "dan"].map((id) => join(id)));
  const host = manualHost(ann);
  host.waker.status("busy");
  const ask = (to, wait?) => callTool("ask", { to, message: "Safe?", wait }, { agent: ann });

  const asking = ask(["bob", "cat"]);
  await bob.reply(await next(bob), "long ".repeat(10_000));
  await cat.reply(await next(cat), "Short.");
  const { text, batch } = await asking;
  expect(text).toMatch(/from="bob".*\[Cut: .*from="cat".*Short\./s);
  expect(text.length).toBeLessThanOrEqual(16_000);
  await batch.confirm();

  const late = await ask(["bob", "cat", "dan"], 0.1);
  expect(late.text).toMatch(/^bob: No answer yet.*\ncat: No answer yet.*\ndan: No answer yet/);
  host.end({});
  for (const [count, agent] of [bob, cat].entries()) {
    await agent.reply(await next(agent), `From ${agent.self.name}.`);
    await until("it to arrive", () => ann.self.unread === count + 1);
  }
  expect(await entryOf(observe(), "ann")).toMatchObject({ status: "idle", unread: 2, gathers: true });
  await dan.reply(await next(dan), "From dan.");
  expect(contents((await host.woken()).messages)).toEqual(["From bob.", "From cat.", "From dan."]);

  for (const to of [[], ["bob", "ann"], ["bob", "*"], Array(11).fill("bob")]) {
    expect((await ask(to)).text).toContain("INVALID_INPUT");
  }
  expect(await bob.read()).toEqual([]);
});

test("one full mailbox, one slow agent or a cancelled wait loses no other answer", async () => {
  const { join, run } = await createWorld();
  const [ann, bob, slow] = await Promise.all(["ann", "bob", "slow"].map((id) => join(id)));
  await join("full");
  bob.listen((message) => bob.reply(message, "Yes.\nIt is."));

  const cancel = new AbortController();
  const cancelled = ann.ask(["bob", "slow"], "Safe?", { signal: cancel.signal });
  await until("bob's answer", () => ann.self.unread === 1);
  cancel.abort();
  expect((await cancelled).map(({ outcome }) => outcome)).toEqual(["cancelled", "cancelled"]);
  expect(contents(await ann.read())).toEqual(["Yes.\nIt is."]);

  const strict = await join("strict", { limits: { unreadMessages: 1 } });
  await strict.send("full", "One.");
  await until("bob to have no mail", async () => (await entryOf(ann, "bob")).unread === 0);
  expect(await strict.ask(["full", "bob"], "Safe?")).toMatchObject([
    { to: "full", outcome: "failed", failure: expect.stringContaining("MAILBOX_FULL") },
    { to: "bob", outcome: "answered" },
  ]);

  await slow.close();
  const { code, stdout, stderr } = await run(["ask", "--to", "bob", "--to", "slow", "Safe?"]);
  expect({ code, stderr }).toEqual({ code: 5, stderr: expect.stringMatching(/^slow: No answer yet: slow is offline/) });
  expect(stdout).toMatch(/ bob → .*\n {2}Yes\.\n {2}It is\.\n$/);
  expect(JSON.parse((await run(["ask", "--to", "bob", "--to", "slow", "Safe?", "--json"])).stdout)).toMatchObject([
    { to: "bob", outcome: "answered", id: expect.any(String), answer: { from: "bob" } },
    { to: "slow", outcome: "offline" },
  ]);
});

test("mail that a second command leaves unread goes to the person", async () => {
  const { box, join, run } = await createWorld();
  const bob = await join("bob");
  const watch = box.spawn([...cli, "read", "--watch"]);
  await until("the person", async () => (await entryOf(bob, "human"))?.status === "idle");
  const host = manualHost(bob);
  const second = run(["ask", "--to", "bob", "Safe?"]);
  const [{ from }] = (await host.woken()).messages;
  await bob.send(from.name, "By the way.");
  host.end({ words: "Yes." });
  expect((await second).stdout).toContain("Yes.");
  await watch.printed("By the way.");
});
