// A three-node NATS cluster with three replicas and BENCH_AGENTS agents, against one with a tenth as many.
// The small one is measured alone, and again in turns with the large one. Servers and agents share this machine's
// cores, so the first ratio includes waiting for those, and the second is what grows in the broker itself.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { atMost, inSandbox, median, program, servers, timed } from "./measuring.mjs";

const agents = Number(process.env.BENCH_AGENTS ?? 2000);
const perProcess = Math.ceil(agents / 10);
const text = "x".repeat(256);
let guests = 0;

const actions = {
  Send: ({ sender, online }, run) => timed(() => sender.send(`r${(run * 37) % online}`, text, { wake: false })),
  "Send to a room of ten": ({ sender }, run) =>
    timed(() => sender.send("*", text, { project: `p${run % 10}`, wake: false })),
  async Join({ env }) {
    const start = performance.now();
    const agent = await connect({ env, id: `guest${guests++}`, project: "guests" });
    const took = performance.now() - start;
    await agent.close();
    return took;
  },
};

async function populate(box, processes) {
  const nodes = await servers.startNatsCluster(box);
  const env = Object.assign(box.env, {
    BRIDGE_URL: nodes.map((node) => node.env.BRIDGE_URL).join(),
    BRIDGE_NATS_REPLICAS: "3",
  });
  const sender = await until("the cluster's leader", () => connect({ env, id: "sender" }).catch(() => undefined));
  box.defer(() => sender.close());
  for (let n = 0; n < processes; n++) {
    await box.spawn(["node", program("residents"), `${n * perProcess}`, `${perProcess}`]).printed("ready");
  }
  return { nodes, env, sender, online: processes * perProcess };
}

/** Each cluster's median, over ten seconds or more, so that the runs meet every heartbeat and find nothing cached. */
async function inTurns(clusters, action) {
  const times = clusters.map(() => []);
  for (let run = 0; run < 50; run++) {
    for (const [n, cluster] of clusters.entries()) {
      times[n].push(await action(cluster, run));
      await sleep(200 / clusters.length);
    }
  }
  return times.map(median);
}

async function idleLoad({ nodes }) {
  const samples = [];
  for (let second = 0; second < 10; second++) {
    await sleep(1000);
    samples.push(...(await Promise.all(nodes.map(async ({ monitor }) => (await fetch(`${monitor}/varz`)).json()))));
  }
  const total = (field) => (samples.reduce((sum, sample) => sum + sample[field], 0) * nodes.length) / samples.length;
  return { cpu: total("cpu"), memory: total("mem") / 1e6 };
}

async function compare(smallBox, largeBox) {
  const small = await populate(smallBox, 1);
  const alone = {};
  for (const [name, action] of Object.entries(actions)) [alone[name]] = await inTurns([small], action);
  const large = await populate(largeBox, 10);
  const [few, all] = await Promise.all([small, large].map(idleLoad));

  const sizes = `NATS cluster, ${large.online.toLocaleString("en")} agents against ${small.online}`;
  const rows = [];
  for (const [name, action] of Object.entries(actions)) {
    const [beside, ours] = await inTurns([small, large], action);
    rows.push(atMost(2, `${name}, ${sizes} alone`, "ms", alone[name], ours));
    rows.push(atMost(2, `${name}, ${sizes} beside them`, "ms", beside, ours));
  }
  const present = (await large.sender.agents()).filter(({ id, status }) => /^r\d+$/.test(id) && status !== "offline");
  return [
    ...rows,
    { figure: `Idle CPU of three servers, ${sizes}`, unit: "% of a core", baseline: few.cpu, ours: all.cpu },
    { figure: `Memory of three servers, ${sizes}`, unit: "MB", baseline: few.memory, ours: all.memory },
    {
      figure: "Agents still online, NATS cluster",
      unit: "agents",
      ours: present.length,
      target: "all",
      met: present.length === large.online,
    },
  ];
}

export function measure() {
  return inSandbox((smallBox) => inSandbox((largeBox) => compare(smallBox, largeBox)));
}
