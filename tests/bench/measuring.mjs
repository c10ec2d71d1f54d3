import { fileURLToPath } from "node:url";
import { createSandbox } from "@bridge-harness/testing";
import { createJiti } from "jiti";

export const servers = await createJiti(import.meta.url).import("../brokers/servers.ts");
export const { brokers } = servers;

export const cli = fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url));
export const program = (name) => fileURLToPath(new URL(`./programs/${name}.mjs`, import.meta.url));

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work`, after as many runs again to warm up. */
export async function p50(runs, work) {
  const times = [];
  for (let run = 0; run < 2 * runs; run++) times.push(await timed(work));
  return median(times.slice(runs));
}

export async function inSandbox(work) {
  const box = await createSandbox();
  try {
    return await work(box);
  } finally {
    await box.close();
  }
}

export function atMost(ratio, figure, unit, baseline, ours) {
  return { figure, unit, baseline, ours, target: `at most ${ratio}x`, met: ours <= ratio * baseline };
}
