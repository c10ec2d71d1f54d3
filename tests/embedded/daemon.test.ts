import { existsSync } from "node:fs";
import { readFile, rm, stat, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { until } from "@bridge-harness/testing";
import fc from "fast-check";
import Database from "libsql";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { cli, contents, createWorld } from "../core/world.ts";

const socketOf = async (home: string) => JSON.parse(await readFile(join(home, "broker.json"), "utf8")).socket;
const mode = async (path: string) => (await stat(path)).mode & 0o777;

async function openRaw(home: string, path = "/v2") {
  const socket = await socketOf(home);
  const ws = new WebSocket(`ws://localhost${path}`, { createConnection: () => connect(socket) });
  await new Promise((resolve, reject) => ws.once("open", resolve).on("error", reject));
  return ws;
}

test.each(["short", "long ".repeat(40)])("lets only this user at its socket and data, in a %.5s home", async (name) => {
  const { box, run } = await createWorld();
  const home = join(box.root, name.trim());
  const options = { env: { BRIDGE_HOME: home } };
  expect((await run(["broker", "status"], options)).code).toBe(4);
  expect((await run(["broker", "start"], options)).code).toBe(0);
  const socket = await socketOf(home);
  const paths = [home, dirname(socket), socket, join(home, "broker.db"), join(home, "broker.db-wal")];
  expect(await Promise.all(paths.map(mode))).toEqual([0o700, 0o700, 0o600, 0o600, 0o600]);
  await run(["broker", "stop"], options);
  expect(existsSync(socket)).toBe(false);
  await until("the daemon to exit", () => box.processes().length === 0);
});

test("outlives the agent that started it", async () => {
  const world = await createWorld();
  const starter = world.box.spawn([...cli, "read", "--watch"]);
  await until("the daemon", () => existsSync(join(world.box.bridgeHome, "broker.json")));
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  const pid = await world.box.brokerPid();
  await starter.kill("SIGKILL");
  await ann.send("bob", "still here");
  expect([contents(await bob.read()), await world.box.brokerPid()]).toEqual([["still here"], pid]);
});

test("exits when unused, and keeps its data", async () => {
  const world = await createWorld();
  Object.assign(world.box.env, { BRIDGE_IDLE_MINUTES: "0.01", BRIDGE_SYNC: "true" });
  const ann = await world.join("ann");
  await ann.send("ann", "kept");
  expect(JSON.parse((await world.run(["broker", "status", "--json"])).stdout)).toMatchObject({
    clients: 1,
    sync: true,
  });
  await ann.close();
  await until("the daemon to exit", () => world.box.processes().length === 0);
  expect(contents(await (await world.join("ann")).read())).toEqual(["kept"]);
});

test("waits for the daemon before it to let go of the database", async () => {
  const { box, run } = await createWorld();
  const leaving = new Database(await box.write(join(box.bridgeHome, "broker.db"), ""));
  leaving.exec("BEGIN EXCLUSIVE");
  const starting = run(["broker", "start"]);
  await until("the daemon to take the home", () => existsSync(join(box.bridgeHome, "broker.lock")));
  await new Promise((resolve) => setTimeout(resolve, 500));
  leaving.exec("ROLLBACK");
  expect(await starting).toMatchObject({ code: 0, stderr: "" });
});

test("listens again after its socket was deleted, and no second daemon takes the database", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  const pid = await world.box.brokerPid();
  await rm(await socketOf(world.box.bridgeHome));
  await (await world.join("bob")).send("ann", "found you");
  expect([contents(await ann.read()), await world.box.brokerPid()]).toEqual([["found you"], pid]);
});

test.each([
  ["damaged", (path) => writeFile(path, "not a database, ".repeat(500)), /STORAGE_FAILED.*damaged.*move it away/],
  ["newer", (path) => new Database(path).exec("PRAGMA user_version = 99"), /UNSUPPORTED_VERSION.*format 99/],
  ["foreign", (path) => new Database(path).exec("CREATE TABLE t (x)"), /another program's/],
])("refuses a %s database and leaves it as it is", async (_kind, make, cause) => {
  const { box, run } = await createWorld();
  const path = await box.write(join(box.bridgeHome, "broker.db"), "");
  await make(path);
  const before = await readFile(path);
  expect(await run(["send", "--to", "*", "hi"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(cause),
  });
  expect((await readFile(path)).equals(before)).toBe(true);
});

test("never says sent when the disk is full, and has all that it accepted once there is room", async () => {
  const world = await createWorld();
  // Past this file size, a write fails as it does on a full disk. Node ignores the signal that comes with it.
  await world.box.run(["sh", "-c", 'ulimit -f 3000 && exec "$@"', "sh", ...cli, "broker", "start"]);
  const ann = await world.join("ann");
  const outcomes = [];
  for (let round = 0; round < 20; round++) {
    const sends = [0, 1, 2].map((n) => ann.send("ann", `${round * 3 + n} ${"x".repeat(100_000)}`));
    outcomes.push(...(await Promise.allSettled(sends)));
  }
  const accepted = outcomes.flatMap(({ value }) => value?.message.id ?? []);
  expect(accepted.length).toBeGreaterThan(0);
  expect(outcomes.at(-1).reason.message).toMatch(/STORAGE_FAILED.*Nothing was stored.*disk has room/);
  await ann.close();
  process.kill(await world.box.brokerPid(), "SIGKILL");
  expect((await (await world.join("ann")).read()).map(({ id }) => id)).toEqual(accepted);
});

test("gives the disk back when history is dropped", async () => {
  const world = await createWorld();
  const size = async () =>
    (await Promise.all(["", "-wal"].map((end) => stat(join(world.box.bridgeHome, `broker.db${end}`))))).reduce(
      (sum, file) => sum + file.size,
      0,
    );
  const ann = await world.join("ann");
  for (let n = 0; n < 50; n++) {
    await ann.send("ann", `${n} `.repeat(100_000));
    await ann.read();
  }
  expect(await size()).toBeGreaterThan(14_000_000);
  await ann.retention({ historyBytes: 1024 * 1024 });
  await expect.poll(size).toBeLessThan(3_000_000);
  expect((await ann.history({ search: "49" })).messages).toHaveLength(1);
});

test("streams a bounded amount to a reader that stops asking, and the rest in order when it asks again", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  const ws = await openRaw(world.box.bridgeHome);
  const replies = [];
  ws.on("message", (data) => replies.push(...JSON.parse(data)));
  const request = async (n, call) => {
    ws.send(JSON.stringify([{ n, ...call }]));
    await until(`the answer to ${call.op}`, () => replies.some((reply) => reply.n === n && !reply.event));
  };
  const parts = (n) => replies.filter((reply) => reply.n === n).map(({ event, result }) => event ?? result);
  const ids = (n) => parts(n).flatMap(({ entries }) => entries.map(({ id }) => id));
  await request(1, { op: "hello", session: "raw", limits: ann.limits, retention: { own: ann.limits } });
  ws.send(JSON.stringify([{ n: 2, op: "fetch", mailbox: "box", after: 0 }]));
  for (const [n, id] of [..."abcdef"].entries()) {
    const entry = { id, body: "x".repeat(100_000), tags: [], text: "" };
    await request(10 + n, { op: "append", entry, mailboxes: ["box"] });
  }
  expect([parts(2).length, ids(2)]).toEqual([3, ["a", "b", "c"]]);
  await request(3, { op: "fetch", mailbox: "box", after: parts(2).at(-1).after });
  expect(ids(3)).toEqual(["d", "e", "f"]);
  ws.terminate();
});

test("gives a reader each message once and in order, across the ends of streams", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  const texts = Array.from({ length: 30 }, (_, n) => `${n} ${"x".repeat(40_000)}`);
  for (const text of texts) await ann.send("bob", text);
  expect(contents(await bob.read())).toEqual(texts);
});

test("tells a client that is newer than the running daemon what to do", async () => {
  const world = await createWorld();
  await world.join("ann");
  await expect(openRaw(world.box.bridgeHome, "/v3")).rejects.toThrow("426");
  const ws = await openRaw(world.box.bridgeHome);
  ws.send(JSON.stringify([{ n: 1, op: "teleport" }]));
  const [reply] = JSON.parse(await new Promise((resolve) => ws.once("message", resolve)));
  expect(reply.error).toEqual({
    code: "UNSUPPORTED_VERSION",
    detail: expect.stringContaining("bridge-harness upgrade"),
  });
  ws.terminate();
});

test("answers or drops any frame, and goes on serving the others", async () => {
  const world = await createWorld();
  const ann = await world.join("ann");
  const pid = await world.box.brokerPid();
  const ops = [
    "hello",
    "append",
    "cancel",
    "ack",
    "count",
    "page",
    "follow",
    "watch",
    "put",
    "get",
    "list",
    "claim",
    "release",
    "notes",
  ];
  const text = fc.string({ unit: "binary", maxLength: 8 });
  const texts = fc.array(text, { maxLength: 3 });
  const entry = fc.record({ id: fc.stringMatching(/^[a-z]{1,3}$/), body: text, tags: texts, text });
  const query = fc.record(
    { limit: fc.integer(), tags: texts, search: texts, before: fc.constantFrom("7", "x") },
    { requiredKeys: ["limit"] },
  );
  const fields = {
    key: texts,
    prefix: texts,
    keys: fc.array(texts),
    mailbox: text,
    mailboxes: texts,
    ids: texts,
    note: text,
    value: text,
    entry,
    query,
  };
  const loose = Object.fromEntries(
    Object.entries(fields).map(([name, right]) => [
      name,
      fc.oneof({ weight: 5, arbitrary: right }, fc.jsonValue({ maxDepth: 1 })),
    ]),
  );
  const requests = fc.array(fc.record({ n: fc.constant(2), op: fc.constantFrom(...ops), ...loose }), { maxLength: 12 });
  const frames = fc.oneof(
    { weight: 4, arbitrary: requests.map((all) => JSON.stringify(all)) },
    fc.json(),
    fc.uint8Array(),
  );
  const property = fc.asyncProperty(frames, async (frame) => {
    const ws = await openRaw(world.box.bridgeHome);
    const replies = [];
    const ended = new Promise((resolve) => {
      ws.on("close", resolve).on(
        "message",
        (data) => replies.push(...JSON.parse(data)) && replies.some(({ n }) => n === 3) && resolve(),
      );
    });
    ws.send(
      JSON.stringify([{ n: 1, op: "hello", session: "fuzz", limits: ann.limits, retention: { own: ann.limits } }]),
    );
    ws.send(frame);
    ws.send(JSON.stringify([{ n: 3, op: "page", query: { limit: 1, tags: ["x"] } }]));
    await ended;
    ws.terminate();
    expect(replies.filter(({ error }) => error?.code === "STORAGE_FAILED")).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
  await ann.send("ann", "alive");
  expect([contents(await ann.read()), await world.box.brokerPid()]).toEqual([["alive"], pid]);
});
