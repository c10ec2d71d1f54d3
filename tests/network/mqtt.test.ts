import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { brokerFromEnvironment, createMqttBroker } from "@bridge-harness/broker-mqtt";
import { connect as joinBridge } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeCertificate } from "./certificates.ts";
import { letter, numbered, openSandbox, read, session, setUp } from "./mqtt-fixture.ts";
import { startNetwork } from "./proxy.ts";

test("a default Mosquitto holds a full mailbox of 10,000 in order, and the next is refused", async () => {
  const { connect, server } = await setUp();
  const [sender, reader] = [await connect(), await connect()];
  const results = await Promise.all(numbered(10_001).map((body) => sender.mail.append(letter(body), ["bob"])));
  expect(results.flatMap(({ full }, index) => (full.length > 0 ? [index] : []))).toEqual([10_000]);
  expect(await reader.mail.count(["nobody", "bob"])).toEqual([0, 10_000]);
  expect(await read(reader, "bob", 10_000)).toEqual(numbered(10_000));
  expect(server.log(), "the replay did overflow").toContain("messages are being dropped");
});

test("a reader for whom the server discards mail is disconnected, and never skips a letter", async () => {
  const { connect, server, sandbox } = await setUp();
  const network = await startNetwork(sandbox, server.port);
  const [sender, slow] = [await connect(), await connect({ url: `mqtt://127.0.0.1:${network.port}` })];
  const [sent, received] = [numbered(8_000, 2_000), [] as string[]];
  const reading = read(slow, "bob", Infinity, received).catch((error) => error);
  await sender.mail.append(letter("first"), ["bob"]);
  await expect.poll(() => received.length).toBe(1);
  network.stall();
  await Promise.all(sent.map((body) => sender.mail.append(letter(body), ["bob"])));
  network.heal({ thaw: true });
  await sender.mail.append(letter("last"), ["bob"]);

  expect(await reading).toMatchObject({ code: "BROKER_UNREACHABLE" });
  expect(received.slice(1).map(Number)).toEqual(numbered(received.length - 1).map(Number));
});

test("a retry adds nothing when the first try was cut before the log, and its letter is already read", async () => {
  const { connect, stranger } = await setUp();
  const [broker, other, sent] = [await connect(), await stranger(), letter("once")];
  await broker.mail.append(sent, ["bob"]);
  await read(broker, "bob", 1);
  await broker.mail.ack("bob", [sent.id]);
  const logged = () => [...other.seen.keys()].filter((topic) => topic.startsWith("bridge/log/"));
  await expect.poll(logged).toHaveLength(1);
  await other.put(logged()[0], "");

  expect(await (await connect()).mail.append({ ...sent, fresh: false }, ["bob"])).toEqual({ full: [] });
  expect(await broker.mail.count(["bob"])).toEqual([0]);
  expect((await broker.log.page({ limit: 10 })).entries).toEqual([{ id: sent.id, body: "once" }]);
});

test("history from several writers pages back in the order that it was written", async () => {
  const { connect } = await setUp({ recommended: true });
  const writers = [await connect(), await connect(), await connect()];
  const sent = numbered(900, 1_000);
  await Promise.all(sent.map((body, n) => writers[n % 3].mail.append(letter(body), [])));
  await writers[0].close();
  const pages = [await writers[1].log.page({ limit: 20 })];
  while (pages[0].next) pages.unshift(await writers[2].log.page({ limit: 20, before: pages[0].next }));
  const found = pages.flatMap(({ entries }) => entries.toReversed()).map(({ body }) => Number(body));
  expect(pages.length).toBeGreaterThan(1);
  for (const writer of [0, 1, 2]) {
    expect(found.filter((n) => n % 3 === writer)).toEqual(sent.map(Number).filter((n) => n % 3 === writer));
  }
});

test("history pages across days, and a day past retention leaves no topic behind", async () => {
  const { connect, stranger } = await setUp({ recommended: true });
  const [broker, other] = [await connect(), await stranger()];
  async function logOnDay(day: number) {
    // The shared clock is this record's start plus its age.
    const format = JSON.stringify({ version: 1, since: Date.now() + day * 86_400_000 });
    await other.put("bridge/format", format, { messageExpiryInterval: 2_000_000_000 });
    await (await connect()).mail.append(letter(`day ${day}`), []);
  }
  async function pageThrough(before?: string): Promise<string[]> {
    const { entries, next } = await broker.log.page({ limit: 1, before });
    return [...entries.map(({ body }) => body), ...(next ? await pageThrough(next) : [])];
  }
  const stored = (kind: string) =>
    [...other.seen].filter(([topic, text]) => text && topic.startsWith(`bridge/${kind}`));

  await logOnDay(0);
  await expect.poll(() => stored("swept")).toHaveLength(1);
  for (const day of [10, 20]) await logOnDay(day);
  expect(await pageThrough()).toEqual(["day 20", "day 10", "day 0"]);

  await logOnDay(31);
  await expect.poll(() => pageThrough()).toEqual(["day 31", "day 20", "day 10"]);
  await expect.poll(() => ["log", "segments", "hours"].map((kind) => stored(kind).length)).toEqual([3, 3, 3]);
});

test("setting a running sender's clock does not move its stamps", async () => {
  const { connect, stranger } = await setUp();
  const [broker, other] = [await connect(), await stranger()];
  const before = Date.now();
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(before - 40 * 86_400_000);
  await broker.mail.append(letter("now"), ["bob"]);
  vi.useRealTimers();
  const stamp = () => [...other.seen].find(([topic]) => topic.startsWith("bridge/mail/"))?.[1].split("\n")[0];
  await expect.poll(() => Math.abs(Number(stamp()) / 1_000 - before)).toBeLessThan(600_000);
});

test("a holder that slept past its heartbeat ends its connection instead of trusting its claims", async () => {
  const broker = await (await setUp()).connect();
  await broker.claims.claim(["name"], "held");
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 20_000);
  await expect(broker.claims.claim(["name"], "held")).rejects.toThrow(/BROKER_UNREACHABLE.*heartbeat/);
});

test("garbage beside every kind of topic changes no answer", async () => {
  const { connect, stranger } = await setUp();
  const [broker, other] = [await connect(), await stranger()];
  await broker.claims.claim(["name"], "held");
  await broker.mail.append(letter("before"), ["bob"]);
  await expect.poll(() => [...other.seen.keys()].some((topic) => topic.startsWith("bridge/log/"))).toBe(true);
  const junk = [Buffer.from([0xff, 0, 0xfe]), "null", '{"session":1}', "9".repeat(16)];
  for (const topic of [...other.seen.keys()]) {
    await Promise.all(junk.map((payload, n) => other.put(topic.replace(/[^/]+$/, `Junk ${n}`), payload)));
  }

  const later = await connect();
  await later.mail.append(letter("after"), ["bob"]);
  expect(await later.mail.count(["bob"])).toEqual([2]);
  expect(await read(later, "bob", 2)).toEqual(["before", "after"]);
  expect(await later.claims.notes([["name"]])).toEqual(["held"]);
  expect((await later.log.page({ limit: 10 })).entries.map(({ body }) => body)).toEqual(["after", "before"]);
});

test("an idle agent is sent nobody's heartbeat", async () => {
  const { connect, server } = await setUp({ config: "log_type all" });
  for (const name of numbered(8)) await (await connect()).claims.claim([name], "online");
  const heartbeats = (verb: string) => server.log().match(new RegExp(`${verb} PUBLISH .*'bridge/alive/`, "g")) ?? [];
  await expect.poll(() => heartbeats("Received").length).toBeGreaterThanOrEqual(16);
  expect(heartbeats("Sending")).toEqual([]);
});

test("the recommended configuration keeps mail through a restart", async () => {
  const { connect, server } = await setUp({ recommended: true });
  await (await connect()).mail.append(letter("kept"), ["bob"]);
  await server.kill("SIGTERM");
  await server.restart();
  expect(await read(await connect(), "bob", 1)).toEqual(["kept"]);
});

test("an agent keeps its id when a crash brings back a save in which a dead process has it", async () => {
  const { server, sandbox } = await setUp({ recommended: true });
  const options = { env: { ...sandbox.env, ...server.env }, cwd: sandbox.cwd, id: "bob" };
  const store = join(sandbox.root, `${readdirSync(sandbox.root).find((name) => name.startsWith("mosquitto-"))}`);
  const file = join(store, "mosquitto.db");
  const predecessor = await joinBridge(options);
  const joinedAt = Date.now();
  await until("a save", () => statSync(file, { throwIfNoEntry: false })?.mtimeMs > joinedAt + 100);
  const saved = readFileSync(file);
  await predecessor.close();
  const bob = await joinBridge(options);
  sandbox.defer(() => bob.close());

  await server.kill();
  writeFileSync(file, saved);
  await server.restart();
  await until("bob to be back", () => bob.agents().catch(() => undefined));
  expect(bob.self).toMatchObject({ id: "bob", name: "bob" });
});

// Mosquitto takes the expiry off a message that is in its last second when the server starts.
test("a dead holder whose heartbeat has lost its expiry holds nothing", async () => {
  const { connect, stranger } = await setUp();
  const other = await stranger();
  const holder = await connect();
  await holder.claims.claim(["name"], "dead");
  const left = () => [...other.seen].filter(([topic, text]) => /^bridge\/(alive|claims)\//.test(topic) && text);
  await expect.poll(() => left().some(([, text]) => text.includes("dead"))).toBe(true);
  const saved = left();
  await holder.close();
  await expect.poll(left).toEqual([]);
  for (const [topic, text] of saved) await other.put(topic, text);
  expect(saved).toHaveLength(2);
  expect(await (await connect()).claims.claim(["name"], "living")).toBe(true);
});

test("what has lost its expiry neither stops the hourly sweep nor outlasts it", async () => {
  const { connect, stranger } = await setUp();
  const { put, seen } = await stranger();
  const hour = Math.floor(Date.now() / 3_600_000) - 12;
  const tombstone = `bridge/acked/${hour % 24}/bob/letter`;
  await put("bridge/swept", String(hour));
  await put(tombstone, "1");
  await (await connect()).mail.append(letter("new"), []);
  await expect.poll(() => Number(seen.get("bridge/swept"))).toBeGreaterThan(hour);
  expect(seen.get(tombstone)).toBe("");
});

test("two prefixes on one server share nothing", async () => {
  const { connect } = await setUp();
  const [red, blue] = [await connect({ prefix: "teams/red/" }), await connect({ prefix: "teams/blue" })];
  await red.mail.append(letter("red"), ["bob"]);
  expect([await red.claims.claim(["bob"], "red"), await blue.claims.claim(["bob"], "blue")]).toEqual([true, true]);
  expect([await red.mail.count(["bob"]), await blue.mail.count(["bob"])]).toEqual([[1], [0]]);
});

test("a newer format is refused and left untouched", async () => {
  const { connect, stranger } = await setUp();
  await (await stranger()).put("bridge/format", '{"version":3}');
  await expect(connect()).rejects.toThrow(/UNSUPPORTED_VERSION.*format 3.*Upgrade/);
  const { seen } = await stranger();
  await expect.poll(() => [...seen]).toEqual([["bridge/format", '{"version":3}']]);
});

test.each([
  ["retain_available false", /BROKER_REFUSED.*retain/i],
  ["max_qos 0", /BROKER_REFUSED.*QoS/],
  ["max_packet_size 100000", /BROKER_REFUSED.*messageBytes/],
])("a server with `%s` is refused with the cause", async (config, cause) => {
  await expect((await setUp({ config })).connect()).rejects.toThrow(cause);
});

test("a message over the server's own size limit is refused for good, and never arrives", async () => {
  const { connect } = await setUp({ config: "message_size_limit 10000" });
  await expect((await connect()).mail.append(letter("x".repeat(20_000)), ["bob"])).rejects.toThrow(/REFUSED.*limit/);
  const broker = await connect();
  await broker.mail.append(letter("small"), ["bob"]);
  expect(await read(broker, "bob", 1)).toEqual(["small"]);
});

test("an idle connection outlasts a short keep-alive that the server sets", async () => {
  const { connect } = await setUp({ config: "max_keepalive 10" });
  const broker = await connect();
  expect(await Promise.race([broker.closed, sleep(25_000, "open")])).toBe("open");
});

test("a user is held to the prefix that the server's access list gives", async () => {
  const acl = await (await openSandbox()).write("acl", "topic readwrite red/#\n");
  const { connect } = await setUp({ config: `acl_file ${acl}` });
  expect((await connect({ prefix: "red" })).description).toContain("red/");
  await expect(connect({ prefix: "blue" })).rejects.toThrow(/BROKER_REFUSED.*read and write blue\/#/);
});

test("a client certificate logs in, and its absence is named", async () => {
  const files = await openSandbox();
  const [own, client] = [await makeCertificate(files, "server"), await makeCertificate(files, "client")];
  const { server } = await setUp({
    config: `certfile ${own.cert}\nkeyfile ${own.key}\ncafile ${client.cert}\nrequire_certificate true`,
  });
  const url = `mqtts://127.0.0.1:${server.port}`;
  const env = { BRIDGE_TLS_CA: own.cert, BRIDGE_TLS_CERT: client.cert, BRIDGE_TLS_KEY: client.key };
  const broker = await brokerFromEnvironment({ url, env })(session());
  expect(await broker.claims.claim(["me"], "here")).toBe(true);
  await broker.close();
  const anonymous = createMqttBroker({ url, tls: { ca: own.cert } });
  await expect(anonymous(session())).rejects.toThrow(/BRIDGE_TLS_CERT/);
});

test.each([
  [{ url: "mqtt://me:s3cret@" }, /URL is not valid/],
  [{ env: { BRIDGE_PREFIX: "a/#" } }, /prefix "a\/#" is not a topic/],
  [{ env: { BRIDGE_TLS_CA: import.meta.filename } }, /mqtt:\/\/ URL is not encrypted/],
  [{ url: "mqtts://127.0.0.1", env: { BRIDGE_TLS_CERT: import.meta.filename } }, /both BRIDGE_TLS_CERT and/],
  [
    { url: "mqtts://127.0.0.1", env: { BRIDGE_TLS_CA: `${import.meta.filename}.missing` } },
    /BRIDGE_TLS_CA cannot be read: ENOENT/,
  ],
  [
    { url: "mqtts://127.0.0.1", env: { BRIDGE_TLS_CA: "-----BEGIN PRIVATE KEY-----s3cret" } },
    /BRIDGE_TLS_CA cannot be read: it holds PEM/,
  ],
])("settings that cannot work are refused before connecting: %#", (settings, cause) => {
  const create = () => brokerFromEnvironment({ env: {}, ...settings });
  expect(create).toThrow(cause);
  expect(create).not.toThrow(/s3cret/);
});
