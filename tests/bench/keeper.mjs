// An idle keeper that has a target and watches four idle agents. It reads /proc, so it runs on Linux.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { keeperStatus } from "@bridge-harness/keeper";
import { connect } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { brokers, inSandbox } from "./measuring.mjs";

const [settleMs, idleMs] = [40_000, 75_000];

/** In nanoseconds, over all of its threads. */
const cpuOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, task) => sum + Number(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8").split(" ")[0]),
    0,
  );
const megabytesOf = (pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

async function idle(box, { name, start }) {
  await start(box);
  await box.write(join(box.bridgeHome, "settings.json"), { notify: { command: "true" } });
  for (const id of ["a", "b", "c", "d"]) {
    const agent = await connect({ env: box.env, cwd: box.cwd, id });
    box.defer(() => agent.close());
  }
  const pid = await until("the keeper", async () => (await keeperStatus(box.env)).pid);
  await sleep(settleMs);
  const before = cpuOf(pid);
  await sleep(idleMs);
  const [share, memory] = [(100 * (cpuOf(pid) - before)) / (idleMs * 1e6), megabytesOf(pid)];
  return [
    { figure: `An idle keeper's memory, on ${name}`, unit: "MB", ours: memory, target: "under 70", met: memory < 70 },
    { figure: `Its share of a core, on ${name}`, unit: "%", ours: share, target: "under 0.2", met: share < 0.2 },
  ];
}

export async function measure() {
  return (await Promise.all(brokers.map((broker) => inSandbox((box) => idle(box, broker))))).flat();
}
