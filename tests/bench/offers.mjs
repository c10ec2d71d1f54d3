// What one task costs beside 4 and beside BENCH_IDLE idle agents, and how often ten tasks that go well wake a lead.
// A request is a call to the broker by any agent. A call about several records or mailboxes counts once for each.
import { setTimeout as sleep } from "node:timers/promises";
import { selectBroker } from "@bridge-harness/connect/internal";
import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { atMost, brokers, inSandbox, median } from "./measuring.mjs";

const crowds = [4, Number(process.env.BENCH_IDLE ?? 400)];
/** Longer than the second agent stands by. */
const afterwardsMs = 2500;

async function measureOn({ name, start }, box) {
  await start(box);
  let requests = 0;
  const counted = (part) =>
    new Proxy(part, {
      get(_, method) {
        if (typeof part[method] !== "function" || method === "consume")
          return part[method]?.bind?.(part) ?? part[method];
        return async (...args) => {
          const result = await part[method](...args);
          const several = method === "append" ? args[1] : result;
          requests += Array.isArray(several) ? Math.max(1, several.length) : 1;
          return result;
        };
      },
    });
  async function broker(options) {
    const real = await selectBroker(box.env)(options);
    const parts = { mail: counted(real.mail), records: counted(real.records), claims: counted(real.claims) };
    return new Proxy(real, { get: (_, key) => parts[key] ?? real[key]?.bind?.(real) ?? real[key] });
  }
  async function host(duty, turn) {
    const agent = await connect({ env: box.env, cwd: box.cwd, broker, duty });
    box.defer(() => agent.close());
    const waker = agent.wakeWith({
      async deliver(batch) {
        waker.status("busy");
        await batch.confirm();
        await turn(batch, agent.feature(tasks));
        waker.status("idle");
      },
    });
    return agent.feature(tasks);
  }

  let [wakes, results, idle] = [0, 0, 0];
  const lead = await host("lead", ({ messages }) => {
    wakes++;
    results += messages.length;
  });
  const costs = [];
  for (const size of crowds) {
    for (; idle < size; idle++) await host("work", (_, board) => board.done({ result: "Built." }));
    const runs = [];
    for (let run = 0; run < 5; run++) {
      const before = { requests, results };
      await lead.add({ title: "Build it" });
      await until("the result", () => results > before.results);
      await sleep(afterwardsMs);
      runs.push(requests - before.requests);
    }
    costs.push(median(runs));
  }

  // A model adds tasks faster than they are done. Here the first waits until all are there.
  [wakes, results] = [0, 0];
  const first = await lead.add({ title: "Part 1", to: "role:absent" });
  for (let n = 2; n <= 10; n++) await lead.add({ title: `Part ${n}`, after: [first.id] });
  await lead.edit(first.id, { to: "*" });
  await until("ten results", () => results === 10);
  return [
    atMost(1.5, `Requests for one task, ${crowds[1]} idle agents against ${crowds[0]}, ${name}`, "requests", ...costs),
    atMost(1, `Wakes of a lead for ten tasks that go well, against one, ${name}`, "wakes", 1, wakes),
  ];
}

export async function measure() {
  const rows = [];
  const chosen = brokers.filter(({ name }) => (process.env.BENCH_BROKER ?? name) === name);
  for (const broker of chosen) rows.push(...(await inSandbox((box) => measureOn(broker, box))));
  return rows;
}
