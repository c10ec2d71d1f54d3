// How the embedded broker's costs grow with agents, history and backlog, and how soon a ring of asks ends.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { atMost, inSandbox, median, p50, program, timed } from "./measuring.mjs";

const text = "x".repeat(256);

function withAgents(ids, work) {
  return inSandbox(async (box) => {
    const agents = await Promise.all(ids.map((id) => connect({ env: box.env, id })));
    for (const agent of agents) box.defer(() => agent.close());
    return work(box, ...agents);
  });
}

async function fill(sender, count) {
  for (let sent = 0; sent < count; sent += 100)
    await Promise.all(Array.from({ length: 100 }, () => sender.send("b", text)));
}

function sendLatency({ agents = 2, history = 0 }) {
  return withAgents(["a", "b"], async (box, a, b) => {
    b.listen(() => {});
    if (agents > 2) await box.spawn(["node", program("crowd"), `${agents - 2}`]).printed("ready");
    await fill(a, history);
    await a.history({ search: "wait for the index" });
    await sleep(500);
    return p50(300, () => a.send("b", text));
  });
}

function drain(count) {
  return withAgents(["a", "b"], async (box, a, b) => {
    await b.close();
    await fill(a, count);
    await a.history({ search: "wait for the index" });
    return timed(async () => {
      const back = await connect({ env: box.env, id: "b" });
      for (let left = count; left > 0; ) {
        const batch = await back.take();
        left -= batch.messages.length;
        await batch.confirm();
      }
      await back.close();
    });
  });
}

function ring(ids) {
  return withAgents(ids, (_box, ...agents) =>
    timed(() => Promise.all(agents.map((agent, n) => agent.ask(ids[(n + 1) % ids.length], "well?")))),
  );
}

export async function measure() {
  // This process is one of the two measured, so it is warmed up before the first baseline.
  await sendLatency({ history: 5000 });
  const drains = [[], []];
  for (let round = 0; round < 3; round++)
    for (const [n, count] of [1000, 10_000].entries()) drains[n].push(await drain(count));
  const rings = Math.max(await ring(["a", "b"]), await ring(["a", "b", "c"]));
  return [
    atMost(
      2,
      "Send, 1,000 agents online against 10",
      "ms",
      await sendLatency({ agents: 10 }),
      await sendLatency({ agents: 1000 }),
    ),
    atMost(
      2,
      "Send, 100,000 messages of history against 1,000",
      "ms",
      await sendLatency({ history: 1000 }),
      await sendLatency({ history: 100_000 }),
    ),
    atMost(11, "Draining 10,000 unread against 1,000", "ms", ...drains.map(median)),
    { figure: "A ring of two or three asks ends", unit: "ms", ours: rings, target: "within 1,000", met: rings <= 1000 },
  ];
}
