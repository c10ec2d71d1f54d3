// From `send` to the model's request on each real host, against a second copy of the host that has no adapter and is
// woken by its own route. `node tests/bench/hosts.mjs HOST...` measures some.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect } from "@bridge-harness/kit";
import { createSandbox, hosts, prepareHost, startHost, startModel, until } from "@bridge-harness/testing";
import { bareRoutes } from "./hosts/bare-routes.mjs";
import { cli, median } from "./measuring.mjs";

const warmUps = 3;
/** One wake varies by as much as the target allows. */
const wakes = 61;
/** For the turn to end and be drawn, so that the next wake finds both hosts at rest. */
const restMs = 700;

async function throughAdapter(box, host) {
  const setup = await box.run(["node", cli, "setup", host.command]);
  if (setup.code !== 0) throw new Error(`setup ${host.command} failed: ${setup.stdout}${setup.stderr}`);
  const peer = await connect({ env: box.env, cwd: box.cwd, id: "bench" });
  box.defer(() => peer.close());
  await startHost(box, host);
  const ready = () =>
    until(`${host.command} to be idle`, async () =>
      (await peer.agents()).find(({ status, wakeable, unread }) => status === "idle" && wakeable && unread === 0),
    );
  const { name } = await ready();
  return { ready, wake: (text) => peer.send(name, text) };
}

async function compare(name) {
  const host = hosts[name];
  const arrivals = new Map();
  const model = await startModel(({ tools, fresh }) => {
    const text = /wake-\w+-\d+\./.exec(fresh)?.[0];
    if (tools.length > 0 && !arrivals.has(text)) arrivals.set(text, performance.now());
    return "Done.";
  });
  const boxes = [await createSandbox(), await createSandbox()];
  try {
    for (const box of boxes) await prepareHost(box, host, model);
    const sides = {
      baseline: { wake: await bareRoutes[name](boxes[0], host) },
      ours: await throughAdapter(boxes[1], host),
    };
    const times = { baseline: [], ours: [] };
    for (let round = 0; round < warmUps + wakes; round++) {
      for (const [side, { ready, wake }] of Object.entries(sides)) {
        await ready?.();
        await sleep(restMs);
        const text = `wake-${side}-${round}.`;
        const start = performance.now();
        await wake(text);
        times[side].push((await until(`${name}'s request with ${text}`, () => arrivals.get(text))) - start);
      }
    }
    const [baseline, ours] = Object.values(times).map((all) => median(all.slice(warmUps)));
    const allowedMs = name === "gemini" ? 100 : 30;
    return {
      figure: `\`send\` to the model's request, ${name}`,
      unit: "ms",
      baseline,
      ours,
      target: `at most ${allowedMs} ms more`,
      met: ours <= baseline + allowedMs,
    };
  } finally {
    await Promise.all(boxes.map((box) => box.close()));
    await model.close();
  }
}

export async function measure(names = Object.keys(bareRoutes)) {
  const rows = [];
  for (const name of names) rows.push(await compare(name));
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.table(await measure(process.argv.length > 2 ? process.argv.slice(2) : undefined));
