// `usage` over ten agents that each make ten requests a minute, counted as adapters count them, and how soon a budget stops a turn.
import { connect, observe } from "@bridge-harness/kit";
import { callBridge, hosts, prepareHost, startModel, until } from "@bridge-harness/testing";
import { countRequests } from "@bridge-harness/usage";
import { atMost, cli, inSandbox, p50 } from "./measuring.mjs";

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
    const usage = async () => JSON.parse((await box.run([process.execPath, cli, "usage", "--json"])).stdout);
    const counted = (await usage()).reduce((all, { outputTokens }) => all + outputTokens / 300, 0);
    if (counted !== count) throw new Error(`${counted} of ${count} requests were counted.`);
    return p50(3, usage);
  });
}

/** From the request that spends a team's budget until its member, which calls tools for ever, is idle. */
function stopping() {
  return inSandbox(async (box) => {
    const model = await startModel((request) => (request.tools.length > 0 ? callBridge(request, "whoami") : "A title"));
    box.defer(() => model.close());
    await prepareHost(box, hosts.claude, model);
    const agents = [{ name: "api", cli: "claude", tasks: ["Look around"] }];
    await box.write(`${box.cwd}/bridge-team.json`, { name: "shop", budget: { tokens: 550 }, agents });
    for (const command of ["setup claude-code", "team up"])
      await box.run([process.execPath, cli, ...command.split(" ")]);
    const bridge = observe({ env: box.env });
    box.defer(() => bridge.close());
    const isStopped = ({ status, reason }) => status === "idle" && reason?.includes("budget");
    const { since } = await until("the member to be stopped", async () => (await bridge.agents()).find(isStopped));
    return since - model.requests.filter(({ tools }) => tools.length > 0)[4].at;
  });
}

export async function measure() {
  const figure = "`usage` over 1,000,000 requests, against 100,000";
  const reading = atMost(12, figure, "ms", await measureAt(100_000), await measureAt(1_000_000));
  const ours = await stopping();
  const stop = { figure: "Stopping Claude Code's endless turn once its budget is spent", unit: "ms", ours };
  return [reading, { ...stop, target: "at most 5 s", met: ours <= 5000 }];
}
