// Round trips of 256 bytes from process A to B and back, each leg stored and acknowledged.
import { join } from "node:path";
import { atMost, brokers, inSandbox, median, program } from "./measuring.mjs";

const rounds = 3;

function run({ name, start }, client) {
  return inSandbox(async (box) => {
    await start(box);
    if (name === "embedded" && client === "bare") {
      box.env.BARE_SOCKET = join(box.root, "bare.sock");
      await box.spawn(["node", program("bare-ws-server")]).printed("ready");
    }
    const argv = ["node", program("round-trips"), client === "bare" ? name : client];
    await box.spawn([...argv, "b"]).printed("ready");
    const { stdout, stderr } = await box.run([...argv, "a"]);
    if (stderr) throw new Error(stderr);
    return JSON.parse(stdout);
  });
}

export async function measure() {
  const rows = [];
  for (const broker of brokers) {
    const results = { bare: [], id: [], name: [] };
    for (let round = 0; round < rounds; round++) {
      for (const client of Object.keys(results)) results[client].push(await run(broker, client));
    }
    const of = (client, key) => median(results[client].map((result) => result[key]));
    for (const client of ["id", "name"]) {
      rows.push(atMost(3, `Round trip p50, ${broker.name}, by ${client}`, "ms", of("bare", "p50"), of(client, "p50")));
    }
    for (const client of ["id", "name"]) {
      const [baseline, ours] = [of("bare", "perSecond"), of(client, "perSecond")];
      const figure = `Throughput, ${broker.name}, by ${client}`;
      rows.push({ figure, unit: "/s", baseline, ours, target: "at least 1/3", met: ours >= baseline / 3 });
    }
  }
  return rows;
}
