import { setTimeout as sleep } from "node:timers/promises";
import type { Broker } from "@bridge-harness/core";
import { expect, test } from "vitest";
import { appendAll, contents, entries, entry, eventually, history, ids, reader } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";

const unreachable = { code: "BROKER_UNREACHABLE" };

/** What a loaded machine may add to a declared time. */
const slackMs = 10_000;

async function expectEnded(broker: Broker): Promise<void> {
  expect(await broker.closed).toBeInstanceOf(Error);
  const { mail, log, records, claims } = broker;
  const calls = [
    () => mail.append(entry(), ["box"]),
    () => mail.count(["box"]),
    () => log.page({ limit: 1 }),
    () => log.follow(() => {}),
    () => records.put(["key"], "value"),
    () => records.get(["key"]),
    () => records.list(["key"]),
    () => records.watch(["key"], () => {}),
    () => claims.claim(["key"], "note"),
    () => claims.notes([["key"]]),
  ];
  for (const call of calls) await expect(call(), String(call)).rejects.toMatchObject(unreachable);
  await broker.close();
}

/** Resolves with what the call rejected with, so that it can be left open for a while. */
function failureOf(call: Promise<unknown>): Promise<unknown> {
  return call.then(
    () => "no failure",
    (error: unknown) => error,
  );
}

export function connectionTests(fixture: Fixture): void {
  test("describes itself, and refuses every call once closed", async () => {
    const broker = await fixture.connect();
    expect(broker.description).toMatch(/\S/);
    await broker.close();
    await expectEnded(broker);
  });

  test("ends when it is cut, and rejects the calls that were open", async () => {
    const { broker, relay } = await fixture.connectThroughRelay();
    const box = unique();
    await broker.mail.append(entry(), [box]);
    const batches = broker.mail.consume(box, new AbortController().signal)[Symbol.asyncIterator]();
    await batches.next();
    relay.stall();
    const open = [batches.next(), broker.mail.append(entry(), [box]), broker.records.get([box])].map(failureOf);
    relay.cut();
    expect(await Promise.all(open)).toMatchObject([unreachable, unreachable, unreachable]);
    await expectEnded(broker);
  });

  test("closes without an answer from the server", async () => {
    const { broker, relay } = await fixture.connectThroughRelay();
    await broker.claims.claim([unique()], "note");
    relay.stall();
    expect(await Promise.race([broker.close(), sleep(slackMs, "hung", { ref: false })])).toBeUndefined();
    await expectEnded(broker);
  });

  test("ends a stalled connection and frees its claims in the declared time, while an idle one lasts", async () => {
    const [idle, other] = [await fixture.connect(), await fixture.connect()];
    const [idleKey, key, box] = [[unique()], [unique()], unique()];
    const read = reader(idle, box);
    await idle.claims.claim(idleKey, "idle");
    const { broker, relay } = await fixture.connectThroughRelay();
    await broker.claims.claim(key, "stalled");
    const declaredMs = broker.guarantees.offlineWithinSeconds * 1000;
    const declaredTime = sleep(declaredMs + 1000);
    const tooLate = sleep(declaredMs + slackMs, "still open", { ref: false });
    relay.stall();

    await eventually(async () => expect(await other.claims.claim(key, "other")).toBe(true), declaredMs + slackMs);
    const check = broker.claims.claim(key, "thawed").catch((error: unknown) => error);
    expect(await Promise.race([broker.closed, tooLate])).toBeInstanceOf(Error);
    relay.resume();
    expect(await check).toMatchObject(unreachable);

    await declaredTime;
    expect(await other.claims.notes([idleKey, key])).toEqual(["idle", "other"]);
    await other.mail.append(entry(), [box]);
    expect(await read(1)).toHaveLength(1);
  });

  test("lets a session's new connection replace one that the server still believes in", async () => {
    const [session, kept, dropped] = [unique(), [unique()], [unique()]];
    const [old, other] = [await fixture.connect({ session }), await fixture.connect()];
    await Promise.all([old.claims.claim(kept, "old"), old.claims.claim(dropped, "old")]);
    const replacement = await fixture.connect({ session });
    expect(await replacement.claims.claim(kept, "new")).toBe(true);
    expect(await old.claims.claim(kept, "stale").catch(() => false)).toBe(false);
    await eventually(async () => expect(await other.claims.notes([kept, dropped])).toEqual(["new", undefined]));
    await old.close();
    expect(await other.claims.notes([kept])).toEqual(["new"]);
  });

  test("lets no late write of a session's old connection undo or double one of the new", async () => {
    const [session, box, key, first, second] = [unique(), unique(), [unique()], entry(), entry()];
    const { broker: old, relay } = await fixture.connectThroughRelay({ session });
    await Promise.all([old.records.put(key, "0"), old.claims.claim(key, "0"), old.mail.append(entry(), [box])]);
    relay.stall();
    const late = Promise.allSettled([
      old.mail.append(first, [box]),
      old.records.put(key, "1"),
      old.claims.claim(key, "1"),
    ]);

    const broker = await fixture.connect({ session });
    await appendAll(broker, [first, second], [box]);
    await broker.records.put(key, "2");
    expect(await broker.claims.claim(key, "2")).toBe(true);
    relay.resume();
    await late;

    const other = await fixture.connect();
    expect(ids(await contents(other, box)).slice(1)).toEqual([first.id, second.id]);
    expect(await other.records.get(key)).toBe("2");
    expect(await other.claims.notes([key])).toEqual(["2"]);
  });

  test("ends when the server is killed, and then has all that it declares to survive", async () => {
    const server = await fixture.ownServer();
    const [broker, box, key, sent] = [await fixture.connect({ server }), unique(), [unique()], entries(100)];
    await broker.claims.claim(key, "before");
    await appendAll(broker, sent, [box]);
    await reader(broker, box)(100);
    const acknowledged = ids(sent).filter((_, index) => index < 40 || index === 70);
    for (const id of acknowledged) await broker.mail.ack(box, [id]);
    for (const value of ["first", "last"]) await broker.records.put(key, value);
    await server.kill();
    await expectEnded(broker);
    await server.restart();

    const after = await fixture.connect({ server });
    const waitMs = after.guarantees.offlineWithinSeconds * 1000 + slackMs;
    await eventually(async () => expect(await after.claims.claim(key, "after")).toBe(true), waitMs);
    const found = ids(await contents(after, box));
    expect(found, "in order, and none twice").toEqual(ids(sent).filter((id) => found.includes(id)));
    if (!after.guarantees.survivesServerCrash) return;
    expect(found).toEqual(ids(sent).filter((id) => !acknowledged.includes(id)));
    expect(await after.mail.count([box])).toEqual([found.length]);
    expect(await after.records.get(key)).toBe("last");
    expect(ids(await history(after)).slice(1)).toEqual(ids(sent).reverse());
  });

  test("is unreachable where no server answers", async () => {
    await expect(fixture.connectToNothing()).rejects.toMatchObject(unreachable);
  });
}
