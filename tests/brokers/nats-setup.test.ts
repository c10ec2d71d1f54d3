import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { brokerFromEnvironment } from "@bridge-harness/broker-nats";
import { defaultLimits } from "@bridge-harness/core/internal";
import { createSandbox, provideProgram, type Sandbox, until } from "@bridge-harness/testing";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { natsOperator } from "./nats-operator.ts";
import { freePort, startNats } from "./servers.ts";

let sandbox: Sandbox;
let sessions = 0;

beforeEach(async () => {
  sandbox = await createSandbox();
});

afterEach(() => sandbox.close());

async function open({ BRIDGE_URL: url, BRIDGE_TOKEN: token, ...env }, limits = {}) {
  const connector = brokerFromEnvironment({ url, token, home: sandbox.bridgeHome, env: { ...sandbox.env, ...env } });
  const broker = await connector({ session: `s${sessions++}`, limits: { ...defaultLimits, ...limits } });
  sandbox.defer(() => broker.close());
  return broker;
}

async function managerOf({ port }) {
  const nats = await connect({ servers: `127.0.0.1:${port}` });
  sandbox.defer(() => nats.close());
  return jetstreamManager(nats);
}

const entry = (id, body = "hello") => ({ id, body, tags: [], text: "" });

describe("a server of the user's", () => {
  test("takes a user and password from variables or from the URL, and shows them nowhere", async () => {
    const { port, env } = await startNats(sandbox, { config: 'authorization { user: ann, password: "s3cret@/" }' });
    const logins = [
      { ...env, BRIDGE_USER: "ann", BRIDGE_PASSWORD: "s3cret@/" },
      { ...env, BRIDGE_USER: "ann", BRIDGE_TOKEN: "s3cret@/" },
      { BRIDGE_URL: `nats://ann:s3cret%40%2F@127.0.0.1:${port}` },
    ];
    for (const login of logins) expect((await open(login)).description).toMatch(/^NATS \S+ at nats:\/\/127[^@]+$/);
    const refusal = await open({ BRIDGE_URL: `nats://ann:wr0ng@127.0.0.1:${port}` }).catch(String);
    expect(refusal).toMatch(/BROKER_REFUSED.*refused the credentials/);
    expect(refusal).not.toContain("wr0ng");
  });

  test("works with a credentials file that has only the permissions in the docs", async () => {
    const page = await readFile(new URL("../../brokers/nats/README.md", import.meta.url), "utf8");
    const allowed = (verb) => ({ allow: JSON.parse(new RegExp(`${verb}: (\\[.*?\\])`, "s").exec(page)[1]) });
    const { config, credentials } = natsOperator({ pub: allowed("publish"), sub: allowed("subscribe") });
    const { env } = await startNats(sandbox, { config });
    const login = { ...env, BRIDGE_NATS_CREDS: await sandbox.write("user.creds", credentials) };
    const { mail, claims, records, log, retention, time } = await open(login);
    await retention.set({ historyDays: 2, historyBytes: 1e8 });
    expect(await time()).toBeGreaterThan(0);

    // Enough to make the server ask for flow control.
    const sent = Array.from({ length: 12 }, (_, n) => entry(`m${n}`, "x".repeat(400_000)));
    for (const each of sent) await mail.append(each, ["box"]);
    let read = 0;
    for await (const batch of mail.consume("box", AbortSignal.timeout(60_000))) {
      read += batch.length;
      if (read === sent.length) break;
    }
    await mail.ack("box", ["m0", "m5"]);
    expect(await mail.count(["box"])).toEqual([10]);
    expect(await claims.claim(["key"], "note")).toBe(true);
    expect(await claims.notes([["key"]])).toEqual(["note"]);
    await records.put(["a", "b"], "value");
    expect(await records.list(["a"])).toEqual(["value"]);
    expect((await log.page({ limit: 1 })).entries).toHaveLength(1);
    await expect(open({ ...login, BRIDGE_PREFIX: "other" })).rejects.toThrow(/BROKER_REFUSED.*Permissions Violation/);
    await expect(open(env)).rejects.toThrow(/BROKER_REFUSED.*needs credentials/);
  });

  test("finds the one server that is up among several", async () => {
    const { env } = await startNats(sandbox);
    const url = `nats://127.0.0.1:${await freePort()}, ${env.BRIDGE_URL} ,nats://127.0.0.1:${await freePort()}`;
    for (let attempt = 0; attempt < 5; attempt++) {
      expect(await (await open({ BRIDGE_URL: url })).mail.count(["box"])).toEqual([0]);
    }
  });

  test("keeps teams with different prefixes apart", async () => {
    const { env } = await startNats(sandbox);
    const teams = [await open({ ...env, BRIDGE_PREFIX: "team" }), await open({ ...env, BRIDGE_PREFIX: "team-mail" })];
    await teams[0].mail.append(entry("one"), ["box"]);
    expect(await Promise.all(teams.map(({ mail }) => mail.count(["box"])))).toEqual([[1], [0]]);
    expect(await Promise.all(teams.map(({ claims }) => claims.claim(["name"], "note")))).toEqual([true, true]);
  });

  test("takes the retention from the log stream as an operator left it", async () => {
    const server = await startNats(sandbox);
    await open(server.env, { historyDays: 90 });
    await (await managerOf(server)).streams.update("bridge-log", { max_bytes: -1 });
    const { retention } = await open(server.env, { historyDays: 1, historyBytes: 2e6 });
    expect(await retention.get()).toEqual({ historyDays: 90, historyBytes: Number.MAX_SAFE_INTEGER });
  });

  test("leaves a stream of a newer format untouched", async () => {
    const server = await startNats(sandbox);
    const { streams } = await managerOf(server);
    const { config } = await streams.add({ name: "bridge-log", description: "bridge-harness, format 3" });
    await expect(open(server.env, { historyDays: 1 })).rejects.toMatchObject({ code: "UNSUPPORTED_VERSION" });
    expect((await streams.info("bridge-log")).config).toEqual(config);
  });

  test("refuses a message that the server cannot carry, and stays connected", async () => {
    const { mail } = await open((await startNats(sandbox, { config: "max_payload: 4096" })).env);
    await expect(mail.append(entry("big", "x".repeat(4000)), ["box"])).rejects.toThrow(/TOO_LARGE.*max_payload/);
    expect(await mail.append(entry("small"), ["box"])).toEqual({ full: [] });
  });

  test("names the cause of each setting that cannot work", async () => {
    const { env } = await startNats(sandbox);
    const cases = [
      [{ BRIDGE_NATS_REPLICAS: "three" }, "BRIDGE_NATS_REPLICAS must be"],
      [{ BRIDGE_NATS_REPLICAS: "3" }, "non-clustered"],
      [{ BRIDGE_PREFIX: "a.>" }, "BRIDGE_PREFIX takes"],
      [{ BRIDGE_PASSWORD: "s3cret" }, "without BRIDGE_USER"],
      [{ BRIDGE_NATS_CREDS: join(sandbox.home, "missing") }, "BRIDGE_NATS_CREDS cannot be read"],
      [{ BRIDGE_NATS_CREDS: await sandbox.write("notes", "s3cret") }, "not a NATS credentials file"],
      [{ BRIDGE_TLS_CA: "-----BEGIN s3cret" }, "the path of a file"],
      [{ BRIDGE_TLS_CERT: "cert.pem" }, "BRIDGE_TLS_KEY"],
      [{ BRIDGE_URL: env.BRIDGE_URL.replace("nats", "tls") }, "TLS with NATS"],
      [{ BRIDGE_URL: "nats://ann:s3cret@" }, "malformed"],
      [(await startNats(sandbox, { jetstream: false })).env, "JetStream is not enabled"],
    ];
    for (const [settings, cause] of cases) {
      const { code, message } = await open({ ...env, ...settings }).catch((error) => error);
      expect({ code, message }).toEqual({ code: "BROKER_REFUSED", message: expect.stringContaining(cause) });
      expect(message).not.toContain("s3cret");
    }
  });
});

describe("with no URL", () => {
  const running = () => sandbox.processes().filter(({ command }) => command.includes("nats-server"));

  test("starts one server behind a private secret, and starts it again with its mail after a crash", async () => {
    const env = { PATH: dirname(await provideProgram("nats-server")) };
    const brokers = await Promise.all([1, 2, 3, 4, 5].map(() => open(env)));
    await Promise.all(brokers.map(({ mail }, index) => mail.append(entry(`m${index}`), ["box"])));
    const file = join(sandbox.bridgeHome, "nats", "server.json");
    const { host, port, authorization } = JSON.parse(await readFile(file, "utf8"));
    expect(host).toBe("127.0.0.1");
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(running()).toHaveLength(1);
    expect(running()[0].command + brokers[0].description).not.toContain(authorization.token);
    await expect(open({ BRIDGE_URL: `nats://${host}:${port}` })).rejects.toThrow("needs credentials");

    process.kill(running()[0].pid, "SIGKILL");
    await until("the server to end", () => running().length === 0);
    expect(await (await open(env)).mail.count(["box"])).toEqual([5]);
  });

  test("says how to install a missing nats-server", async () => {
    await expect(open({ PATH: sandbox.bin })).rejects.toThrow(/nats-server is not on PATH.*brew install nats-server/);
  });
});

test("says so when the other end closes the connection without a greeting", async () => {
  const port = await freePort();
  const silent = createServer((socket) => socket.end()).listen(port, "127.0.0.1");
  sandbox.defer(() => silent.close());
  await expect(open({ BRIDGE_URL: `nats://127.0.0.1:${port}` })).rejects.toThrow(
    /^BROKER_UNREACHABLE: .* it closed the connection\./,
  );
});
