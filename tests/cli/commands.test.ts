import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { chooseBroker, loadSettings } from "@bridge-harness/connect/internal";
import { describe, expect, test } from "vitest";
import { cli, contents, createWorld } from "../core/world.ts";

const json = ({ stdout }) => JSON.parse(stdout);

test("keeps a reply for the person, who has long exited, until the next read", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  await run(["send", "--to", " @Bob", "-"], { input: "from\r\nstdin 😀" });
  const [question] = await bob.read();
  expect(question.content).toBe("from\r\nstdin 😀");
  await bob.reply(question, "an answer \u001b[2J");
  expect(json(await run(["read", "--json"]))).toEqual([
    expect.objectContaining({
      id: expect.any(String),
      from: "bob",
      to: "agent:human",
      content: "an answer \u001b[2J",
      timestamp: expect.any(Number),
    }),
  ]);
  expect(json(await run(["read", "--json"]))).toEqual([]);
  expect(json(await run(["agents", "--json"]))[0]).toMatchObject({
    id: "bob",
    name: "bob",
    host: "program",
    project: "project",
    status: "idle",
    wakeable: false,
    unread: 0,
  });
});

test("read --peek prints mail and leaves it unread, with no receipt", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  const { message } = await bob.send("user", "look, but do not take");
  expect(await run(["read", "--peek"])).toMatchObject({ stdout: expect.stringContaining("do not take"), stderr: "" });
  expect(await bob.deliveries([message])).toMatchObject([{ state: "stored" }]);
  expect(contents(json(await run(["read", "--json"])))).toEqual([message.content]);
  expect(await run(["read", "--peek", "--watch"])).toMatchObject({ code: 2 });
});

test("watches for mail while the same person sends, and prints no control character", async () => {
  const { box, run, join } = await createWorld();
  const bob = await join("bob");
  bob.listen((message) => bob.reply(message, "red \u001b[31m\nsecond line"));
  const watch = box.spawn([...cli, "read", "--watch"]);
  await expect.poll(async () => (await bob.agents()).filter(({ status }) => status !== "offline")).toHaveLength(2);
  expect((await run(["send", "--room", "lobby", "anyone", "there?"])).stderr).toBe("");
  await watch.printed("  red ␛[31m\n  second line");
  expect((await watch.kill("SIGINT")).code).toBe(0);
});

test("gives a script the answer to its question, or a failing exit code and the cause", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  const stop = bob.listen((message) => bob.send(message.from.name, "42"));
  expect(await run(["ask", "--to", "bob", "how many?"])).toMatchObject({ code: 0, stdout: "42\n" });
  stop();
  const unanswered = await run(["ask", "--to", "bob", "--timeout", "0.1", "again?"]);
  expect(unanswered).toMatchObject({ code: 5, stdout: "", stderr: expect.stringContaining("cannot be woken") });
});

test("filters, follows and exports the log, and takes nobody's mail", async () => {
  const { box, run, join } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  await ann.send("bob", "```\n# Not a heading");
  await bob.send("*", "deploy done");
  expect(contents(json(await run(["log", "--json", "--search", "DEPLOY"])))).toEqual(["deploy done"]);
  expect((await run(["log", "--format", "markdown", "--from", "ann"])).stdout).toContain(
    "````text\n```\n# Not a heading\n````",
  );
  const follow = box.spawn([...cli, "log", "--follow", "--room", "lobby", "--format", "jsonl"]);
  await follow.printed("deploy done");
  await ann.send("bob", "private");
  await ann.send("*", "thanks");
  await follow.printed("thanks");
  expect(
    contents(
      follow.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ),
  ).toEqual(["deploy done", "thanks"]);
  expect(await bob.read()).toHaveLength(3);
});

test("holds a person's reservation after the command has ended", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  await run(["reserve", "src", "--reason", "mine"]);
  await expect(bob.reserve(["src/a.ts"])).rejects.toThrow(/"human".*mine/);
  await bob.reserve(["docs"]);
  expect((await run(["reserve", "docs/a.md"])).code).toBe(6);
  await run(["reserve", "--release"]);
  expect(json(await run(["reserve", "--json"]))).toEqual([expect.objectContaining({ path: "docs" })]);
});

test("has an exit code and a cause for each kind of failure", async () => {
  const { run } = await createWorld();
  for (const [args, options, code, cause] of [
    [["send", "hi"], {}, 2, "--to or --room"],
    [["send", "--to", "a", "--data", "{", "hi"], {}, 2, "must be JSON"],
    [["frobnicate"], {}, 2, "unknown command"],
    [["send", "--to", "nobody", "hi"], {}, 3, "UNKNOWN_RECIPIENT"],
    [["send", "--to", "a", "-"], { input: "x".repeat(600_000) }, 1, "limits.messageBytes"],
    [["agents"], { env: { BRIDGE_URL: "ws://127.0.0.1:1" } }, 4, "cannot reach"],
  ]) {
    expect(await run(args, options)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  }
  expect((await run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

describe("settings", () => {
  async function saved(text: string) {
    const world = await createWorld();
    return { ...world, file: await world.box.write(join(world.box.bridgeHome, "settings.json"), text) };
  }

  test("are read as people type them", async () => {
    const { box } = await saved(
      '\ufeff// mine\r\n{"Limits": {"unread_days": 2, "HOPS": 9,}, "other": 1, "broker": {"URL": " nats://h "}}',
    );
    expect(loadSettings(box.env).limits).toMatchObject({ unreadDays: 2, hops: 9, historyDays: 30 });
    expect(chooseBroker(box.env)).toMatchObject({ name: "nats", url: "nats://h" });
  });

  test.each([
    ['{\n"limits": {"hops": }}', "line 2"],
    ['{"limits": {"hops": "many"}}', "limits.hops must be a number"],
    ['{"broker": {"token": null}}', "broker.token must be a string or a number or a boolean"],
    ['{"broker": "nats"}', "broker must be an object"],
    ["[]", "the top level must be an object"],
    ['{"version": 2, "limits": []}', "newer bridge-harness"],
  ])("that are wrong are named and left untouched: %j", async (text, cause) => {
    const { run, file } = await saved(text);
    const { code, stderr } = await run(["broker", "use", "ws"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr).toContain(file);
    expect(await readFile(file, "utf8")).toBe(text);
  });

  test("keep a saved broker and its secret to themselves, and yield to the environment", async () => {
    const { box, run, file } = await saved('{\n  // mine\n  "broker": { "sync": true },\n  "limits": {} // too\n}\n');
    await run(["broker", "use", "--no-check", "wss://team.example"], { env: { BRIDGE_TOKEN: "made-up" } });
    expect(await readFile(file, "utf8")).toMatch(/\/\/ mine.*"sync": true.*\/\/ too/s);
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(chooseBroker({ ...box.env, BRIDGE_URL: "" })).toMatchObject({ url: "wss://team.example", token: "made-up" });
    expect(chooseBroker({ ...box.env, BRIDGE_URL: "mqtt://other" })).toMatchObject({ name: "mqtt", token: undefined });
    expect(chooseBroker({ ...box.env, BRIDGE_NATS_URL: "a:1, nats://b" }).url).toBe("nats://a:1, nats://b");
  });
});
