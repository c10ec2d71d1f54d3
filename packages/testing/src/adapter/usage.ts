import { setTimeout as sleep } from "node:timers/promises";
import { readUsage } from "@bridge-harness/usage/internal";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { callBridge, type HostControls } from "../hosts/host.ts";
import { hold, type ModelRequest } from "../model/script.ts";
import { type ModelTotals, usageOf } from "../model/usage.ts";
import { until } from "../until.ts";
import type { AdapterUnderTest, Bench, HostedAgent } from "./bench.ts";

/** The host that was launched last. `firstRequest` is how many requests the model had had before. */
export interface Running {
  readonly bench: Bench;
  readonly agent: HostedAgent;
  readonly firstRequest: number;
}

const Entries = z.array(z.object({ type: z.string(), name: z.optional(z.string()), text: z.string() }));

/** Cases for an idle host. */
export function testCounting(subject: AdapterUnderTest, controls: HostControls, running: () => Running): void {
  test("each request is counted as it happens, and `peek` shows a turn that is still running", async () => {
    const { bench, agent } = running();
    const closing = hold();
    await Promise.all([
      bench.on("Look who you are.", (request) => {
        void bench.on("", () => closing);
        const call = callBridge(request, "whoami");
        return typeof call === "string" ? call : { ...call, text: "Let me see." };
      }),
      bench.peer.send(`id:${agent.id}`, "Look who you are."),
    ]);
    await until("the turn's second request", () => bench.turns().at(-1)?.text.includes("Let me see."));
    await countsAgree(subject, running());

    const wanted = [
      expect.objectContaining(
        subject.doorbell ? { type: "tool" } : { type: "mail", name: "tester", text: "Look who you are." },
      ),
      { type: "words", text: "Let me see." },
      { type: "tool", name: expect.any(String), text: expect.any(String) },
    ];
    const peek = async () => {
      const { stdout, stderr } = await bench.box.run([
        ...(subject.cli ?? []),
        "peek",
        `id:${agent.id}`,
        "--json",
        "-n",
        "3",
      ]);
      return Entries.parse(JSON.parse(stdout || stderr));
    };
    await expect.poll(peek, { timeout: 90_000, interval: 500 }).toEqual(wanted);
    closing.release("Done.");
    await agent.settled();
  });

  const { subagent } = controls;
  if (!subagent) return;
  test("a subagent's requests count toward its parent", async () => {
    const { bench, agent } = running();
    const isDone = bench.on("Count the stars.", () => subagent.answer ?? "Many.");
    await Promise.all([
      bench.on("Hand it on.", () => subagent.start("Count the stars.")),
      bench.peer.send(`id:${agent.id}`, "Hand it on."),
    ]);
    if (subagent.approval) {
      await agent.shown(subagent.approval.shows);
      // Hosts ignore keys in a dialog's first moments. There is no sign to wait for.
      await sleep(500);
      await agent.keys(...subagent.approval.keys);
    }
    await isDone;
    // In the background, it wakes its parent once more.
    if (subagent.report)
      await bench.model.requested(({ tools, fresh }) => tools.length > 0 && fresh.includes(subagent.report ?? ""));
    await agent.settled();
    await countsAgree(subject, running());
  });
}

/** A case for a host that has been killed, and whose conversation is the latest. */
export function testCountingAfterKill(subject: AdapterUnderTest, controls: HostControls, running: () => Running): void {
  test("every request counts once, through a kill, a resume and a compaction", async () => {
    const { bench, agent: killed } = running();
    const env = subject.ignoresEnvironment ? undefined : { BRIDGE_AGENT_ID: killed.id };
    const agent = await bench.launch({ resume: true, env });
    expect(agent.id).toBe(killed.id);
    await bench.ping(agent, "counted");
    await countsAgree(subject, running());

    if (controls.compact) {
      const before = bench.model.requests.length;
      await agent.submit(controls.compact);
      await until("the request for a summary", () => bench.model.requests[before]?.usage);
      await countsAgree(subject, running(), before);
    }
    await agent.kill();
    await agent.becomes(({ status }) => status === "offline");
  });
}

/** Waits for the agent's count to be the model's own. From the request `allFrom` on, no gap excuses any. */
async function countsAgree(subject: AdapterUnderTest, running: Running, allFrom = Infinity): Promise<void> {
  const { bench, agent, firstRequest } = running;
  const isCounted = ({ tools }: ModelRequest, index: number): boolean =>
    index >= firstRequest && (index >= allFrom || tools.length > 0 || !subject.adapter?.gaps?.sideRequests);
  const reported = (): ModelTotals => usageOf(bench.model.requests.filter(isCounted));
  const { name } = await agent.entry();
  let counted: object | undefined;
  await until(
    () => `the model's count, ${JSON.stringify(reported())}, and not ${JSON.stringify(counted)}`,
    async () => {
      counted = await countOf(bench, name);
      return JSON.stringify(counted) === JSON.stringify(reported());
    },
  );
  expect(reported().cachedTokens).toBeGreaterThan(0);
}

async function countOf({ peer }: Bench, name: string): Promise<object> {
  const { inputTokens, cachedTokens, outputTokens } =
    (await readUsage(peer, "agent")).find(({ agent }) => agent === name) ?? {};
  return { inputTokens, cachedTokens, outputTokens };
}
