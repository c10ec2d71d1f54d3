import { setTimeout as sleep } from "node:timers/promises";
import { readUsage } from "@bridge-harness/usage/internal";
import { expect, test } from "vitest";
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

export async function end(agent: HostedAgent): Promise<void> {
  await agent.kill();
  await agent.becomes(({ status }) => status === "offline");
}

/** The cases that compare an agent's count with the model's own, over all that the agent has been through. */
export class Counting {
  readonly #subject: AdapterUnderTest;
  readonly #controls: HostControls;
  readonly #running: () => Running;
  /** Where earlier cases ran into a declared gap, the comparison starts after them. */
  #start: { readonly request: number; readonly counted: ModelTotals } | undefined;

  constructor(subject: AdapterUnderTest, controls: HostControls, running: () => Running) {
    this.#subject = subject;
    this.#controls = controls;
    this.#running = running;
  }

  testWhileOnline(): void {
    test("each request is counted as it happens, and `peek` shows a turn that is still running", async () => {
      const { bench, agent } = this.#running();
      const text = "Look who you are.";
      const mail = this.#subject.doorbell ? { type: "tool" } : { type: "mail", name: "tester", text };
      const [opening, closing] = [hold(), hold()];
      const [request] = await Promise.all([bench.on(text, () => opening), bench.peer.send(`id:${agent.id}`, text)]);
      if (this.#subject.adapter?.gaps?.stoppedRequests) {
        // A step is shown only once all before it has been counted.
        await this.#peekShows([mail]);
        this.#start = { request: bench.model.requests.indexOf(request), counted: await this.#counted() };
      }
      const second = bench.on("", () => closing);
      const call = callBridge(request, "whoami");
      opening.release(typeof call === "string" ? call : { ...call, text: "Let me see." });
      await second;
      await this.#countsAgree();
      await this.#peekShows([mail, { type: "words", text: "Let me see." }, { type: "tool", name: expect.any(String) }]);
      closing.release("Done.");
      await agent.settled();
    });

    const { subagent } = this.#controls;
    if (!subagent) return;
    test("a subagent's requests count toward its parent", async () => {
      const { bench, agent } = this.#running();
      const { start, approval, answer = "Many.", report } = subagent;
      const asked = bench.on("Count the stars.", () => answer);
      await Promise.all([
        bench.on("Hand it on.", () => start("Count the stars.")),
        bench.peer.send(`id:${agent.id}`, "Hand it on."),
      ]);
      if (approval) {
        await agent.shown(approval.shows);
        // Hosts ignore keys in a dialog's first moments. There is no sign to wait for.
        await sleep(500);
        await agent.keys(...approval.keys);
      }
      const { at: askedAt } = await asked;
      // In the background, it wakes its parent once more.
      if (report)
        await bench.model.requested(
          ({ at, tools, fresh }) => at >= askedAt && tools.length > 0 && fresh.includes(report),
        );
      await agent.settled();
      await this.#countsAgree();
    });
  }

  /** The host's conversation must be the latest. It is killed if it still runs, and `after` gets the resumed one. */
  testThroughKill(after: (resumed: HostedAgent) => unknown): void {
    test("every request counts once, through a kill, a resume and a compaction", async () => {
      const { bench, agent: killed } = this.#running();
      if ((await killed.entry()).status !== "offline") await end(killed);
      const env = this.#subject.ignoresEnvironment ? undefined : { BRIDGE_AGENT_ID: killed.id };
      const agent = await bench.launch({ resume: true, env });
      expect(agent.id).toBe(killed.id);
      await bench.ping(agent, "counted");
      await this.#countsAgree();

      if (this.#controls.compact) {
        const before = bench.model.requests.length;
        await agent.submit(this.#controls.compact);
        await until("the request for a summary", () => bench.model.requests[before]?.usage);
        await this.#countsAgree(before);
      }
      await after(agent);
    });
  }

  async #peekShows(latest: object[]): Promise<void> {
    const { bench, agent } = this.#running();
    const command = [...(this.#subject.cli ?? []), "peek", `id:${agent.id}`, "--json", "-n", `${latest.length}`];
    const peek = async (): Promise<unknown> => {
      const { stdout, stderr } = await bench.box.run(command);
      return stdout ? JSON.parse(stdout) : stderr;
    };
    await expect.poll(peek, { timeout: 90_000, interval: 500 }).toMatchObject(latest);
  }

  /** From the request `allFrom` on, no gap excuses any. */
  async #countsAgree(allFrom = Infinity): Promise<void> {
    const { bench, firstRequest } = this.#running();
    const { request: from = firstRequest, counted: before = usageOf([]) } = this.#start ?? {};
    const isCounted = ({ tools }: ModelRequest, index: number): boolean =>
      index >= from && (index >= allFrom || tools.length > 0 || !this.#subject.adapter?.gaps?.sideRequests);
    const reported = (): ModelTotals => usageOf(bench.model.requests.filter(isCounted));
    let counted = before;
    await until(
      () => `the model's count to be met: ${JSON.stringify({ before, reported: reported(), counted })}`,
      async () => {
        counted = await this.#counted();
        const figures = ["inputTokens", "cachedTokens", "outputTokens"] as const;
        return figures.every((figure) => counted[figure] === before[figure] + reported()[figure]);
      },
    );
    expect(reported().cachedTokens).toBeGreaterThan(0);
  }

  /** An unknown figure is not a number, and so agrees with nothing. */
  async #counted(): Promise<ModelTotals> {
    const { bench, agent } = this.#running();
    const { name } = await agent.entry();
    const row = (await readUsage(bench.peer, "agent")).find((each) => each.agent === name);
    return {
      inputTokens: row?.inputTokens ?? Number.NaN,
      cachedTokens: row?.cachedTokens ?? Number.NaN,
      outputTokens: row?.outputTokens ?? Number.NaN,
    };
  }
}
