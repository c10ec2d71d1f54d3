import { until } from "@bridge-harness/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { contents, createWorld, entryOf, recordWakes, settle } from "./world.ts";

async function pair(route = {}, options = {}) {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann", options), await world.join("bob", options)];
  return { world, ann, bob, ...recordWakes(bob, route) };
}

const stateOf = async (agent, { message }) => (await agent.deliveries([message]))[0].state;

describe("waking", () => {
  test("hands over the text itself, and counts it delivered only on the host's receipt", async () => {
    const { ann, bob, waker, nth } = await pair();
    const sent = await ann.send("bob", "please review");
    const batch = await nth(1);
    expect(batch.text).toContain("please review");
    expect(await stateOf(ann, sent)).toBe("stored");
    expect(await bob.read()).toEqual([]);
    expect(waker.confirm("somebody else's prompt")).toBe(false);
    expect(waker.confirm(`the host's wrapper ${batch.text}`)).toBe(true);
    await expect.poll(() => stateOf(ann, sent)).toBe("delivered");
    await bob.send("ann", "done");
    expect(await stateOf(ann, sent)).toBe("answered");
  });

  test("makes one wake of mail that waited for the host to start", async () => {
    const world = await createWorld();
    await (await world.join("bob")).close();
    const ann = await world.join("ann");
    for (const text of ["1", "2", "3"]) await ann.send("bob", text);
    const { batches, nth } = recordWakes(await world.join("bob"));
    expect(contents((await nth(1)).messages)).toEqual(["1", "2", "3"]);
    await settle(ann);
    expect(batches).toHaveLength(1);
  });

  test("makes one wake of a burst whose sender stalls between messages", async () => {
    const { ann, bob, batches, nth } = await pair();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    for (const [text, stallMs] of [
      ["1", 1],
      ["2", 8],
      ["3", 8],
      ["4", 0],
    ]) {
      const { unread } = bob.self;
      await ann.send("bob", text);
      await until(`message ${text}`, () => bob.self.unread > unread);
      await vi.advanceTimersByTimeAsync(stallMs);
    }
    expect(batches).toEqual([]);
    await vi.advanceTimersByTimeAsync(10);
    vi.useRealTimers();
    expect(contents((await nth(1)).messages)).toEqual(["1", "2", "3", "4"]);
  });

  test("gives a busy agent 20 messages once, in order, in at most two batches, one outstanding at a time", async () => {
    const { ann, waker, batches, nth } = await pair({ midTurn: true });
    waker.status("busy");
    const texts = Array.from({ length: 20 }, (_, n) => `message ${n}`);
    for (const text of texts) await ann.send("bob", text);
    await nth(1);
    await settle(ann);
    expect(batches).toHaveLength(1);
    await batches[0].confirm();
    await expect.poll(() => contents(batches.flatMap(({ messages }) => messages))).toEqual(texts);
    expect(batches.length).toBeLessThanOrEqual(2);
  });

  test("tries a dropped wake again, leaves the message readable between tries, and tells the roster", async () => {
    const { ann, bob, batches, nth } = await pair({ receiptMs: 30 });
    const sent = await ann.send("bob", "hello");
    await nth(2);
    expect(batches[1].text).not.toBe(batches[0].text);
    expect(await stateOf(ann, sent)).toBe("stored");
    await expect.poll(async () => (await entryOf(ann, "bob")).reason).toMatch(/did not take/);
    expect(contents(await bob.read({ waitMs: 20_000 }))).toEqual(["hello"]);
  });

  test("stops trying a host that never gives a receipt, until its person prompts it", async () => {
    const { ann, waker, batches, nth } = await pair({ receiptMs: 10 });
    await ann.send("bob", "hello");
    await nth(4);
    await new Promise((resolve) => setTimeout(resolve, 4500));
    expect(batches).toHaveLength(4);
    waker.prompted();
    expect(contents((await nth(5)).messages)).toEqual(["hello"]);
  });

  test("leaves a batch with a busy host, and takes a late receipt", async () => {
    const { ann, waker, batches, nth } = await pair({ midTurn: true, receiptMs: 10 });
    waker.status("busy");
    const sent = await ann.send("bob", "hello");
    await nth(1);
    await settle(ann);
    expect(batches).toHaveLength(1);
    waker.status("idle");
    await nth(2);
    expect(waker.confirm(batches[0].text)).toBe(true);
    await expect.poll(() => stateOf(ann, sent)).toBe("delivered");
    await expect.poll(() => entryOf(ann, "bob")).toMatchObject({ unread: 0, wakeable: true });
  });

  test("does not let read overtake a sender's batch that the host is holding", async () => {
    const { world, ann, bob, waker, nth } = await pair({ midTurn: true });
    waker.status("busy");
    await ann.send("bob", "first");
    await nth(1);
    await ann.send("bob", "second");
    await (await world.join("cy")).send("bob", "other");
    expect(contents(await bob.read())).toEqual(["other"]);
  });

  test("does not wake for mail that read took, for quiet mail, or for peers that come, go and change", async () => {
    const { world, ann, bob, waker, batches, nth } = await pair();
    waker.status("busy");
    await ann.send("bob", "taken");
    expect(contents(await bob.read())).toEqual(["taken"]);
    waker.status("idle");
    await ann.send("bob", "quiet", { wake: false });
    for (let n = 0; n < 8; n++) {
      const peer = await world.join(`peer-${n}`);
      recordWakes(peer).waker.status("busy");
      await peer.close();
    }
    await settle(ann);
    expect(batches).toEqual([]);
    await ann.send("bob", "loud");
    expect(contents((await nth(1)).messages)).toEqual(["quiet", "loud"]);
  });

  test.each([
    ["a dialog", (waker, on) => waker.status(on ? "waiting" : "idle"), /waiting for its human/],
    ["an obstacle", (waker, on) => waker.obstacle(on ? "it is compacting" : undefined), /compacting/],
  ])("waits out %s, and tells the sender", async (_name, set, reason) => {
    const { ann, waker, batches, nth } = await pair({ midTurn: true });
    set(waker, true);
    await expect.poll(async () => (await entryOf(ann, "bob")).reason).toMatch(reason);
    expect((await ann.send("bob", "hello")).recipients[0].obstacle).toMatch(reason);
    await settle(ann);
    expect(batches).toEqual([]);
    set(waker, false);
    expect(contents((await nth(1)).messages)).toEqual(["hello"]);
  });

  test("respects Esc: mail from before it waits for the person's next prompt", async () => {
    const { ann, waker, batches, nth } = await pair({ midTurn: true, receiptMs: 10 });
    waker.status("busy");
    await ann.send("bob", "before Esc");
    await nth(1);
    waker.interrupted();
    await settle(ann);
    expect(batches).toHaveLength(1);
    waker.prompted();
    waker.status("busy");
    expect(contents((await nth(2)).messages)).toEqual(["before Esc"]);
  });

  test("rings a doorbell once for a burst, and gives the mail to the hook", async () => {
    const world = await createWorld();
    const [ann, bob] = [await world.join("ann"), await world.join("bob")];
    let rings = 0;
    const waker = bob.wakeWith({ ring: () => void rings++, receiptMs: 60_000 });
    for (const text of ["1", "2"]) await ann.send("bob", text);
    await until("the ring", () => rings > 0);
    const batch = await waker.take();
    expect(contents(batch.messages)).toEqual(["1", "2"]);
    await batch.confirm();
    await settle(ann);
    expect(rings).toBe(1);
  });

  test.each(["held", "confirmed"])("ignores a doorbell that fails when its mail is already %s", async (state) => {
    const world = await createWorld();
    const [ann, bob] = [await world.join("ann"), await world.join("bob")];
    let fail: (error: Error) => void;
    const waker = bob.wakeWith({ ring: () => new Promise((_, reject) => (fail = reject)), receiptMs: 60_000 });
    await ann.send("bob", "hello");
    await until("the ring", () => fail);
    const batch = await waker.take();
    if (state === "confirmed") await batch.confirm();
    fail(new Error("its input line was not free"));
    await settle(ann);
    expect(bob.self.reason).toBeUndefined();
    expect(await bob.read()).toEqual([]);
  });

  test("still wakes after the broker was killed", async () => {
    const { world, ann, nth } = await pair();
    process.kill(await world.box.brokerPid(), "SIGKILL");
    await ann.send("bob", "hello");
    expect(contents((await nth(1)).messages)).toEqual(["hello"]);
  });

  test("holds wakes while paused, for one agent or all", async () => {
    const { world, ann, batches, nth } = await pair();
    const person = world.observe();
    for (const [round, [paused, resumed]] of [
      ["bob", "bob"],
      [undefined, undefined],
      [undefined, "bob"],
      ["bob", undefined],
    ].entries()) {
      await person.pause(paused);
      await ann.send("bob", "held");
      await settle(ann);
      expect(batches).toHaveLength(round);
      expect(await entryOf(person, "bob")).toMatchObject({ wakeable: false, paused: true, unread: 1 });
      await person.resume(resumed);
      await (await nth(round + 1)).confirm();
    }
  });
});

describe("the loop limit", () => {
  /** A host whose model answers whatever wakes it, in ever new words, until `turns` runs out. */
  function chatter(agent, to, state) {
    const waker = agent.wakeWith({
      async deliver(batch) {
        waker.status("busy");
        await batch.confirm();
        if (state.turns++ < state.most) state.last = await agent.send(to, `thanks, for the ${state.turns}th time`);
        waker.status("idle");
      },
    });
    return waker;
  }

  test.each([[["a", "b"]], [["a", "b", "c"]]])("ends a loop of %j, keeps the mail, and tells everyone", async (ids) => {
    const world = await createWorld();
    const agents = await Promise.all(ids.map((id) => world.join(id)));
    const state = { turns: 0, most: Infinity, last: undefined };
    for (const [n, agent] of agents.entries()) chatter(agent, ids[(n + 1) % ids.length], state);
    await agents[0].send("b", "hello");
    const stuck = await until("a hold", async () => (await agents[0].agents()).find(({ held }) => held > 0));
    await settle(agents[0]);
    expect(state.turns).toBe(50);
    expect(stuck).toMatchObject({
      unread: 1,
      wakeable: false,
      reason: expect.stringContaining("bridge-harness resume"),
    });
    expect(state.last.recipients[0].obstacle).toContain("bridge-harness resume");
    expect(agents[ids.indexOf(stuck.id)].takeNotices().join()).toContain("bridge-harness resume");
    expect((await world.run(["read", "--wait", "20"])).stdout).toContain("bridge-harness resume");

    await world.run(["resume"]);
    await expect.poll(() => state.turns).toBe(101);
  });

  test("leaves a 20-round exchange alone, again after each human prompt", async () => {
    const world = await createWorld();
    const [a, b] = [await world.join("a"), await world.join("b")];
    const state = { turns: 0, most: 39 };
    const [waker] = [chatter(a, "b", state), chatter(b, "a", state)];
    for (let prompt = 0; prompt < 3; prompt++) {
      state.turns = 0;
      waker.prompted();
      await a.send("b", "let us talk");
      await expect.poll(() => state.turns).toBe(40);
    }
  });

  test("ends a loop between programs too", async () => {
    const world = await createWorld();
    const limits = { hops: 6 };
    const [a, b] = [await world.join("a", { limits }), await world.join("b", { limits })];
    let handled = 0;
    a.listen(() => a.send("b", `${++handled}`));
    b.listen((message) => b.reply(message, `${++handled}`));
    await a.send("b", "go");
    await until("a hold", async () => (await a.agents()).some(({ held }) => held > 0));
    expect(handled).toBe(6);
  });
});

test("gives a listener a message again after its handler threw, and nothing out of order", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  const seen = [];
  bob.listen(({ content }) => {
    if (seen.push(content) === 1) throw new Error("not yet");
  });
  await Promise.all([ann.send("bob", "1"), ann.send("bob", "2")]);
  await expect.poll(() => seen).toEqual(["1", "1", "2"]);
});

test("lets other senders past a message that a listener keeps failing on, and says so on the roster", async () => {
  const world = await createWorld();
  const [ann, bob, cy] = [await world.join("ann"), await world.join("bob"), await world.join("cy")];
  bob.listen((message) => (message.from.id === "ann" ? Promise.reject(new Error("no")) : bob.reply(message, "yes")));
  await ann.send("bob", "poison");
  expect((await cy.ask("bob", "alive?")).answer.content).toBe("yes");
  await expect.poll(() => entryOf(ann, "bob")).toMatchObject({ unread: 1, reason: "its handler failed: no" });
});

test("lets a program that answers everything answer a notice", async () => {
  const world = await createWorld();
  const ann = await world.join("ann", { limits: { unreadDays: 1e-8 } });
  const bob = await world.join("bob");
  await ann.send("bob", "stale");
  await settle(ann);
  await bob.read();
  const [notice] = await ann.read({ waitMs: 30_000 });
  expect((await ann.reply(notice, "Noted")).recipients).toEqual([]);
});
