import { existsSync } from "node:fs";
import { readdir, readFile, stat, truncate, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";
import { mebibyte, noise, storeOf } from "./files.ts";

/** Sweeps twice a second. */
const sweeper = { limits: { unreadDays: 2 / 86_400 } };
const file = (name: string, content: string | Buffer = name) => ({ name, content });

test("bytes, streams, empty files and stored attachments go with send, reply and ask, under distinct names", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann", { limits: { messageBytes: 2048 } }), await world.join("bob")];
  const long = noise(10_000);
  bob.listen((message) => bob.reply(message, "the same", { attach: message.attachments }));
  const attach = [
    file("a.txt", ""),
    { name: "a.txt", content: Readable.from([long, long]) },
    file(`${"x".repeat(300)}.log`),
  ];

  const { message, answer } = await ann.ask("bob", "", { attach });
  expect(answer.attachments).toEqual(message.attachments);
  expect(answer.attachments.map(({ name }) => name)).toEqual(["a.txt", "a-2.txt", `${"x".repeat(76)}.log`]);
  expect(await text(ann.attachments.open(answer.attachments[0]))).toBe("");
  expect(await buffer(ann.attachments.open(answer.attachments[1]))).toEqual(Buffer.concat([long, long]));
  expect(await (await storeOf(world.box)).uploads()).toHaveLength(3);
});

test("what cannot be attached or sent is refused with its cause, and nothing is kept for it", async () => {
  const { box, join: enter } = await createWorld();
  const ann = await enter("ann", { limits: { unreadMessages: 1 } });
  await enter("bob");
  await truncate(await box.write(join(box.cwd, "huge"), ""), 25 * mebibyte + 1);
  async function* endless() {
    for (;;) yield Buffer.alloc(mebibyte);
  }
  const gone = { name: "old", bytes: 1, sha256: "0".repeat(64) };
  const refusals = [
    [["huge"], /ATTACHMENT_TOO_LARGE: "huge".*25 MiB/],
    [[{ name: "stream", content: endless() }], /ATTACHMENT_TOO_LARGE/],
    [Array(21).fill("huge"), /TOO_MANY_ATTACHMENTS.*limit is 20/],
    [[file("fine"), "missing"], /missing": there is no such file/],
    [["."], /is a folder/],
    [[{ name: "neither" }], /INVALID_INPUT: attach takes/],
    [[gone], /ATTACHMENT_GONE/],
  ];
  for (const [attach, refusal] of refusals) await expect(ann.send("bob", "x", { attach })).rejects.toThrow(refusal);
  await expect(ann.send("bbo", "x", { attach: [file("a")] })).rejects.toThrow("UNKNOWN_RECIPIENT");
  const store = await storeOf(box);
  expect(await store.chunks()).toBe(0);

  await ann.send("bob", "fills the mailbox");
  await expect(ann.send("bob", "x", { attach: [file("a")] })).rejects.toThrow("MAILBOX_FULL");
  expect(await store.holds()).toEqual([]);
});

test("a name cannot choose the local path, an edited copy is fetched again, and an old one is removed", async () => {
  const { join: enter } = await createWorld();
  const ann = await enter("ann");
  const [stored, other] = await ann.attachments.store([file("a", "bytes"), file("b")]);
  const path = await ann.attachments.path(stored);
  for (const name of [
    "../../settings.json",
    "/etc/x",
    "..",
    ".",
    "C:\\x",
    "-rf",
    "NUL.txt",
    "a\0\n$(b)",
    "語".repeat(255),
  ]) {
    const copy = await ann.attachments.path({ ...stored, name });
    expect(dirname(copy)).toBe(dirname(path));
    expect(await readFile(copy, "utf8")).toBe("bytes");
  }
  for (const name of await readdir(dirname(path))) expect(name).toMatch(/^(?!NUL)[\w語][\w語.-]*$/);
  await expect(ann.attachments.path({ ...stored, sha256: "../x" })).rejects.toThrow("INVALID_INPUT");

  await writeFile(path, "edits");
  expect(await readFile(await ann.attachments.path(stored), "utf8")).toBe("bytes");
  expect((await stat(path)).mode & 0o777).toBe(0o600);

  const recent = await ann.attachments.path(other);
  const eightDaysAgo = new Date(Date.now() - 8 * 86_400_000);
  await utimes(dirname(path), eightDaysAgo, eightDaysAgo);
  await enter("bob");
  await expect.poll(() => existsSync(dirname(path))).toBe(false);
  expect(existsSync(recent)).toBe(true);
});

test("a damaged file is never handed over whole, and attaching it again mends it", async () => {
  const { box, join: enter } = await createWorld();
  const ann = await enter("ann", sweeper);
  const store = await storeOf(box);
  const good = file("good", noise(200_000));
  const [stored] = await ann.attachments.store([good]);
  const [{ id }] = await store.uploads();
  await store.records.put(["chunk", id, "1"], noise(90_000, 9).toString("base64"));

  await expect(ann.attachments.path(stored)).rejects.toThrow(/ATTACHMENT_DAMAGED.*"good"/);
  expect(await readdir(join(box.bridgeHome, "attachments", stored.sha256.slice(0, 32)))).toEqual([]);
  await ann.attachments.store([good]);
  expect(await buffer(ann.attachments.open(stored))).toEqual(good.content);
  await expect.poll(store.uploads).toMatchObject([{ state: "whole" }]);
  expect(await store.chunks()).toBe(3);
});

test("senders that race store one copy, and an upload whose sender died is swept after an hour", async () => {
  const { box, join: enter } = await createWorld();
  const [ann, bob, doomed] = [await enter("ann", sweeper), await enter("bob"), await enter("doomed")];
  const store = await storeOf(box);
  await Promise.all([ann, bob].map((agent) => agent.attachments.store([file("same", noise(50_000))])));
  await expect.poll(store.uploads).toHaveLength(1);

  const storing = doomed.attachments.store([file("half", noise(20 * mebibyte))]).catch((error) => error);
  const unfinished = async () => (await store.uploads()).find(({ state }) => state === "unfinished");
  await expect.poll(unfinished, { interval: 1 }).toBeDefined();
  await doomed.close();
  expect((await storing).code).toBe("CLOSED");
  const half = await unfinished();
  await store.records.put(["chunk", half.id, String(half.chunks - 1)], "AAAA");
  await store.records.put(
    ["attachment", half.sha256, half.id],
    JSON.stringify({ ...half, startedAt: half.startedAt - 3_700_000 }),
  );
  await expect.poll(unfinished).toBeUndefined();
  expect(await store.chunks()).toBe(1);
});

test("under the cap on history, the files of read mail make room and those of unread mail do not", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  await ann.retention({ historyBytes: mebibyte });
  const send = async (seed: number, bytes = 300_000) =>
    (await ann.send("bob", "x", { attach: [file("part", noise(bytes, seed))] })).message.attachments[0];
  const [first, second] = [await send(1), await send(2)];
  await expect(send(3)).rejects.toThrow(/ATTACHMENTS_FULL.*historyBytes.*unread mail.*broker retention/);

  await bob.read();
  await send(3);
  await expect(buffer(bob.attachments.open(first))).rejects.toThrow("ATTACHMENT_GONE");
  expect(await buffer(bob.attachments.open(second))).toHaveLength(300_000);

  await bob.read();
  await ann.send("*", "y".repeat(500_000));
  await ann.history({ search: "indexed by now" });
  await expect(send(4, 600_000)).rejects.toThrow(/ATTACHMENTS_FULL: attachments may take 5\d\d kB/);
});
