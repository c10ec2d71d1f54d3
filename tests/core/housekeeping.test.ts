import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, entryOf } from "./world.ts";

const dayMs = 86_400_000;
const lasting = (seconds) => ({ limits: { unreadDays: seconds / 86_400 } });
const names = async (bridge, all = true) => (await bridge.agents({ all })).map(({ name }) => name).sort();

describe.each(brokers)("on $name", ({ name: brokerName, start }) => {
  async function open() {
    const world = await createWorld();
    await start(world.box);
    const connector = selectBroker(world.box.env);
    const raw = await connector({ session: "raw", limits: defaultLimits });
    world.box.defer(() => raw.close());
    const record = async (...key) => JSON.parse((await raw.records.get(key)) ?? "null");
    const put = (key, value) => raw.records.put(key, JSON.stringify({ v: 1, ...value }));
    const sweptAt = async () => (await record("swept", "finished"))?.at ?? 0;
    return {
      ...world,
      raw,
      record,
      put,
      sweptAt,
      count: async (id) => (await raw.mail.count([id]))[0],
      /** An agent that has ended. */
      async ended(id, options = {}, rooms = []) {
        const agent = await world.join(id, options);
        for (const room of rooms) await agent.joinRoom(room);
        await agent.close();
      },
      age: async (id, days) =>
        put(["agent", id], { ...(await record("agent", id)), seenAt: Date.now() - days * dayMs }),
      /** One whole sweep from now on, by a client that keeps things for only a second. */
      async sweep() {
        const since = Date.now();
        const sweeper = await world.join("sweeper", { ...lasting(1), project: "elsewhere", temporary: true });
        await until("a sweep", async () => (await sweptAt()) >= since);
        await sweeper.close();
      },
      /** The real broker, with some of its parts replaced. */
      altered: (change) => async (options) => {
        const real = await connector(options);
        const bound = (part) =>
          new Proxy(part, { get: (_, key) => (typeof part[key] === "function" ? part[key].bind(part) : part[key]) });
        const changes = change(real);
        const part = (name) => new Proxy(bound(real[name]), { get: (own, key) => changes[name]?.[key] ?? own[key] });
        return { ...real, mail: part("mail"), records: part("records") };
      },
    };
  }

  test("a client with short limits takes neither the mail nor the rooms of others", async () => {
    const world = await open();
    await world.ended("bob", {}, ["review"]);
    await world.ended("quiet", {}, ["review"]);
    await world.ended("old");
    await world.put(["agent", "old"], { ...(await world.record("agent", "old")), v: 1, unreadDays: undefined });
    const ann = await world.join("ann");
    await ann.send("bob", "for a week");
    for (const id of ["bob", "quiet", "old"]) await world.age(id, 6);
    await world.sweep();
    expect(await names(ann)).toEqual(["ann", "bob", "old", "quiet"]);
    const bob = await world.join("bob");
    expect([contents(await bob.read()), bob.self.rooms]).toEqual([["for a week"], ["lobby", "review"]]);

    for (const id of ["quiet", "old"]) await world.age(id, 8);
    await world.sweep();
    expect(await names(ann)).toEqual(["ann", "bob"]);
  });

  test("direct mail keeps an agent, any mail keeps a person, and room mail outlasts its retired reader", async () => {
    const world = await open();
    await world.ended("awaited");
    await world.ended("bystander");
    await world.ended("patient", { limits: { unreadDays: 30 }, project: "elsewhere" });
    await world.ended("person", { host: "human" });
    const ann = await world.join("ann");
    await ann.send("awaited", "for you");
    await ann.send("*", "for all");
    for (const id of ["awaited", "bystander", "patient", "person"]) await world.age(id, 8);
    await world.sweep();
    expect(await names(ann)).toEqual(["ann", "awaited", "patient", "person"]);
    expect((await ann.send("*", "later")).recipients.map(({ id }) => id).sort()).toEqual(["awaited", "person"]);
    expect(contents(await (await world.join("bystander")).read())).toEqual(["for all"]);
  });

  test("short-lived mail expires on time behind a long backlog", async () => {
    const world = await open();
    await world.ended("bob");
    const [ann, hasty] = [await world.join("ann"), await world.join("hasty", lasting(1))];
    await Promise.all(Array.from({ length: 300 }, (_, n) => ann.send("bob", `${n}`)));
    const { message } = await hasty.send("bob", "soon stale");
    await until("it to expire", async () => (await world.count("bob")) === 300);
    expect(Date.now()).toBeGreaterThanOrEqual(message.expiresAt);
  });

  test("a sweep does not download the same mail again until some of it is due", async () => {
    const world = await open();
    await world.ended("bob");
    await (await world.join("ann")).send("bob", "for a week");
    const opened = [];
    const broker = world.altered((real) => ({
      mail: { consume: (mailbox, signal) => opened.push(mailbox) && real.mail.consume(mailbox, signal) },
    }));
    await world.sweep();
    const since = Date.now();
    await world.join("cat", { ...lasting(1), broker });
    await until("two seconds of sweeps", async () => (await world.sweptAt()) > since + 2000);
    expect(opened).toEqual(["cat"]);
  });

  test.each([
    ["ahead", 30],
    ["behind", -30],
  ])("a client whose clock is a month %s deletes nothing, hides nobody and stops no sweep", async (_, days) => {
    const world = await open();
    await world.ended("bob");
    const ann = await world.join("ann");
    await ann.send("bob", "from ann");
    const shift = await world.box.write("shift.mjs", `const now = Date.now; Date.now = () => now() + ${days * dayMs};`);
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(shift)}`, BRIDGE_AGENT_ID: "skewed" };
    await world.raw.records.put(["swept", "finished"], undefined);
    expect((await world.run(["send", "--to", "bob", "from afar"], { env })).code).toBe(0);
    expect(await world.sweptAt()).toBeGreaterThan(0);
    const listed = JSON.parse((await world.run(["agents", "--json"], { env })).stdout);
    expect(listed.map(({ id }) => id)).toContain("bob");
    expect((await ann.agents()).length).toBe(listed.length);
    expect(await world.sweptAt()).toBeLessThanOrEqual(Date.now());
    await world.sweep();
    expect(contents(await (await world.join("bob")).read())).toEqual(["from ann", "from afar"]);
  });

  test("clients that leave at once finish a sweep between them, and mark it done only then", async () => {
    const world = await open();
    const profile = { host: "pi", project: "project", rooms: [], cwd: "/", seenAt: 1 };
    for (let n = 0; n < 20; n++) await world.put(["agent", `gone-${n}`], { ...profile, id: `gone-${n}`, name: "gone" });
    const broker = world.altered((real) => ({
      records: {
        async put(key, value) {
          if (key[0] === "agent" && value === undefined) await sleep(300);
          await real.records.put(key, value);
        },
      },
    }));
    const left = async () => (await world.raw.records.list(["agent"])).length - 1;
    await world.ended("command", { broker, sendOnly: true });
    expect(await left()).toBeGreaterThan(0);
    expect(await world.sweptAt()).toBe(0);
    await until("the sweep to be done", () => world.ended("command", { broker, sendOnly: true }).then(world.sweptAt));
    expect(await left()).toBe(0);
  });

  test("a mailbox that cannot be opened, and odd records, do not stop a sweep", async () => {
    const world = await open();
    for (const id of ["broken", "gone"]) await world.ended(id);
    await world.raw.mail.append({ id: "noise", body: "{", tags: [], text: "" }, ["broken", "gone"]);
    for (const table of ["agent", "told", "mailbox"]) await world.raw.records.put([table, "odd"], "{");
    await world.put(["told", "odd-key"], { id: "", expiresAt: 1 });
    for (const id of ["broken", "gone"]) await world.age(id, 8);
    const broker = world.altered((real) => ({
      mail: {
        consume(mailbox, signal) {
          if (mailbox === "broken") throw new Error("a bad block");
          return real.mail.consume(mailbox, signal);
        },
      },
    }));
    const ann = await world.join("ann", { ...lasting(1), broker });
    await expect.poll(() => names(ann)).toEqual(["ann", "broken"]);
    await expect.poll(() => world.count("gone")).toBe(0);
    expect(ann.takeNotices()).toContainEqual(expect.stringContaining("Could not expire old mail"));
  });

  test("nothing is left of a retired agent, or of the notices that came for it afterwards", async () => {
    const world = await open();
    await world.ended("bob");
    const gone = await world.join("gone", lasting(1));
    await world.raw.mail.append({ id: "noise", body: "{", tags: [], text: "" }, ["gone"]);
    await until("noise to be set aside", () => world.record("set-aside", "gone"));
    await gone.setName("renamed");
    await gone.joinRoom("review");
    await gone.pause("renamed");
    await gone.reserve(["a.ts"], { minutes: 0.01 });
    await world.put(["told", "gone"], { id: "gone", expiresAt: 1 });
    await world.put(["told", "later"], { id: "later", expiresAt: Date.now() + dayMs });
    const sender = await world.join("gone", { sendOnly: true });
    await sender.send("bob", "never read");
    await Promise.all([gone.close(), sender.close()]);
    const ann = await world.join("ann", lasting(1));
    const tables = ["agent", "name", "member", "wakes", "set-aside", "reservation", "told", "mailbox"];
    const traces = async () =>
      (await Promise.all(tables.map((table) => world.raw.records.list([table]))))
        .flat()
        .filter((text) => text.includes('"gone"') || text.includes('"body"'));
    await expect.poll(traces).toEqual([]);

    await ann.forget("bob");
    const { messages } = await ann.history({ search: "never be read" });
    expect(messages).toMatchObject([{ kind: "notice", to: { id: "gone" } }]);
    await expect.poll(() => world.count("gone")).toBe(0);
    await expect.poll(traces).toEqual([]);
    expect(await world.record("told", "later")).not.toBeNull();
  });

  test("forget retires an offline agent at once and tells its senders why, and refuses an online one", async () => {
    const world = await open();
    await world.ended("bob-1", { name: "bob" }, ["review"]);
    const ann = await world.join("ann");
    const { message } = await ann.send("bob", "are you there?");
    await ann.send("*", "anyone?");
    const done = await world.run(["forget", "Bob", "--json"]);
    expect(JSON.parse(done.stdout)).toEqual({ id: "bob-1", name: "bob", discarded: 2 });
    expect(contents(await ann.read())).toEqual([expect.stringMatching(`${message.id}.*removed from the bridge`)]);
    expect([await names(ann), await world.count("bob-1")]).toEqual([["ann"], 0]);
    await expect(ann.send("room:review", "hi")).rejects.toThrow(/UNKNOWN_ROOM/);
    await expect(ann.forget("bob")).rejects.toThrow(/UNKNOWN_RECIPIENT/);
    await expect(world.observe().forget("ann")).rejects.toThrow(/AGENT_ONLINE.*"ann" is online/);
    expect((await world.join("bob-2", { defaultName: "bob" })).self.name).toBe("bob");
  });

  test("an agent that comes back while it is being retired keeps its name and rooms", async () => {
    const world = await open();
    await world.ended("bob", {}, ["review"]);
    const broker = world.altered((real) => ({
      records: {
        async put(key, value) {
          if (key[0] === "agent" && value === undefined) await world.join("bob");
          await real.records.put(key, value);
        },
      },
    }));
    const ann = await world.join("ann", { broker });
    await expect(ann.forget("bob")).rejects.toThrow(/AGENT_ONLINE/);
    expect(await ann.whoIsIn("review")).toMatchObject([{ name: "bob", rooms: ["lobby", "review"] }]);
  });

  test("a temporary agent stays out of history and suggestions, and is retired when it leaves", async () => {
    const world = await open();
    const [ann, probe] = [await world.join("ann"), await world.join("probe", { temporary: true })];
    const followed = [];
    await ann.followHistory({}, ({ content }) => followed.push(content));
    const { message } = await probe.send("*", "testing");
    await ann.send("probe", "real");
    expect(contents(await ann.read())).toEqual(["testing"]);
    await expect(ann.send("prob", "hi")).rejects.toThrow(/There are no others yet/);
    await expect.poll(() => followed).toEqual(["real"]);
    const shown = async (query) => contents((await ann.history(query)).messages);
    expect([await shown({}), await shown({ room: "lobby", project: "project" })]).toEqual([["real"], []]);

    await probe.close();
    expect(await entryOf(ann, "probe")).toBeUndefined();
    expect(contents(await ann.read())).toEqual([expect.stringContaining("was temporary, and has left")]);
    expect([await shown({ from: "id:probe" }), (await ann.message(message.id)).content]).toEqual([
      ["testing"],
      "testing",
    ]);
    expect((await world.run(["log", "--temporary"])).stdout).toContain("testing");
  });

  test("many rooms cost few profile writes, and are all there for every reader and after a crash", async () => {
    const world = await open();
    const written = [];
    const broker = world.altered((real) => ({
      records: { put: (key, value) => written.push(key[0]) && real.records.put(key, value) },
    }));
    const ann = await world.join("ann", { broker });
    const rooms = Array.from({ length: 100 }, (_, n) => `room-${n}`);
    for (const room of rooms) await ann.joinRoom(room);
    const midway = await world.record("agent", "ann");
    expect(written.filter((table) => table === "member")).toHaveLength(101);
    expect(written.filter((table) => table === "agent").length).toBeLessThan(50);
    const all = ["lobby", ...rooms].sort();
    expect((await entryOf(ann, "ann")).rooms.toSorted()).toEqual(all);
    const bob = await world.join("bob");
    await expect.poll(async () => (await entryOf(bob, "ann")).rooms.toSorted()).toEqual(all);

    await ann.close();
    await world.put(["agent", "ann"], midway);
    expect((await world.join("ann")).self.rooms.toSorted()).toEqual(all);
  });

  test("a mistyped name counts no mail, and a room send reads no profile", async () => {
    const world = await open();
    const bob = await world.join("bob");
    await bob.setName("robert");
    await bob.close();
    const asked = [];
    const broker = world.altered((real) => ({
      mail: { count: (ids) => asked.push("count") && real.mail.count(ids) },
      records: { get: (key) => asked.push(key[0]) && real.records.get(key) },
    }));
    const ann = await world.join("ann", { broker });
    asked.length = 0;
    expect((await ann.send("*", "hi")).recipients).toMatchObject([{ name: "robert", online: false }]);
    expect(asked).not.toContain("agent");
    await expect(ann.send("robret", "hi")).rejects.toThrow(/Did you mean "robert"/);
    expect(asked).not.toContain("count");
  });

  test("offline members share one copy of a long room message, and each gets it whole and in order", async () => {
    const world = await open();
    for (const id of ["bob", "cat"]) await world.ended(id);
    const ann = await world.join("ann");
    const long = Array.from({ length: 12 }, (_, n) => `${n} ${'"é'.repeat(100_000)}`);
    const texts = ["before", ...long, "after"];
    const sent = await Promise.all(texts.map((text) => ann.send("*", text, { data: text.length })));
    const copiesBodies = brokerName !== "embedded";
    expect(await world.raw.records.list(["body-expiry"])).toHaveLength(copiesBodies ? long.length : 0);
    async function drain(agent) {
      const got = [];
      while (got.length < texts.length) got.push(...(await agent.read({ waitMs: 30_000 })));
      return got;
    }
    const digest = (messages) => messages.map(({ id, content, data }, n) => [id, content === texts[n], data]);
    const whole = digest(sent.map(({ message }) => message));
    expect(digest(await drain(await world.join("bob")))).toEqual(whole);
    expect(digest(await drain(await world.join("cat")))).toEqual(whole);
  });

  test("a shared body goes when its message expires", async () => {
    const world = await open();
    for (const id of ["bob", "cat"]) await world.ended(id);
    await (await world.join("ann", lasting(1))).send("*", "x".repeat(5000));
    const left = async () => [...(await world.raw.records.list(["body"])), await world.count("bob")];
    await expect.poll(left).toEqual([0]);
    await expect.poll(() => world.raw.records.list(["body-expiry"])).toEqual([]);
  });
});
