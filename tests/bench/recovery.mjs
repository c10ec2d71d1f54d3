// After `kill -9` of a reader: how soon it shows as offline, and how soon a new process has its id and its mail.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { brokers, inSandbox, program, timed } from "./measuring.mjs";

const kills = 3;

function afterKill({ start }, work) {
  return inSandbox(async (box) => {
    await start(box);
    const peer = await connect({ env: box.env, id: "peer" });
    box.defer(() => peer.close());
    const reader = box.spawn(["node", program("reader"), "hold"]);
    await reader.printed("ready");
    await peer.send("reader", "hello");
    await reader.printed("reader got hello");
    return timed(() => reader.kill("SIGKILL").then(() => work(box, peer)));
  });
}

async function offline(_box, peer) {
  while ((await peer.agents()).find(({ id }) => id === "reader").status !== "offline") await sleep(10);
}

function back(box) {
  return box.spawn(["node", program("reader")]).printed("reader got hello");
}

async function slowest(limit, figure, broker, work) {
  let ours = 0;
  for (let kill = 0; kill < kills; kill++) ours = Math.max(ours, await afterKill(broker, work));
  const target = `within ${limit.toLocaleString("en")}`;
  return { figure: `${figure}, ${broker.name}`, unit: "ms", ours, target, met: ours <= limit };
}

export async function measure() {
  const rows = [];
  for (const broker of brokers) {
    rows.push(
      await slowest(broker.name === "embedded" ? 2000 : 10_000, "A killed agent shows as offline", broker, offline),
      await slowest(5000, "A killed reader is reading again", broker, back),
    );
  }
  return rows;
}
