import fc from "fast-check";
import { expect, test } from "vitest";
import { released } from "../compatibility/released.ts";
import { letter, numbered, read, setUp } from "./mqtt-fixture.ts";
import { startNetwork } from "./proxy.ts";

const releasedBroker = async () => (await (await released()).load("@bridge-harness/broker-mqtt")).createMqttBroker;

test("mail is not downloaded to count it, nor to send more", async () => {
  const { connect, sandbox, server } = await setUp({ recommended: true });
  const network = await startNetwork(sandbox, server.port);
  const names = ["ann", "bob"];
  const sender = await connect();
  await Promise.all(numbered(20).map((n) => sender.mail.append(letter(`earlier ${n}`), names)));
  const watched = await connect({ url: `mqtt://127.0.0.1:${network.port}` });
  await watched.mail.append(letter("later"), names);
  expect(await watched.mail.count(names)).toEqual([21, 21]);
  expect(String(network.traffic())).not.toContain("earlier");
});

test("counts are exact after senders, readers and counters have raced", async () => {
  const { connect } = await setUp({ recommended: true });
  const clients = [await connect(), await connect(), await connect()];
  const step = fc.record({ client: fc.nat(2), action: fc.constantFrom("append", "append", "ack", "count") });
  let run = 0;
  const property = fc.asyncProperty(fc.array(fc.array(step, { maxLength: 5 }), { maxLength: 6 }), async (rounds) => {
    const box = `box${run++}`;
    const unread = new Set<string>();
    for (const round of rounds) {
      const acknowledgeable = [...unread];
      await Promise.all(
        round.map(async ({ client, action }) => {
          const { mail } = clients[client];
          if (action === "count") return mail.count([box]);
          if (action === "append") {
            const sent = letter("text");
            unread.add(sent.id);
            return mail.append(sent, [box]);
          }
          const id = acknowledgeable.shift();
          if (!id) return;
          await read(clients[client], box, 1);
          unread.delete(id);
          return mail.ack(box, [id]);
        }),
      );
      expect(await clients[0].mail.count([box])).toEqual([unread.size]);
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 40 });
});

test("a default Mosquitto counts a mailbox of which more was just read than it can replay", async () => {
  const { connect } = await setUp();
  const [reader, sent] = [await connect(), numbered(2_005).map(letter)];
  await Promise.all(sent.map((each) => reader.mail.append(each, ["bob"])));
  await read(reader, "bob", sent.length);
  await reader.mail.ack(
    "bob",
    sent.slice(5).map(({ id }) => id),
  );
  for (const _ of ["recounted", "tallied"]) expect(await (await connect()).mail.count(["bob"])).toEqual([5]);
});

test("counts follow what a released client sends and acknowledges", async () => {
  const { connect } = await setUp({ recommended: true });
  const [current, old] = [await connect(), await connect({ create: await releasedBroker() })];
  const counts = async () => Promise.all([current, old, await connect()].map(({ mail }) => mail.count(["bob"])));
  const sent = numbered(3).map(letter);
  for (const each of sent) await current.mail.append(each, ["bob"]);
  expect(await counts()).toEqual([[3], [3], [3]]);

  await read(old, "bob", 3);
  await old.mail.ack("bob", [sent[0].id]);
  expect(await counts()).toEqual([[2], [2], [2]]);

  await old.mail.append(letter("old"), ["bob", "ann"]);
  await current.mail.append(letter("current"), ["bob", "ann"]);
  expect(await counts()).toEqual([[4], [4], [4]]);
  expect(await current.mail.count(["ann"])).toEqual([2]);
});

test("tallies do not pile up while a released client is at work", async () => {
  const { connect, stranger } = await setUp({ recommended: true });
  const { seen } = await stranger();
  await (await connect({ create: await releasedBroker() })).mail.append(letter("old"), ["bob"]);
  for (const body of numbered(8)) await (await connect()).mail.append(letter(body), ["bob"]);
  const stored = (kind: string) => [...seen].filter(([topic, text]) => text && topic.startsWith(`bridge/${kind}/`));
  await expect.poll(() => stored("log")).toHaveLength(9);
  expect(stored("tallies").length).toBeLessThanOrEqual(2);
});

test("a tally from before a released client's send is not believed once that client has gone", async () => {
  const { connect, stranger } = await setUp({ recommended: true });
  await (await connect()).mail.append(letter("current"), ["bob"]);
  await (await connect({ create: await releasedBroker() })).mail.append(letter("old"), ["bob"]);
  const twoDaysOn = JSON.stringify({ version: 1, since: Date.now() + 2 * 86_400_000 });
  await (await stranger()).put("bridge/format", twoDaysOn, { messageExpiryInterval: 2_000_000_000 });
  expect(await (await connect()).mail.count(["bob"])).toEqual([2]);
});

test("a body that the server refuses leaves no letter to count", async () => {
  const { connect } = await setUp({ config: "message_size_limit 10000" });
  await expect((await connect()).mail.append(letter("x".repeat(20_000)), ["bob"])).rejects.toThrow(/REFUSED/);
  expect(await (await connect()).mail.count(["bob"])).toEqual([0]);
});
