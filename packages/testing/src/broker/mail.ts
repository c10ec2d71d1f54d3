import { defaultLimits } from "@bridge-harness/core/internal";
import { expect, test } from "vitest";
import { appendAll, bodies, contents, entries, entry, history, ids, oddBodies, oddNames, reader } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";

export function mailTests(fixture: Fixture): void {
  test("keeps mail for a mailbox that nobody has opened, after its sender has left", async () => {
    const [sender, box, sent] = [await fixture.connect(), unique(), entry()];
    expect(await sender.mail.append(sent, [box])).toEqual({ full: [] });
    await sender.close();
    expect(await contents(await fixture.connect(), box)).toMatchObject([{ id: sent.id, body: sent.body }]);
  });

  test("yields what is waiting, then new entries as they come", async () => {
    const [sender, box] = [await fixture.connect(), unique()];
    await sender.mail.append(entry("waiting"), [box]);
    const read = reader(await fixture.connect(), box);
    await read(1);
    await sender.mail.append(entry("new"), [box]);
    expect(bodies(await read(2))).toEqual(["waiting", "new"]);
  });

  test("puts one entry in several mailboxes, each acknowledged by itself", async () => {
    const [broker, first, second, sent] = [await fixture.connect(), unique(), unique(), entry()];
    await broker.mail.append(sent, [first, second]);
    await reader(broker, first)(1);
    await broker.mail.ack(first, [sent.id]);
    expect(await broker.mail.count([first, second, unique()])).toEqual([0, 1, 0]);
    expect(await broker.mail.count([])).toEqual([]);
    expect(ids(await contents(broker, second))).toEqual([sent.id]);
  });

  test("keeps mailboxes apart whatever their names hold", async () => {
    const broker = await fixture.connect();
    const names = [...oddNames, "long".repeat(500)];
    for (const name of names) await broker.mail.append(entry(name), [name]);
    expect(await broker.mail.count(names)).toEqual(names.map(() => 1));
    const found = await Promise.all(names.map(async (name) => bodies(await contents(broker, name))));
    expect(found).toEqual(names.map((name) => [name]));
  });

  test("carries any text unchanged, up to the message limit, under any valid id", async () => {
    const [broker, box] = [await fixture.connect(), unique()];
    const { messageBytes } = defaultLimits;
    const sent = [
      ...[...oddBodies, '"'.repeat(messageBytes), "🚀".repeat(messageBytes / 4)].map((body) => entry(body)),
      ...["0", "-", "z".repeat(64)].map((id) => entry(id, { id })),
    ];
    await appendAll(broker, sent, [box]);
    const found = await contents(broker, box);
    expect(ids(found)).toEqual(ids(sent));
    expect(ids(found.filter(({ body }, index) => body !== sent[index]?.body))).toEqual([]);
  });

  test("adds nothing when an id is appended again, before or after its acknowledgement", async () => {
    const [session, box, sent] = [unique(), unique(), entry()];
    const [sender, receiver] = [await fixture.connect({ session }), await fixture.connect()];
    await Promise.all([sender.mail.append(sent, [box]), sender.mail.append(sent, [box])]);
    expect(ids(await contents(receiver, box))).toEqual([sent.id]);
    await receiver.mail.ack(box, [sent.id]);
    await sender.close();

    const again = await fixture.connect({ session });
    expect(await again.mail.append(sent, [box])).toEqual({ full: [] });
    expect(await contents(await fixture.connect(), box)).toEqual([]);
    expect(await receiver.mail.count([box])).toEqual([0]);
    expect(ids(await history(again)).filter((id) => id === sent.id)).toEqual([sent.id]);
  });

  test("keeps each sender's order while several send without waiting", async () => {
    const box = unique();
    const read = reader(await fixture.connect(), box);
    const senders = await Promise.all(
      [1, 2, 3].map(async () => ({ broker: await fixture.connect(), sent: entries(100) })),
    );
    await Promise.all(senders.map(({ broker, sent }) => appendAll(broker, sent, [box])));
    const seen = ids(await read(300));
    for (const { sent } of senders) expect(seen.filter((id) => ids(sent).includes(id))).toEqual(ids(sent));
  });

  test("keeps a sender's order across its connections, and between direct and shared entries", async () => {
    const [session, box, sent] = [unique(), unique(), entries(30)];
    for (const part of [sent.slice(0, 15), sent.slice(15)]) {
      const sender = await fixture.connect({ session });
      await Promise.all(part.map((each, index) => sender.mail.append(each, index % 2 ? [box] : [unique(), box])));
      await sender.close();
    }
    expect(ids(await contents(await fixture.connect(), box))).toEqual(ids(sent));
  });

  test("keeps what is left between acknowledged entries, in whichever order those were acknowledged", async () => {
    const orders = ["20", "201", "021", "210", "320", "3201", "310", "3102", "1302", "4203", "42013"];
    const broker = await fixture.connect();
    for (const order of orders) {
      const [box, sent] = [unique(), entries(Math.max(...[...order].map(Number)) + 1)];
      await appendAll(broker, sent, [box]);
      await appendAll(broker, entries(8), [unique()]);
      await reader(broker, box)(sent.length);
      for (const index of order) await broker.mail.ack(box, ids(sent.filter(({ body }) => body === index)));
      const left = bodies(sent).filter((index) => !order.includes(index));
      expect([order, await broker.mail.count([box])]).toEqual([order, [left.length]]);
      const next = await fixture.connect();
      const found = await contents(next, box);
      expect([order, bodies(found)]).toEqual([order, left]);
      await next.mail.ack(box, ids(found));
      expect([order, await next.mail.count([box])]).toEqual([order, [0]]);
    }
  });

  test("hands over a backlog of 5,000 in order", async () => {
    const server = await fixture.ownServer();
    const [box, sent] = [unique(), entries(5000)];
    await appendAll(await fixture.connect({ server }), sent, [box]);
    const receiver = await fixture.connect({ server });
    expect(await receiver.mail.count([box])).toEqual([5000]);
    const seen: string[] = [];
    for await (const batch of receiver.mail.consume(box, AbortSignal.timeout(120_000))) {
      await receiver.mail.ack(box, ids(batch));
      if (seen.push(...ids(batch)) >= sent.length) break;
    }
    expect(seen).toEqual(ids(sent));
    expect(await receiver.mail.count([box])).toEqual([0]);
  });

  test("yields a long backlog to a reader that acknowledges nothing", async () => {
    const server = await fixture.ownServer();
    const [broker, box, sent] = [await fixture.connect({ server }), unique(), entries(1500)];
    await appendAll(broker, sent, [box]);
    expect(ids(await reader(await fixture.connect({ server }), box)(1500))).toEqual(ids(sent));
  });

  test("takes nothing away by reading, so that any number may read", async () => {
    const [broker, box, sent] = [await fixture.connect(), unique(), entries(5)];
    const readers = [reader(broker, box), reader(broker, box), reader(await fixture.connect(), box)];
    await appendAll(broker, sent, [box]);
    for (const read of readers) expect(ids(await read(5))).toEqual(ids(sent));
    expect(ids(await reader(broker, box)(5))).toEqual(ids(sent));
    expect(await broker.mail.count([box])).toEqual([5]);
  });

  test("gives the next reader what a dead one had not acknowledged, in order", async () => {
    const [box, sent] = [unique(), entries(10)];
    const { broker, relay } = await fixture.connectThroughRelay();
    await appendAll(broker, sent, [box]);
    await reader(broker, box)(10);
    const acknowledged = ids(sent).filter((_, index) => [0, 1, 4, 9].includes(index));
    await broker.mail.ack(box, acknowledged.slice(2).reverse());
    await broker.mail.ack(box, acknowledged.slice(0, 2));
    relay.cut();

    const next = await fixture.connect();
    expect(await next.mail.count([box])).toEqual([6]);
    expect(bodies(await contents(next, box))).toEqual(["2", "3", "5", "6", "7", "8"]);
  });

  test("ignores an acknowledgement of an unknown id, a repeated one, or one for another mailbox", async () => {
    const [broker, box, first, second] = [await fixture.connect(), unique(), entry(), entry()];
    await appendAll(broker, [first, second], [box]);
    await reader(broker, box)(2);
    await broker.mail.ack(box, []);
    await broker.mail.ack(box, [unique(), second.id, second.id]);
    await broker.mail.ack(box, [second.id]);
    await broker.mail.ack(unique(), [first.id]);
    expect(ids(await contents(broker, box))).toEqual([first.id]);
  });

  test("stops reading when the signal aborts, and can still acknowledge", async () => {
    const [broker, box, sent, stop] = [await fixture.connect(), unique(), entry(), new AbortController()];
    await broker.mail.append(sent, [box]);
    for await (const _ of broker.mail.consume(box, stop.signal)) setTimeout(() => stop.abort(), 50);
    await broker.mail.ack(box, [sent.id]);
    expect(await broker.mail.count([box])).toEqual([0]);
    for await (const batch of broker.mail.consume(box, AbortSignal.abort())) expect(batch).toEqual([]);
  });

  test("skips a full mailbox, drops nothing old, and has room again after an acknowledgement", async () => {
    const options = { server: await fixture.ownServer(), limits: { unreadMessages: 3 } };
    const [broker, other] = [await fixture.connect(options), await fixture.connect(options)];
    const [box, spare] = [unique(), unique()];
    const [first, last, refused, shared] = [entry(), entry(), entry(), entry()];
    await appendAll(broker, [first, entry()], [box]);
    await other.mail.append(last, [box]);

    expect(await broker.mail.append(refused, [box])).toEqual({ full: [box] });
    expect(await broker.mail.append(shared, [box, spare])).toEqual({ full: [box] });
    expect(await other.mail.append(last, [box]), "a repeat of what is stored").toEqual({ full: [] });
    expect(await broker.mail.count([box, spare])).toEqual([3, 1]);
    const logged = ids(await history(broker));
    expect(logged).toContain(shared.id);
    expect(logged).not.toContain(refused.id);

    const read = reader(other, box);
    expect(ids(await read(3))[0]).toBe(first.id);
    await other.mail.ack(box, [first.id]);
    expect(await broker.mail.append(entry("later"), [box])).toEqual({ full: [] });
    expect(bodies(await read(4))[3]).toBe("later");
  });

  test("stores exactly what it accepts from senders that race for the last places", async () => {
    const options = { server: await fixture.ownServer(), limits: { unreadMessages: 10 } };
    const [broker, box] = [await fixture.connect(options), unique()];
    const senders = [broker, await fixture.connect(options), await fixture.connect(options)];
    const results = await Promise.all(
      senders.flatMap((sender) => entries(20).map((each) => sender.mail.append(each, [box]))),
    );
    const accepted = results.filter(({ full }) => full.length === 0).length;
    expect(await broker.mail.count([box])).toEqual([accepted]);
    expect(accepted).toBeGreaterThanOrEqual(10);
    expect(accepted).toBeLessThanOrEqual(broker.guarantees.exactMailboxLimit ? 10 : 10 * senders.length);
  });
}
