// One three-node NATS cluster with three replicas, first with a tenth of its agents and then with all of them.
// BENCH_AGENTS sets how many that is.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { atMost, inSandbox, median, program, servers, timed } from "./measuring.mjs";

const agents = Number(process.env.BENCH_AGENTS ?? 2000);
const perProcess = agents / 10;
const text = "x".repeat(256);

/** Spread over ten seconds, so that they meet every heartbeat and find no cached lookup or count. */
async function spread(work) {
  const times = [];
  for (let run = 0; run < 50; run++) times.push((await Promise.all([work(run), sleep(200)]))[0]);
  return median(times);
}

async function idleLoad(nodes) {
  const samples = [];
  for (let second = 0; second < 10; second++) {
    await sleep(1000);
    samples.push(...(await Promise.all(nodes.map(async ({ monitor }) => (await fetch(`${monitor}/varz`)).json()))));
  }
  const total = (field) => (samples.reduce((sum, sample) => sum + sample[field], 0) * nodes.length) / samples.length;
  return { cpu: total("cpu"), memory: total("mem") / 1e6 };
}

async function costs(box, nodes, sender, online) {
  const idle = await idleLoad(nodes);
  const send = await spread((run) => timed(() => sender.send(`r${(run * 37) % online}`, text, { wake: false })));
  const room = await spread((run) => timed(() => sender.send("*", text, { project: `p${run % 10}`, wake: false })));
  const join = await spread(async (run) => {
    const start = performance.now();
    const agent = await connect({ env: box.env, id: `guest${online}-${run}`, project: "guests" });
    const took = performance.now() - start;
    await agent.close();
    return took;
  });
  const roster = await sender.agents();
  const dropped = online - roster.filter(({ id, status }) => /^r\d+$/.test(id) && status !== "offline").length;
  return { ...idle, send, room, join, dropped };
}

export function measure() {
  return inSandbox(async (box) => {
    const nodes = await servers.startNatsCluster(box);
    Object.assign(box.env, { BRIDGE_URL: nodes.map(({ env }) => env.BRIDGE_URL).join(), BRIDGE_NATS_REPLICAS: "3" });
    const sender = await until("the cluster's leader", () => connect({ env: box.env, id: "sender" }).catch(() => {}));
    box.defer(() => sender.close());
    const admit = (first) => box.spawn(["node", program("residents"), `${first}`, `${perProcess}`]).printed("ready");

    await admit(0);
    const few = await costs(box, nodes, sender, perProcess);
    for (let first = perProcess; first < agents; first += perProcess) await admit(first);
    const all = await costs(box, nodes, sender, agents);

    const sizes = `NATS cluster, ${agents.toLocaleString("en")} agents against ${perProcess.toLocaleString("en")}`;
    const row = (figure, unit, key) => ({ figure: `${figure}, ${sizes}`, unit, baseline: few[key], ours: all[key] });
    return [
      atMost(2, `Send, ${sizes}`, "ms", few.send, all.send),
      atMost(2, `Send to a room of ten, ${sizes}`, "ms", few.room, all.room),
      atMost(2, `Join, ${sizes}`, "ms", few.join, all.join),
      row("Idle CPU of the three servers", "% of a core", "cpu"),
      row("Memory of the three servers", "MB", "memory"),
      { ...row("Agents shown offline", "", "dropped"), target: "none", met: all.dropped === 0 },
    ];
  });
}
