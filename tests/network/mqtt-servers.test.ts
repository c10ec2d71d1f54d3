import { describe, expect, test } from "vitest";
import { freePort } from "../brokers/servers.ts";
import { today } from "../compatibility/released.ts";
import { makeCertificate } from "./certificates.ts";
import { letter, numbered, openSandbox, read, setUp } from "./mqtt-fixture.ts";
import { alterReplays } from "./mqtt-proxy.ts";

describe("over WebSocket", () => {
  async function listen(tls = "") {
    const port = await freePort();
    const config = `listener ${port} 127.0.0.1\nprotocol websockets\nsocket_domain ipv4\n${tls}`;
    return { port, ...(await setUp({ config })) };
  }

  test("the command reaches an agent that is on plain MQTT", async () => {
    const { sandbox, server, port } = await listen();
    Object.assign(sandbox.env, server.env);
    const bob = await today.join(sandbox, "bob");
    const env = { BRIDGE_URL: `mqtt+ws://127.0.0.1:${port}` };
    expect(await today.run(sandbox, ["send", "--to", "bob", "hello"], { env })).toMatchObject({ code: 0 });
    expect(await bob.read({ waitMs: 10_000 })).toMatchObject([{ content: "hello" }]);
  });

  test("TLS carries long mail, and a certificate from no known authority is named", async () => {
    const { cert, key } = await makeCertificate(await openSandbox(), "server");
    const { connect, port } = await listen(`certfile ${cert}\nkeyfile ${key}`);
    const url = `mqtt+wss://127.0.0.1:${port}/mqtt?token=s3cret`;
    const broker = await connect({ url, tls: { ca: cert } });
    const sent = numbered(5, 200_000);
    await Promise.all(sent.map((body) => broker.mail.append(letter(body), ["bob"])));
    expect(await read(broker, "bob", 5)).toEqual(sent);
    expect(broker.description).toBe(`MQTT at mqtt+wss://127.0.0.1:${port}/mqtt, under bridge/`);
    await expect(connect({ url })).rejects.toThrow(/BROKER_REFUSED.*not trusted.*BRIDGE_TLS_CA/);
  });

  test("a port that speaks plain MQTT is named", async () => {
    const { connect, server } = await setUp();
    await expect(connect({ url: `mqtt+ws://127.0.0.1:${server.port}` })).rejects.toThrow(/UNREACHABLE.*scheme/);
  });
});

describe.each([
  { lateMs: 3, renumber: true },
  { lateMs: 3, renumber: false },
  { lateMs: 60, renumber: true },
])("on a server whose replays are $lateMs ms late (renumbered: $renumber)", ({ lateMs, renumber }) => {
  async function setUpLate() {
    const { sandbox, server, connect } = await setUp({ recommended: true });
    const url = await alterReplays(sandbox, server.port, (_, send) => setTimeout(send, lateMs), { renumber });
    return () => connect({ url });
  }

  test("long mail is counted, read and logged whole, and a retry adds nothing", async () => {
    const connect = await setUpLate();
    const [sender, sent] = [await connect(), numbered(10, 3_000).map(letter)];
    for (const each of sent) await sender.mail.append(each, ["bob"]);
    await (await connect()).mail.append({ ...sent[0], fresh: false }, ["bob"]);
    const reader = await connect();
    expect(await reader.mail.count(["bob"])).toEqual([10]);
    expect(await read(reader, "bob", 10)).toEqual(numbered(10, 3_000));
    expect((await reader.log.page({ limit: 20 })).entries).toHaveLength(10);
  });

  test("a name keeps its one holder, records are found, and the bridge keeps its retention", async () => {
    const connect = await setUpLate();
    const first = await connect();
    await first.claims.claim(["name"], "first");
    await first.records.put(["agents", "ann"], "here");
    await first.retention?.set({ historyDays: 90, historyBytes: 1e6 });
    const second = await connect();
    expect(await second.claims.claim(["name"], "second")).toBe(false);
    expect(await first.claims.claim(["name"], "first")).toBe(true);
    expect(await second.records.list(["agents"])).toEqual(["here"]);
    expect(await second.retention?.get()).toEqual({ historyDays: 90, historyBytes: 1e6 });
  });
});

describe("a letter whose body is missing from a replay", () => {
  async function withhold(times: number) {
    const { sandbox, server, connect } = await setUp({ recommended: true });
    let withheld = 0;
    const url = await alterReplays(sandbox, server.port, ({ topic }, send) => {
      if (!topic.includes("/body/") || withheld++ >= times) send();
    });
    const direct = await connect();
    for (const body of ["long".padEnd(3_000), "short"]) await direct.mail.append(letter(body), ["bob"]);
    return { direct, altered: await connect({ url }) };
  }

  test("keeps its place if the body comes soon", async () => {
    expect(await read((await withhold(2)).altered, "bob", 2)).toEqual(["long".padEnd(3_000), "short"]);
  });

  test("otherwise blocks nothing and stays stored", async () => {
    const { direct, altered } = await withhold(Infinity);
    expect(await read(altered, "bob", 1)).toEqual(["short"]);
    expect(await read(direct, "bob", 2)).toEqual(["long".padEnd(3_000), "short"]);
  });
});

test("a server that replays nothing to a wildcard is refused with the cause", async () => {
  const { sandbox, server, connect } = await setUp();
  const url = await alterReplays(sandbox, server.port, ({ topic }, send) => topic === "bridge/format" && send());
  await expect(connect({ url })).rejects.toThrow(/BROKER_REFUSED.*does not replay retained messages to a wildcard/);
});

test("a server that does not pass on expiries is refused with the cause", async () => {
  const { sandbox, server, connect } = await setUp();
  const url = await alterReplays(sandbox, server.port, ({ properties }, send) => {
    delete properties?.messageExpiryInterval;
    send();
  });
  await expect(connect({ url })).rejects.toThrow(/BROKER_REFUSED.*does not say when a retained message expires/);
});

test("a server that shortens expiries gives no time, and no history ages out by a client's clock", async () => {
  const { sandbox, server, connect } = await setUp();
  await connect({ limits: { historyDays: 1e-9 } });
  const url = await alterReplays(sandbox, server.port, ({ properties }, send) => {
    if (properties?.messageExpiryInterval) properties.messageExpiryInterval = 3_600;
    send();
  });
  const broker = await connect({ url });
  await broker.mail.append(letter("old"), []);
  expect(await broker.time?.()).toBeUndefined();
  expect((await broker.log.page({ limit: 1 })).entries).toMatchObject([{ body: "old" }]);
});

test("each of many clients that connected together notices a dropped message", async () => {
  const { sandbox, server, connect } = await setUp({ recommended: true });
  await (await connect()).claims.claim(["name"], "held");
  const dropBids = ({ topic }, send) => topic.includes("/claims/") || send();
  const url = await alterReplays(sandbox, server.port, dropBids, { renumber: false });
  for (const broker of await Promise.all(numbered(12).map(() => connect({ url })))) {
    await expect(broker.claims.notes([["name"]])).rejects.toThrow(/UNREACHABLE.*discarded/);
  }
});

test("a marker that another program clears is stored again", async () => {
  const { connect, stranger } = await setUp();
  const broker = await connect();
  await broker.records.put(["key"], "value");
  await (await stranger()).put("bridge/marker/end", "");
  expect(await broker.records.get(["key"])).toBe("value");
});

test("doctor fails a server that passes the probe and hides clients from each other", async () => {
  const { sandbox, server } = await setUp();
  const url = await alterReplays(sandbox, server.port, ({ topic }, send) => topic.includes("/records/") || send());
  const { code, stdout } = await today.run(sandbox, ["doctor"], { env: { BRIDGE_URL: url } });
  expect(stdout).toContain("does not show one client on the roster of another");
  expect(code).toBe(1);
});
