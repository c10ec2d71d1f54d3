import { callTool } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost } from "./turns.ts";
import { contents, createWorld, entryOf, settle } from "./world.ts";

const request = { expectReply: true };
const next = (agent) => agent.read({ waitMs: 30_000 });

async function pair({ start = undefined, route = {}, ann: options = {} } = {}) {
  const world = await createWorld();
  await start?.(world.box);
  const [ann, bob] = [await world.join("ann", options), await world.join("bob")];
  const host = manualHost(bob, route);
  await expect.poll(() => entryOf(ann, "bob")).toMatchObject({ wakeable: true });
  return { world, ann, bob, host };
}

/** An agent in a process of its own, which takes a request and never ends its turn. */
async function doomed({ box }) {
  const kit = JSON.stringify(import.meta.resolve("@bridge-harness/kit"));
  const program = `
    const agent = await (await import(${kit})).connect({ id: "doomed" });
    const deliver = (batch) => (waker.status("busy"), batch.confirm().then(() => console.log("taken")));
    const waker = agent.wakeWith({ reportsTurns: true, deliver });
    console.log("ready");`;
  const child = box.spawn(["node", "--input-type=module", "-e", program]);
  await child.printed("ready");
  return child;
}

describe.each(brokers)("on $name", ({ start }) => {
  test("a turn's closing words answer ask, and 'on it' does not", async () => {
    const { ann, bob, host } = await pair({ start });
    const { message: other } = await ann.send("bob", "by the way", { wake: false });
    const asked = ann.ask("bob", "Safe to merge?");
    expect((await host.woken()).text).toContain("closing words");
    await bob.send("ann", "On it, give me a minute", { expectReply: "auto" });
    await until("the interim message", () => ann.self.unread === 1);
    host.end({ words: "Yes, safe to merge" });
    const { outcome, answer, message } = await asked;
    expect([outcome, answer.content, answer.ending]).toEqual(["answered", "Yes, safe to merge", "closing-words"]);
    expect(await ann.read()).toMatchObject([{ content: "On it, give me a minute", thread: message.id }]);
    expect((await ann.deliveries([other, message])).map(({ state }) => state)).toEqual(["delivered", "answered"]);
    expect((await ann.history({ thread: message.id })).messages).toHaveLength(3);
  });

  test("a recipient that is killed with the request in hand fails it, also for a sender that was away", async () => {
    const { world, ann } = await pair({ start });
    const cy = await world.join("cy");
    const child = await doomed(world);
    await cy.send("doomed", "first", request);
    await child.printed("taken");
    await cy.close();
    await child.kill("SIGKILL");
    expect(await (await world.join("cy")).read()).toMatchObject([
      { ending: "failed", wake: true, content: expect.stringContaining('"doomed" died') },
    ]);

    const again = await doomed(world);
    const asked = ann.ask("doomed", "second");
    await again.printed("taken");
    await again.kill("SIGKILL");
    await doomed(world);
    expect(await asked).toMatchObject({
      outcome: "failed",
      answer: undefined,
      failure: expect.stringContaining("died"),
    });
    expect(await ann.read()).toEqual([]);
  });
});

describe("when the turn ends with no reply", () => {
  test("a model's send is a request unless it is quiet, a reply, or says otherwise", async () => {
    const { ann, bob, host } = await pair();
    const { message: earlier } = await bob.send("ann", "earlier");
    const inputs = [
      {},
      { wake: false },
      { reply_to: earlier.id },
      { expect_reply: false },
      { to: "*" },
      { to: "user" },
    ];
    for (const input of inputs) await callTool("send", { to: "bob", message: "hello", ...input }, { agent: ann });
    await ann.send("bob", "from a program");
    const { messages } = await ann.history({ from: "ann" });
    expect(messages.map(({ expectsReply }) => expectsReply ?? false)).toEqual([true, ...Array(6).fill(false)]);
    expect((await host.woken()).text).toContain("expects_reply");
    await expect(ann.send("*", "all", request)).rejects.toThrow(/only of one agent/);
  });

  test("an explicit reply is the only ending, and NO_REPLY sends nothing", async () => {
    const { ann, bob, host } = await pair();
    await ann.send("bob", "one", request);
    await bob.reply((await host.woken()).messages[0], "the reply");
    host.end({ words: "I have told ann." });
    await ann.send("bob", "two", request);
    await host.woken();
    host.end({ words: "**NO_REPLY**.\n" });
    await ann.send("bob", "three", request);
    await host.woken();
    host.end({ words: "three done" });
    await until("the last ending", () => ann.self.unread >= 2);
    await bob.close();
    expect(contents(await ann.read())).toEqual(["the reply", "three done"]);
  });

  test("a question is never left waiting by NO_REPLY", async () => {
    const { ann, bob, host } = await pair();
    const first = ann.ask("bob", "one?");
    await host.woken();
    host.end({ words: "NO_REPLY" });
    expect(await first).toMatchObject({ outcome: "failed", failure: expect.stringContaining("without a reply") });
    const second = ann.ask("bob", "two?");
    await host.woken();
    await bob.send("ann", "two");
    host.end({ words: "NO_REPLY" });
    expect((await second).answer.content).toBe("two");
  });

  test("one sender's requests get the words once", async () => {
    const { ann, host } = await pair();
    host.waker.status("busy");
    for (const text of ["one", "two"]) await ann.send("bob", text, request);
    await settle(ann);
    host.waker.status("idle");
    await host.woken();
    host.end({ words: "both done" });
    expect(contents(await next(ann))).toEqual(["both done"]);
    await settle(ann);
    expect(await ann.read()).toEqual([]);
  });

  test("only the fact is sent if a person had a part in the turn, or it served several senders", async () => {
    const { world, ann, host } = await pair();
    const cy = await world.join("cy");
    await ann.send("bob", "one", request);
    await host.woken();
    host.waker.prompted();
    host.end({ words: "your secret" });
    expect(await next(ann)).toMatchObject([{ ending: "no-answer", content: expect.stringContaining("Its person") }]);
    host.waker.status("busy");
    for (const sender of [ann, cy]) await sender.send("bob", "two", request);
    await settle(ann);
    host.waker.status("idle");
    await host.woken();
    host.end({ words: "their secret" });
    for (const sender of [ann, cy])
      expect(contents(await next(sender))).toEqual([expect.stringContaining("several senders")]);
    expect((await ann.history({ search: "secret" })).messages).toEqual([]);
  });

  test.each([
    ["42", "cy says 42"],
    ["NO_REPLY", "I have asked cy"],
  ])("it stays open while the recipient waits on its own request, which gets %j", async (words, expected) => {
    const { world, ann, bob, host } = await pair();
    const third = manualHost(await world.join("cy"));
    const asked = ann.ask("bob", "How many?");
    await host.woken();
    await bob.send("cy", "How many?", { expectReply: "auto" });
    host.end({ words: "I have asked cy" });
    await third.woken();
    await settle(ann);
    third.end({ words });
    if (words !== "NO_REPLY") {
      await host.woken();
      host.end({ words: "cy says 42" });
    }
    expect((await asked).answer.content).toBe(expected);
  });

  test("two senders whose requests are each passed on get their own answers", async () => {
    const { world, ann, bob, host } = await pair();
    const [cy, helper] = [await world.join("cy"), await world.join("helper")];
    for (const sender of [ann, cy]) {
      await sender.send("bob", "a job", request);
      await host.woken();
      await bob.send("helper", `for ${sender.self.name}`, request);
      host.end({ words: "delegated" });
    }
    const jobs = await helper.read();
    for (const [index, sender] of [ann, cy].entries()) {
      await helper.reply(jobs[index], "done", { wake: false });
      await host.woken();
      host.end({ words: `done for ${sender.self.name}` });
      expect(contents(await next(sender))).toEqual([`done for ${sender.self.name}`]);
    }
  });

  test("words that may answer a person's failed prompt are not passed on", async () => {
    const { ann, host } = await pair();
    host.waker.prompted();
    host.end({ failure: "400" });
    for (const ending of ["no-answer", "closing-words"]) {
      await ann.send("bob", "hello", request);
      await host.woken();
      host.end({ words: "about your salary" });
      expect(await next(ann)).toMatchObject([{ ending }]);
    }
  });

  test("two agents that each hold the other's request do not wait for ever", async () => {
    const { ann, bob, host } = await pair();
    const own = manualHost(ann);
    await ann.send("bob", "Review it", request);
    await host.woken();
    await bob.send("ann", "Which branch?", request);
    host.end({ words: "Waiting" });
    await own.woken();
    own.end({ words: "main" });
    expect(contents((await host.woken()).messages)).toEqual(["main"]);
    host.end({ words: "Looks good" });
    expect(contents((await own.woken()).messages)).toEqual(["Looks good"]);
  });

  test("only the agent that was asked can answer", async () => {
    const { world, ann, host } = await pair();
    const asked = ann.ask("bob", "well?");
    const [question] = (await host.woken()).messages;
    await (await world.join("cy")).reply(question, "I say yes");
    await until("the third agent's reply", () => ann.self.unread === 1);
    expect((await ann.deliveries([question]))[0].state).not.toBe("answered");
    host.end({ words: "no" });
    expect((await asked).answer).toMatchObject({ content: "no", from: { id: "bob" } });
  });

  test("a reply from a command that speaks for the agent counts, and carries on its hops", async () => {
    const { world, ann, host } = await pair();
    const { message } = await ann.send("bob", "one", request);
    await host.woken();
    await settle(ann);
    await (await world.join("bob", { sendOnly: true })).send("ann", "from the shell", { replyTo: message.id });
    host.end({ words: "Sent it." });
    await settle(ann);
    expect(await ann.read()).toMatchObject([{ content: "from the shell", hops: 2, chain: message.id }]);
  });
});

describe("when there will be no answer", () => {
  test("a failed turn gives the cause, which the roster shows until a turn succeeds", async () => {
    const { world, ann, bob, host } = await pair();
    const asked = ann.ask("bob", "well?");
    await host.woken();
    host.end({ failure: "401 Incorrect API key sk-abcdefghijklmnopqrstuvwx" });
    const { outcome, failure, message } = await asked;
    expect([outcome, failure]).toEqual(["failed", expect.stringContaining("401 Incorrect API key sk-….")]);
    expect((await ann.deliveries([message]))[0]).toMatchObject({ state: "delivered", failure });
    await bob.close();
    const resumed = manualHost(await world.join("bob"));
    expect(await entryOf(ann, "bob")).toMatchObject({
      failure: { cause: expect.stringContaining("401") },
      since: expect.any(Number),
    });
    resumed.end({ words: "fine" });
    await expect.poll(async () => (await entryOf(ann, "bob")).failure).toBeUndefined();
  });

  test("mail that a host dropped with its failed turn stays unread, and comes with the next turn", async () => {
    const { ann, host } = await pair({ route: { dropsPrompts: true } });
    const { message } = await ann.send("bob", "first", request);
    await host.woken();
    host.end({ failure: "400" });
    expect(await next(ann)).toMatchObject([{ ending: "failed" }]);
    await settle(ann);
    expect([host.batches.length, (await ann.deliveries([message]))[0].state]).toEqual([1, "stored"]);
    await ann.send("bob", "second");
    expect(contents((await host.woken()).messages)).toEqual(["first", "second"]);
    host.end({ words: "done after all" });
    expect(await next(ann)).toMatchObject([{ content: "done after all", replyTo: message.id, late: true }]);
    await expect.poll(async () => (await entryOf(ann, "bob")).unread).toBe(0);
  });

  test("Esc ends it", async () => {
    const { ann, host } = await pair();
    const asked = ann.ask("bob", "well?");
    await host.woken();
    host.waker.interrupted();
    expect((await asked).failure).toContain("interrupted by its person");
  });

  test("forgetting its recipient ends it", async () => {
    const { world, ann, bob } = await pair();
    await bob.close();
    await ann.send("bob", "there?", request);
    await world.observe().forget("bob");
    expect(await next(ann)).toMatchObject([
      { ending: "failed", wake: true, content: expect.stringContaining("never be read") },
    ]);
  });

  test("its expiry ends it", async () => {
    const { ann, bob } = await pair({ ann: { limits: { unreadDays: 2 / 86_400 } } });
    await bob.close();
    await ann.send("bob", "there?", request);
    expect(await next(ann)).toMatchObject([{ ending: "failed", content: expect.stringContaining("expired") }]);
  });

  test("a long dialog gives one interim notice, and the ending still follows", async () => {
    const { ann, host } = await pair({ ann: { patienceMs: 100 } });
    await ann.send("bob", "deploy", request);
    await host.woken();
    host.waker.status("waiting");
    expect(await next(ann)).toMatchObject([{ wake: true, content: expect.stringContaining("at a dialog") }]);
    for (const status of ["busy", "waiting"]) host.waker.status(status);
    expect(await ann.read({ waitMs: 4000 })).toEqual([]);
    host.end({ words: "deployed" });
    expect(contents(await next(ann))).toEqual(["deployed"]);
  });

  test("a recipient that goes offline before it has the mail gives one interim notice", async () => {
    const { world, ann, bob, host } = await pair();
    host.waker.status("busy");
    await ann.send("bob", "when you can", request);
    await bob.close();
    expect(contents(await next(ann))).toEqual([expect.stringMatching(/went offline before.*stays open/)]);
    const resumed = manualHost(await world.join("bob"));
    await resumed.woken();
    resumed.end({ words: "done" });
    expect(contents(await next(ann))).toEqual(["done"]);
  });

  test("a listener that keeps failing gives one interim notice, with the cause", async () => {
    const { world, ann } = await pair({ ann: { patienceMs: 1000 } });
    (await world.join("thrower")).listen(() => Promise.reject(new Error("boom")));
    await ann.send("thrower", "hello", request);
    expect(contents(await next(ann))).toEqual([expect.stringMatching(/its handler failed: boom.*stays open/)]);
  });

  test("a program that never replies is given up on, and the sender knew that it reports nothing", async () => {
    const { world, ann } = await pair({ ann: { patienceMs: 100 } });
    (await world.join("logger")).listen(() => {});
    const { text } = await callTool("send", { to: "logger", message: "hello" }, { agent: ann });
    expect(text).toContain("cannot report a failed turn");
    expect(await next(ann)).toMatchObject([{ ending: "no-answer" }]);
  });
});

describe("the person", () => {
  test("is `user` or `human`, even before they have joined, unless an agent has that name", async () => {
    const { world, ann } = await pair();
    await ann.send("User", "one");
    await ann.send("human", "two");
    expect((await world.run(["read"])).stdout).toMatch(/one.*two/s);
    const namesake = await world.join("user");
    await ann.send("user", "three");
    expect(contents(await namesake.read())).toEqual(["three"]);
  });

  test("is framed as the user's own", async () => {
    const { world, host } = await pair();
    await world.run(["send", "--to", "bob", "carry on"]);
    expect((await host.woken()).text).toMatch(/1 message from your user\..*\n<peer-\w+ .* from_your_user>/);
  });

  test("can interrupt a turn, where the host has a route", async () => {
    const { world, ann, host } = await pair({ route: { interrupt: () => host.waker.status("idle") } });
    const person = world.observe();
    expect(await person.interrupt("bob")).toBe(false);
    const asked = ann.ask("bob", "migrate the database");
    await host.woken();
    expect(await person.interrupt("bob")).toBe(true);
    expect((await asked).failure).toContain("interrupted");
    await ann.send("bob", "wrong database");
    expect(contents((await host.woken()).messages)).toEqual(["wrong database"]);
    await expect(person.interrupt("ann")).rejects.toThrow(/CANNOT_INTERRUPT.*offers no way/);
  });
});
