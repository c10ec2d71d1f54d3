import fc from "fast-check";
import { expect, test } from "vitest";
import { letter, numbered, read, setUp } from "./mqtt-fixture.ts";
import { startNetwork } from "./proxy.ts";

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

test("a body that the server refuses leaves no letter to count", async () => {
  const { connect } = await setUp({ config: "message_size_limit 10000" });
  await expect((await connect()).mail.append(letter("x".repeat(20_000)), ["bob"])).rejects.toThrow(/REFUSED/);
  expect(await (await connect()).mail.count(["bob"])).toEqual([0]);
});
