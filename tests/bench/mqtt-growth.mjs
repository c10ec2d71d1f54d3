// What counting mail downloads from an MQTT server. Each row is measured at two sizes ten times apart.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { startDashboard } from "@bridge-harness/dashboard";
import { connect, observe } from "@bridge-harness/kit";
import { brokers, inSandbox } from "./measuring.mjs";

const text = "A message of an ordinary length. ".repeat(30);

/** A bridge on which `agents` have ended, each with `broadcasts` unread. */
function withBacklog(agents, broadcasts, work) {
  return inSandbox(async (box) => {
    const { port } = await brokers.find(({ name }) => name === "mqtt").start(box);
    const place = { env: box.env, cwd: box.cwd };
    for (let n = 0; n < agents; n++) await (await connect({ ...place, id: `ended-${n}` })).close();
    const sender = await connect({ ...place, id: "sender" });
    for (let n = 0; n < broadcasts; n++) await sender.send("*", text);
    await sender.close();

    const sockets = new Set();
    const note = ({ socket }) => socket.once("connect", () => socket.remotePort === port && sockets.add(socket));
    subscribe("net.client.socket", note);
    const kilobytes = () => [...sockets].reduce((sum, socket) => sum + socket.bytesRead, 0) / 1000;
    return work(place, kilobytes).finally(() => unsubscribe("net.client.socket", note));
  });
}

/** Both figures include connecting. */
async function lookUps(place, kilobytes) {
  const bridge = observe(place);
  const unread = (await bridge.agents({ all: true })).reduce((sum, agent) => sum + agent.unread, 0);
  await bridge.close();
  const roster = kilobytes();
  const agent = await connect({ ...place, id: "sender" });
  const refusal = await agent.send("nobody", "hello").catch((error) => error);
  await agent.close();
  if (refusal.code !== "UNKNOWN_RECIPIENT") throw new Error(`A mistyped name gave: ${refusal}`);
  return { unread, roster, mistyped: kilobytes() - roster };
}

async function idleDashboard(place, kilobytes) {
  const dashboard = await startDashboard({ ...place, port: 0 });
  const leave = new AbortController();
  const events = await fetch(new URL("api/events", dashboard.url), { signal: leave.signal });
  let seen = "";
  for await (const chunk of events.body.values({ preventCancel: true })) {
    seen += Buffer.from(chunk);
    if (seen.includes('"overview"')) break;
  }
  // Its second poll makes the copies that later ones use.
  await sleep(10_000);
  const [before, seconds] = [kilobytes(), 20];
  await sleep(seconds * 1000);
  const rate = (kilobytes() - before) / seconds;
  leave.abort();
  await dashboard.close();
  return rate;
}

const under = (most, figure, unit, ours) => ({ figure, unit, ours, target: `under ${most} ${unit}`, met: ours < most });

export async function measure() {
  const rows = [];
  for (const broadcasts of [4, 40]) {
    const { unread, roster, mistyped } = await withBacklog(200, broadcasts, lookUps);
    if (unread !== 200 * broadcasts) throw new Error(`The roster counted ${unread} unread.`);
    const size = `200 ended agents and ${broadcasts} broadcasts, mqtt`;
    rows.push(under(200, `A roster, ${size}`, "kB", roster), under(200, `A mistyped name, ${size}`, "kB", mistyped));
  }
  for (const agents of [20, 200]) {
    const figure = `An idle dashboard, ${agents} ended agents and ${agents * 10} unread, mqtt`;
    rows.push(under(20, figure, "kB/s", await withBacklog(agents, 10, idleDashboard)));
  }
  return rows;
}
