import { connect } from "@bridge-harness/kit";
import { callBridge, hold, hosts, prepareHost } from "@bridge-harness/testing";
import { readQuotas, readUsage } from "@bridge-harness/usage/internal";
import { expect, test } from "vitest";
import { stage } from "../workers/stage.ts";

const usage = { input: 1000, cached: 600, output: 30, thinking: 5 };
const headers = { "x-codex-primary-used-percent": "42", "x-codex-primary-window-minutes": "300" };

test.each(["claude", "codex", "gemini", "pi"])(
  "a worker on %s counts each request once: in mid-turn, in a turn that is stopped, and after a resume",
  async (name) => {
    const { box, model, ok } = await stage();
    await prepareHost(box, hosts[name], model);
    await ok(["worker", "add", "rev", "--host", name]);
    const peer = await connect({ env: box.env, cwd: box.cwd, name: "peer" });
    box.defer(() => peer.close());
    const counted = async () => (await readUsage(peer, "agent")).find(({ agent }) => agent === "rev");

    model.script = () => ({ text: "Hello.", usage, headers });
    await peer.ask("rev", "Hi.");
    await expect.poll(counted).toMatchObject(model.usage);
    await expect
      .poll(() => readQuotas(peer))
      .toEqual(name === "codex" ? [{ agent: "rev", window: "5h", usedPercent: 42 }] : []);

    model.script = (request) =>
      request.fresh.includes("List.") ? { ...callBridge(request, "list_files"), usage } : hold();
    await peer.send("rev", "List.");
    await expect.poll(() => model.requests.length).toBe(3);
    await expect.poll(counted).toMatchObject({ inputTokens: 2000, cachedTokens: 1200, outputTokens: 60 });
    await peer.interrupt("rev");

    model.script = () => ({ text: "Goodbye.", usage });
    await peer.ask("rev", "Bye.");
    await expect.poll(counted).toMatchObject(model.usage);
  },
);
