// `usage` over ten agents that each make ten requests a minute, counted as adapters count them.
import { connect, observe } from "@bridge-harness/kit";
import { countRequests, readUsage } from "@bridge-harness/usage/internal";
import { atMost, inSandbox, p50 } from "./measuring.mjs";

const most = Number(process.env.BENCH_REQUESTS ?? 1_000_000);
const [agents, perHour] = [10, 600];

function measureAt(count) {
  return inSandbox(async (box) => {
    const now = Date.now();
    const each = count / agents;
    for (let index = 0; index < agents; index++) {
      const agent = await connect({ env: box.env, cwd: box.cwd, id: `agent-${index}` });
      for (let first = 0; first < each; first += perHour) {
        const requests = Array.from({ length: Math.min(perHour, each - first) }, (_, n) => ({
          id: `${index}-${first + n}`,
          at: now - ((each - first - n) * 3_600_000) / perHour,
          model: index % 2 ? "claude-sonnet-4-5" : "gpt-5",
          inputTokens: 20_000,
          cachedTokens: 18_000,
          outputTokens: 300,
        }));
        await countRequests(agent, requests);
      }
      await agent.close();
    }
    const bridge = observe({ env: box.env });
    box.defer(() => bridge.close());
    const rows = await readUsage(bridge, "agent");
    const counted = rows.reduce((all, { outputTokens }) => all + outputTokens / 300, 0);
    if (counted !== count) throw new Error(`${counted} of ${count} requests were counted.`);
    return p50(3, () => readUsage(bridge, "agent"));
  });
}

export async function measure() {
  const [few, many] = [most / 10, most].map((count) => count.toLocaleString("en"));
  return [
    atMost(
      12,
      `\`usage\` over ${many} requests, against ${few}`,
      "ms",
      await measureAt(most / 10),
      await measureAt(most),
    ),
  ];
}
