import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { createSandbox } from "@bridge-harness/testing";
import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import mqtt from "mqtt";
import { describe, test } from "vitest";
import { type SecureServer, secret, secureBrokers, startMachine } from "./machines.ts";

const numbered = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => `message ${from + n}`);
const bytes = Buffer.from([0xff, 0x00, 0xfe, 0x7b]);

/** What a program that knows the secret, but not the protocol, might leave in bob's mailbox. */
const rawGarbage = {
  async tls({ port, ca }: SecureServer) {
    const nats = await connect({ servers: `127.0.0.1:${port}`, token: secret, tls: { caFile: ca } });
    for (const payload of [bytes, ""]) await jetstream(nats).publish("bridge.mail.bob", payload);
    await nats.close();
  },
  async mqtts({ port, ca }: SecureServer) {
    const login = { username: "bridge", password: secret, ca: readFileSync(ca) };
    const client = await mqtt.connectAsync(`mqtts://127.0.0.1:${port}`, login);
    await client.publishAsync("bridge/mail/bob/0/0/junk", bytes, { qos: 1, retain: true });
    await client.endAsync();
  },
};

// The tests mostly wait for a timeout or a process, so the brokers run side by side.
describe.concurrent.each(secureBrokers)("two machines on $name", ({ start }) => {
  async function setUp(onTestFinished) {
    const sandbox = await createSandbox();
    onTestFinished(() => sandbox.close());
    const server = await start(sandbox);
    return { server, here: await startMachine(sandbox, server), there: await startMachine(sandbox, server) };
  }

  test.for(["stall", "cut"] as const)(
    "exchange mail in private, and heal after a %s with nothing lost or doubled",
    async (fault, { expect, onTestFinished }) => {
      const { here, there } = await setUp(onTestFinished);
      const [alice, bob] = await Promise.all([here.startAgent("alice"), there.startAgent("bob")]);
      const sendBothWays = (texts: string[]) =>
        texts.flatMap((text) => [alice.call("send", "bob", text), bob.call("send", "alice", text)]);

      const sends = sendBothWays(numbered(0, 200));
      await Promise.race(sends);
      for (const { network } of [here, there]) network[fault]();
      sends.push(...sendBothWays(numbered(200, 250)));
      await expect.poll(() => here.network.turnedAway() + there.network.turnedAway()).toBeGreaterThan(0);
      for (const { network } of [here, there]) network.heal();
      await Promise.all([...sends, ...sendBothWays(numbered(250, 260))]);

      await expect
        .poll(async () => await bob.call("agents"))
        .toMatchObject([
          { id: "alice", name: "alice", status: "idle", unread: 0 },
          { id: "bob", name: "bob", status: "idle", unread: 0 },
        ]);
      await expect.poll(() => [alice.received, bob.received]).toEqual([numbered(0, 260), numbered(0, 260)]);
      for (const { network, sandbox } of [here, there]) {
        expect(network.traffic().toString("latin1")).not.toMatch(/s3cret|message \d/);
        expect(existsSync(join(sandbox.bridgeHome, "broker.db")), "fell back to a local broker").toBe(false);
      }
    },
  );

  test("keep presence and order with clocks ten minutes apart", async ({ expect, onTestFinished }) => {
    const { here, there } = await setUp(onTestFinished);
    const ahead = { CLOCK_SKEW_MS: "600000" };
    const bob = await there.startAgent("bob");
    const alice = await here.startAgent("alice", ahead);
    const statuses = async (viewer) => (await viewer.call("agents")).map(({ name, status }) => `${name} ${status}`);
    for (const viewer of [alice, bob]) await expect.poll(() => statuses(viewer)).toEqual(["alice idle", "bob idle"]);
    await expect(alice.call("setName", "bob")).rejects.toThrow("NAME_TAKEN");
    await expect(bob.call("setName", "alice")).rejects.toThrow("NAME_TAKEN");

    const dialogue = numbered(0, 6);
    for (const [turn, text] of dialogue.entries()) {
      const [speaker, name, listener] = turn % 2 === 0 ? [alice, "bob", bob] : [bob, "alice", alice];
      const { message } = await speaker.call("send", name, text);
      expect(Math.round((message.timestamp - Date.now()) / 600_000) + 0).toBe(speaker === alice ? 1 : 0);
      await expect.poll(() => listener.received.at(-1)).toBe(text);
    }
    for (const viewer of [alice, bob]) {
      expect((await viewer.call("history")).messages.map(({ content }) => content)).toEqual(dialogue);
    }

    await expect.poll(() => alice.call("agents")).toMatchObject([{ unread: 0 }, { unread: 0 }]);
    await bob.child.kill("SIGKILL");
    await expect.poll(() => statuses(alice)).toEqual(["alice idle", "bob offline"]);
    await alice.call("send", "bob", "before her clock was put right");
    await alice.child.kill("SIGKILL");
    await (await here.startAgent("alice")).call("send", "bob", "after it");
    const { received } = await there.startAgent("bob", ahead);
    await expect.poll(() => received).toEqual(["before her clock was put right", "after it"]);
  });

  test("set a foreign client's garbage aside, and deliver what follows", async ({ expect, onTestFinished }) => {
    const { server, here, there } = await setUp(onTestFinished);
    const [alice, bob] = await Promise.all([here.startAgent("alice"), there.startAgent("bob")]);
    const foreign = await selectBroker(here.sandbox.env)({ session: "foreign", limits: defaultLimits });
    here.sandbox.defer(() => foreign.close());
    async function litter() {
      await rawGarbage[server.scheme]?.(server);
      for (const body of ["not JSON", "null", '{"v":1,"kind":"message","content":7}', "[".repeat(100_000)]) {
        await foreign.mail.append({ id: randomUUID(), body, tags: [], text: "" }, ["bob"]);
      }
    }

    await litter();
    await alice.call("send", "bob", "while he listens");
    await expect.poll(() => bob.received).toEqual(["while he listens"]);
    expect((await bob.call("takeNotices")).join()).toContain("set aside");
    await expect.poll(() => foreign.mail.count(["bob"])).toEqual([0]);

    await bob.child.kill("SIGKILL");
    await litter();
    await alice.call("send", "bob", "while he is away");
    const { received } = await there.startAgent("bob");
    await expect.poll(() => received).toEqual(["while he is away"]);
    await expect.poll(() => foreign.mail.count(["bob"])).toEqual([0]);
    const { messages } = await alice.call("history");
    expect(messages.map(({ content }) => content)).toEqual(["while he listens", "while he is away"]);
  });
});
