import { fileURLToPath } from "node:url";
import { connect } from "@bridge-harness/kit";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { brokers, defaultMosquitto, type Server } from "./servers.ts";

let sandbox: Sandbox;
let server: Server;

async function agent(id, options = {}) {
  const joined = await connect({ env: sandbox.env, cwd: sandbox.cwd, id, ...options });
  sandbox.defer(() => joined.close());
  return joined;
}

async function listener(id, env = {}) {
  const script = fileURLToPath(new URL("listener.mjs", import.meta.url));
  const child = sandbox.spawn(["node", script], { env: { BRIDGE_AGENT_ID: id, ...env } });
  await child.printed(/"ready".*\n/);
  const lines = () =>
    child.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const contents = () => lines().flatMap(({ content }) => content ?? []);
  return { child, id: lines()[0].ready, contents, got: (content) => child.printed(`"content":"${content}"}\n`) };
}

const numbers = (count) => Array.from({ length: count }, (_, n) => String(n));
const entryOf = async (observer, id) => (await observer.agents()).find((entry) => entry.id === id);

describe.each([...brokers, defaultMosquitto])("$name", (row) => {
  beforeEach(async () => {
    sandbox = await createSandbox();
    server = await row.start(sandbox);
  });

  afterEach(() => sandbox.close());

  test("gives an agent that was offline a backlog of 5,000 in order, its room mail among them", async () => {
    const [alice, away] = [await agent("alice"), await agent("bob")];
    await away.joinRoom("review");
    await away.close();
    await until("bob to be offline", async () => (await entryOf(alice, "bob")).status === "offline");

    const sent = numbers(5000);
    for (let start = 0; start < sent.length; start += 250) {
      const wave = sent.slice(start, start + 250).map((n) => alice.send(n % 50 ? "bob" : "room:review", n));
      for (const { recipients } of await Promise.all(wave)) {
        expect(recipients).toMatchObject([{ id: "bob", online: false, stored: true }]);
      }
    }
    expect(await entryOf(alice, "bob")).toMatchObject({ unread: 5000 });

    const bob = await listener("bob");
    await bob.got("4999");
    expect(bob.contents()).toEqual(sent);
    await expect.poll(() => entryOf(alice, "bob")).toMatchObject({ unread: 0 });
  }, 180_000);

  test("shows a killed reader as offline, frees its id at once, and gives it what it had not finished", async () => {
    const alice = await agent("alice");
    const first = await listener("bob", { HANG_AT: "10" });
    for (const n of numbers(20)) await alice.send("bob", n);
    await first.child.printed("hanging");
    await expect.poll(() => entryOf(alice, "bob")).toMatchObject({ unread: 10 });
    await first.child.kill("SIGKILL");
    // However slow the machine, no question that is asked after two seconds may be answered with "online".
    const due = performance.now() + 2000;
    await until("bob to be offline", async () => {
      const isDue = performance.now() > due;
      const { status } = await entryOf(alice, "bob");
      if (isDue) expect(status).toBe("offline");
      return status === "offline";
    });

    const second = await listener("bob", { HANG_AT: "10" });
    await second.child.printed("hanging");
    await second.child.kill("SIGKILL");
    const third = await listener("bob");
    await third.got("19");
    expect([second.id, third.id]).toEqual(["bob", "bob"]);
    expect([first, second, third].flatMap(({ contents }) => contents())).toEqual(numbers(20));
  });

  test("carries on through kill -9 of the broker during a stream of sends, as far as it declares", async () => {
    const [alice, bob] = [await agent("alice"), await listener("bob")];
    const { survivesServerCrash } = alice.connection.guarantees;
    const accepted = [];
    const afterCrash = [];
    for (let wave = 0; wave < 30; wave++) {
      const contents = numbers(20).map((n) => `${wave}.${n}`);
      const sends = Promise.allSettled(contents.map((content) => alice.send("id:bob", content)));
      if (wave === 10 || wave === 20) await server.kill().then(server.restart);
      for (const [index, { reason }] of (await sends).entries()) {
        // A server that forgot everything does not know bob until he is back, and says so.
        if (reason) expect([survivesServerCrash, reason.code]).toEqual([false, "UNKNOWN_RECIPIENT"]);
        else (wave > 20 ? afterCrash : accepted).push(contents[index]);
      }
    }
    await until("bob to be back", async () => (await entryOf(alice, "bob"))?.wakeable);
    await alice.send("bob", "end");
    await bob.got("end");

    const kept = accepted.filter((content) => survivesServerCrash || bob.contents().includes(content));
    expect(bob.contents()).toEqual([...kept, ...afterCrash, "end"]);
    await expect.poll(() => entryOf(alice, "bob")).toMatchObject({ unread: 0 });
  });

  test("puts five agents that start at once on an empty home on one bridge", async () => {
    const ids = ["a", "b", "c", "d", "e"];
    const listeners = await Promise.all(ids.map((id) => listener(id)));
    const { recipients } = await (await agent("alice")).send("*", "hello");
    expect(recipients.map(({ id, online }) => online && id).sort()).toEqual(ids);
    for (const each of listeners) await each.got("hello");
    const agentPids = listeners.map(({ child }) => child.process.pid);
    const others = () => sandbox.processes().flatMap(({ pid }) => (agentPids.includes(pid) ? [] : pid));
    await expect.poll(others).toEqual([await server.pid()]);
  });

  test("has one winner in each of 200 races for a name", async () => {
    const lane = async (label) => {
      const racers = await Promise.all([1, 2, 3].map((n) => agent(`${label}${n}`)));
      for (const race of numbers(50)) {
        const name = `${label}-prize-${race}`;
        const results = await Promise.allSettled(racers.map((racer) => racer.setName(name)));
        expect(results.map(({ reason }) => reason?.code ?? "won").sort()).toEqual(["NAME_TAKEN", "NAME_TAKEN", "won"]);
        expect(racers.filter(({ self }) => self.name === name)).toHaveLength(1);
      }
    };
    await Promise.all(["a", "b", "c", "d"].map(lane));
  }, 180_000);

  test("keeps apart projects, rooms and agents whose names hold dots, spaces, wildcards and accents", async () => {
    const names = ["a.b", "a/b", "a b", "a.*", "a.>", "a/#", "a/+", "+", ">", ".env", "Zo\u00eb #1"];
    const members = await Promise.all(names.map((name) => agent(name, { project: name })));
    const visitor = await agent("visitor");
    for (const member of members) for (const room of names) await member.joinRoom(room);
    for (const name of names) {
      await visitor.useProject(name);
      await visitor.send(name.normalize("NFD"), `to ${name}`);
      await visitor.send(`room:${name}`, `in ${name}`);
    }
    for (const [index, name] of names.entries()) {
      expect((await members[index].read()).map(({ content }) => content)).toEqual([`to ${name}`, `in ${name}`]);
      const { messages } = await visitor.history({ project: name, room: name });
      expect(messages.map(({ content }) => content)).toEqual([`in ${name}`]);
    }
  });
});
