// What agents that have ended cost, at two sizes ten times apart.
import { subscribe } from "node:diagnostics_channel";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { connect } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { atMost, brokers, inSandbox, p50, timed } from "./measuring.mjs";

const sockets = new Set();
subscribe("net.client.socket", ({ socket }) => sockets.add(socket));

/** What this process's connections carry during `work`. `direction` is `bytesRead` or `bytesWritten`. */
async function kilobytes(direction, work) {
  const total = () => [...sockets].reduce((sum, socket) => sum + socket[direction], 0);
  const before = total();
  await work();
  return (total() - before) / 1000;
}

function megabytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)));
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1e6;
}

function withEnded({ start }, count, work) {
  return inSandbox(async (box) => {
    const server = await start(box);
    const joinAs = (id) => connect({ env: box.env, cwd: box.cwd, id });
    const ids = Array.from({ length: count }, (_, n) => `ended-${n}`);
    for (let n = 0; n < count; n += 10) {
      await Promise.all(ids.slice(n, n + 10).map(async (id) => (await joinAs(id)).close()));
    }
    return work({ box, server, ids, joinAs });
  });
}

/** The size of the whole bridge, once its server has stopped and so has written everything. */
function diskAfterBroadcast(broker, count) {
  return withEnded(broker, count, async ({ box, server, joinAs }) => {
    const ann = await joinAs("ann");
    await ann.send("*", "x".repeat(400_000));
    await ann.close();
    await server.kill("SIGTERM");
    return megabytesIn(box.root);
  });
}

function lookupsAndSweep(broker, count) {
  return withEnded(broker, count, async ({ box, ids, joinAs }) => {
    const ann = await joinAs("ann");
    const roomSend = await p50(3, () => ann.send("*", "x".repeat(1000)));
    const roster = await kilobytes("bytesRead", () => ann.agents());
    const mistyped = await kilobytes("bytesRead", () =>
      ann.send("endde-1", "hello").catch((error) => {
        if (error.code !== "UNKNOWN_RECIPIENT") throw error;
      }),
    );
    await ann.close();

    const { records, close } = await selectBroker(box.env)({ session: "aging", limits: defaultLimits });
    for (const id of ids) {
      const profile = JSON.parse(await records.get(["agent", id]));
      await records.put(["agent", id], JSON.stringify({ ...profile, seenAt: Date.now() - 8 * 86_400_000 }));
    }
    await records.put(["swept", "finished"], undefined);
    let first;
    const firstJoin = await timed(async () => {
      first = await joinAs("first");
    });
    const sweep = await timed(() => until("the sweep", () => records.get(["swept", "finished"]), 300_000));
    if ((await first.agents({ all: true })).length !== 2) throw new Error("The sweep left ended agents behind.");
    await Promise.all([first.close(), close()]);
    return { roomSend, roster, mistyped, firstJoin, sweep };
  });
}

function roomUpload(broker, rooms) {
  return withEnded(broker, 0, async ({ joinAs }) => {
    const ann = await joinAs("ann");
    return kilobytes("bytesWritten", async () => {
      for (let n = 0; n < rooms; n++) await ann.joinRoom(`room-${n}`);
      await ann.close();
    });
  });
}

export async function measure() {
  const rows = [];
  for (const broker of brokers) {
    const both = async (work, small) => [await work(broker, small), await work(broker, 10 * small)];
    const ended = (figure) => `${figure}, 500 ended agents against 50, ${broker.name}`;
    const [baseline, ours] = await both(diskAfterBroadcast, 50);
    const costs = await both(lookupsAndSweep, 50);
    const of = (cost) => costs.map((each) => each[cost]);
    rows.push(
      { figure: ended("Disk after a 400 kB `*`"), unit: "MB", baseline, ours, target: "under 10 MB", met: ours < 10 },
      atMost(11, ended("The roster's download"), "kB", ...of("roster")),
      atMost(11, ended("A mistyped name's download"), "kB", ...of("mistyped")),
      atMost(15, ended("A short `*`"), "ms", ...of("roomSend")),
      atMost(2, ended("The first join after a week"), "ms", ...of("firstJoin")),
      atMost(15, ended("The sweep that follows it"), "ms", ...of("sweep")),
      atMost(11, `Upload to join 200 rooms against 20, ${broker.name}`, "kB", ...(await both(roomUpload, 20))),
    );
  }
  return rows;
}
