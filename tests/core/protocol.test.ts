import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { contents, createWorld, entryOf, recordWakes } from "./world.ts";

const anything = { safeParse: (data) => ({ data }) };

/** A feature as another package would write it. */
const polls = {
  name: "polls",
  start(context) {
    const received = [];
    context.onDelivered((part) => received.push(part));
    return { ...context, received, votes: context.records("votes", anything) };
  },
};

const nested = (levels) => `${"[".repeat(levels)}${"]".repeat(levels)}`;

describe.each(brokers)("on $name", ({ start }) => {
  async function open() {
    const world = await createWorld();
    await start(world.box);
    const raw = await selectBroker(world.box.env)({ session: "raw", limits: defaultLimits });
    world.box.defer(() => raw.close());
    const ann = await world.join("ann", { features: [polls] });
    const { message: model } = await ann.send("ann", "a model");
    await ann.read();
    /** Mail from ann to bob, as some other release wrote it. */
    function forge(id, fields, edit = (body) => body) {
      const body = edit(
        JSON.stringify({ v: 1, ...model, id, to: { type: "agent", id: "bob", name: "bob" }, ...fields }),
      );
      return raw.mail.append({ id, body, tags: [], text: "" }, ["bob"]);
    }
    return { world, raw, ann, forge };
  }
  const nextOf = async (agent) => contents(await agent.read({ waitMs: 30_000 }));

  test("mail that requires what its reader lacks stays stored, later mail arrives, and its sender is told once", async () => {
    const { world, ann } = await open();
    const bob = await world.join("bob");
    const sent = await ann.feature(polls).send("bob", "Tabs or spaces?", { part: { options: 2 }, required: true });
    expect(sent.recipients[0].obstacle).toContain('it lacks "polls"');
    await ann.send("bob", "later");
    expect(contents(await bob.read())).toEqual(["later"]);
    expect(await nextOf(ann)).toEqual([expect.stringMatching(/"bob" cannot read your message.*"polls"/)]);
    expect((await ann.deliveries([sent.message]))[0].state).toBe("stored");

    await bob.close();
    const again = await world.join("bob");
    expect(await again.read()).toEqual([]);
    await again.close();
    const upgraded = await world.join("bob", { features: [polls] });
    expect(contents(await upgraded.read())).toEqual(["Tabs or spaces?"]);
    expect(upgraded.feature(polls).received).toEqual([{ options: 2 }]);
    expect(await entryOf(ann, "bob")).toMatchObject({ understands: expect.arrayContaining(["polls"]), unread: 0 });
    expect(await ann.read()).toEqual([]);
  });

  test.each([
    ["an unknown kind", { kind: "ballot" }],
    ["a newer version", { v: 2 }],
  ])("mail of %s stays stored until it expires, and its sender hears of both", async (_name, fields) => {
    const { world, ann, forge } = await open();
    const bob = await world.join("bob");
    await forge("future", { ...fields, expiresAt: Date.now() + 60_000 });
    await ann.send("bob", "later");
    expect(contents(await bob.read())).toEqual(["later"]);
    expect(await nextOf(ann)).toEqual([expect.stringContaining('"bob" cannot read your message future')]);
    expect((await entryOf(ann, "bob")).unread).toBe(1);

    await forge("stale", { ...fields, expiresAt: 1 });
    expect(await bob.read()).toEqual([]);
    const heard = [];
    await expect
      .poll(async () => heard.push(...contents(await ann.read())) && heard)
      .toContainEqual(expect.stringContaining('stale to "bob" expired unread'));
  });

  test("no record of a newer version stops an agent from connecting, and none is overwritten", async () => {
    const { world, raw, ann } = await open();
    const newer = JSON.stringify({ v: 99, from: "the future" });
    const keys = [
      ["swept", "finished"],
      ["agent", "bob"],
      ["name", "bob"],
      ["wakes", "*"],
      ["agent", "other"],
    ];
    // A sweep that is under way would end by writing its own record.
    await expect.poll(() => raw.records.get(["swept", "finished"])).toBeDefined();
    for (const key of keys) await raw.records.put(key, newer);
    const bob = await world.join("bob");
    await ann.send("bob", "hello");
    await bob.send("ann", "hello back");
    expect([await nextOf(bob), await nextOf(ann)]).toEqual([["hello"], ["hello back"]]);
    expect(bob.takeNotices()).toEqual([expect.stringContaining("Upgrade this one")]);
    await bob.close();
    for (const key of keys) expect(await raw.records.get(key)).toBe(newer);
  });

  test("a feature has records, claims and watches of its own", async () => {
    const { world, ann } = await open();
    const [mine, theirs] = [ann, await world.join("bob", { features: [polls] })].map((agent) => agent.feature(polls));
    let changes = 0;
    await theirs.votes.watch(() => changes++);
    await mine.votes.put(["tabs", "ann"], { weight: 1 });
    await expect.poll(() => changes).toBeGreaterThan(0);
    expect(await theirs.votes.list(["tabs"])).toMatchObject([{ weight: 1 }]);
    expect(await theirs.records("agent", anything).list()).toEqual([]);
    expect([await mine.claim(["count"]), await theirs.claim(["count"])]).toEqual([true, false]);
    await mine.release(["count"]);
    expect(await theirs.claim(["count"])).toBe(true);
    expect(() => ann.feature({ ...polls, name: "other" })).toThrow(/joined without "other"/);
  });

  test("data that nests too deeply is refused, and from another sender is set aside without blocking the rest", async () => {
    const { world, ann, forge } = await open();
    const bob = await world.join("bob");
    const { nth } = recordWakes(bob);
    const circular = [];
    circular.push(circular);
    for (const data of [JSON.parse(nested(101)), JSON.parse(nested(4100)), circular]) {
      await expect(ann.send("bob", "deep", { data })).rejects.toThrow(/INVALID_INPUT.*100 levels/);
    }
    await forge("deep", { data: "here" }, (body) => body.replace('"here"', nested(4100)));
    await forge("odd", { hops: -1 });
    await ann.send("bob", "next", { data: JSON.parse(nested(100)) });
    expect((await nth(1)).text).toContain("next");
    expect(bob.takeNotices()).toEqual([expect.stringMatching(/from "ann" that cannot be shown.*set aside/)]);
    await expect.poll(() => ann.self.unread).toBe(2);
    expect(contents(await ann.read())).toEqual(Array(2).fill(expect.stringContaining("was set aside unread")));
    expect(contents((await ann.history({ from: "ann" })).messages)).toEqual(["a model", "next"]);
  });
});

test("an agent is connected while housekeeping is still waiting for the broker", async () => {
  const world = await createWorld();
  let sweeping = false;
  async function broker(options) {
    const real = await selectBroker(world.box.env)(options);
    function get(key) {
      if (key[0] !== "swept") return real.records.get(key);
      sweeping = true;
      return new Promise(() => {});
    }
    return { ...real, records: { ...real.records, get } };
  }
  const ann = await world.join("ann", { broker });
  await expect.poll(() => sweeping).toBe(true);
  await ann.send("ann", "hello");
  expect(contents(await ann.read())).toEqual(["hello"]);
});
