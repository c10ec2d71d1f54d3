// Round trips of 256 bytes from process A to B and back, each leg stored and acknowledged.
import { join } from "node:path";
import { atMost, brokers, inSandbox, median, program } from "./measuring.mjs";

const rounds = 5;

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
    const results = { bare: [], ours: [] };
    for (let round = 0; round < rounds; round++) {
      for (const client of Object.keys(results)) results[client].push(await run(broker, client));
    }
    const of = (client, key) => median(results[client].map((result) => result[key]));
    const both = (key) => ({ baseline: of("bare", key), ours: of("ours", key) });
    const { baseline, ours } = both("perSecond");
    rows.push(
      atMost(5, `Round trip p50, ${broker.name}`, "ms", of("bare", "p50"), of("ours", "p50")),
      { figure: `Round trip p50 in the first second, ${broker.name}`, unit: "ms", ...both("cold") },
      {
        figure: `Throughput, ${broker.name}`,
        unit: "/s",
        baseline,
        ours,
        target: "at least 1/5",
        met: ours >= baseline / 5,
      },
    );
  }
  return rows;
}
