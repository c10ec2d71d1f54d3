import { createNatsBroker } from "@bridge-harness/broker-nats";
import { type BrokerConnector, join } from "@bridge-harness/core";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type NetworkServer, startNatsCluster } from "./servers.ts";

let sandbox: Sandbox;
let servers: NetworkServer[];
let broker: BrokerConnector;

beforeAll(async () => {
  sandbox = await createSandbox();
  servers = await startNatsCluster(sandbox);
  broker = createNatsBroker({ url: servers.map(({ env }) => env.BRIDGE_URL).join(","), replicas: 3 });
});

afterAll(() => sandbox.close());

/** A cluster that has just been started has no leader yet. */
async function agent(id) {
  let cause: unknown;
  const attempt = () =>
    join({ broker, id, project: "cluster" }).catch((error) => {
      if (error.code !== "BROKER_UNREACHABLE") throw error;
      cause = error;
    });
  const joined = await until(() => `the cluster: ${cause}`, attempt);
  sandbox.defer(() => joined.close());
  return joined;
}

async function leaderOf(stream) {
  const nats = await connect({ servers: servers.map(({ port }) => `127.0.0.1:${port}`) });
  const { cluster, config } = (await nats.request(`$JS.API.STREAM.INFO.${stream}`, "", { timeout: 20_000 })).json();
  await nats.close();
  expect(config.num_replicas).toBe(3);
  return servers[Number(cluster.leader.slice(1))];
}

async function raceForNames(racers, label) {
  for (let race = 0; race < 50; race++) {
    const results = await Promise.allSettled(racers.map((racer) => racer.setName(`${label}-${race}`)));
    expect(results.map(({ reason }) => reason?.code ?? "won").sort()).toEqual(["NAME_TAKEN", "NAME_TAKEN", "won"]);
  }
}

test("loses, doubles and reorders nothing when the leader is killed, and names still have one winner", async () => {
  const [receiver, ...senders] = [await agent("receiver"), await agent("a"), await agent("b")];
  await raceForNames([receiver, ...senders], "before");
  const received = [];
  receiver.listen((message) => received.push(message));
  const leader = await leaderOf("bridge-mail");

  // An election may outlast a send's patience. Such a send was not accepted, and may or may not arrive.
  const accepted = await Promise.all(
    senders.map(async (sender, index) => {
      const ids = [];
      for (let wave = 0; ids.length < 400; wave++) {
        const sends = Array.from({ length: 20 }, (_, n) => sender.send("id:receiver", `${wave * 20 + n}`));
        const killing = index === 0 && wave === 5 && sends[5].then(() => leader.kill());
        for (const { value, reason } of await Promise.allSettled(sends)) {
          if (value) ids.push(value.message.id);
          else expect(reason.code).toBe("BROKER_UNREACHABLE");
        }
        await killing;
      }
      return ids;
    }),
  );

  await until("every accepted message", () => accepted.every((ids) => received.some(({ id }) => id === ids.at(-1))));
  expect(new Set(received.map(({ id }) => id)).size).toBe(received.length);
  for (const ids of accepted) expect(received.map(({ id }) => id).filter((id) => ids.includes(id))).toEqual(ids);
  await expect.poll(async () => (await receiver.agents()).map(({ unread }) => unread)).toEqual([0, 0, 0]);
  expect([receiver, ...senders].map(({ self }) => self.id)).toEqual(["receiver", "a", "b"]);
  await raceForNames([receiver, ...senders], "after");
  await Promise.all([receiver, ...senders].map((each) => each.close()));
  await leader.restart();
}, 240_000);

test("keeps its copies when a client asks for fewer", async () => {
  await (await agent("first")).close();
  const url = servers.map(({ env }) => env.BRIDGE_URL);
  await (await join({ broker: createNatsBroker({ url, replicas: 1 }), temporary: true })).close();
  expect(await leaderOf("bridge-mail")).toBeDefined();
}, 120_000);

test("keeps unread mail, and only that, when every server is killed", async () => {
  const [sender, reader, away] = [await agent("sender"), await agent("reader"), await agent("away")];
  await away.close();
  await sender.send("away", "unread");
  await sender.send("reader", "read");
  expect(await reader.read()).toHaveLength(1);
  await Promise.all([sender.close(), reader.close()]);
  await Promise.all(servers.map((server) => server.kill()));
  await Promise.all(servers.map((server) => server.restart()));

  expect(await (await agent("away")).read({ waitMs: 30_000 })).toMatchObject([{ content: "unread" }]);
  expect(await (await agent("reader")).read()).toEqual([]);
}, 240_000);
