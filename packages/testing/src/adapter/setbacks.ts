import { describe, expect, test } from "vitest";
import type { ModelReply, ModelRequest } from "../model/script.ts";
import { usageLimit } from "../model/usage-limit.ts";
import { until } from "../until.ts";
import type { AdapterUnderTest, Bench, HostedAgent } from "./bench.ts";

const hourMs = 3_600_000;
/** A host may show only the minute. */
const toleranceMs = 120_000;
const briefing = "You are the archivist, and your teammate is tester.";

/** What gets an agent back to work: after a usage limit, and after its host has lost the conversation's context. */
export function describeSetbacks(subject: AdapterUnderTest, running: () => { bench: Bench; agent: HostedAgent }): void {
  const gaps = subject.adapter?.gaps ?? {};
  const { escape: stopKeys = [], escapeAfter, forget: { compact, clear } = {} } = subject.host.controls ?? {};

  describe("setbacks", () => {
    test("a usage limit shows with its end, holds mail back, and the work goes on afterwards", async () => {
      const { bench, agent } = running();
      const { model, peer } = bench;
      const { script } = model;
      const end = Date.now() + hourMs;
      model.script = (turn) => (turn.text.includes("The night's job.") ? usageLimit(turn, end) : script(turn));
      await agent.settled();
      await peer.send(`id:${agent.id}`, "The night's job.");
      const { failure, reason } = await agent.becomes(
        ({ failure, status, wakeable }) =>
          failure?.kind === "limit" && !wakeable && (status === "idle" || failure.hostGoesOn === true),
      );
      expect(reason).toMatch(gaps.limitEnd ? /limited, next try at \d\d:\d\d/ : /limited until \d\d:\d\d/);
      if (!gaps.limitEnd) expect(Math.abs((failure?.until ?? 0) - end)).toBeLessThan(toleranceMs);

      model.script = script;
      if (failure?.hostGoesOn) {
        // Its own next try is far off, so the person ends its wait.
        for (const [index, key] of stopKeys.entries()) {
          await agent.shown(escapeAfter?.[index] ?? "");
          await agent.keys(key);
        }
      } else {
        await peer.resume(`id:${agent.id}`);
        const { text } = await until(
          async () => `the work to go on for ${JSON.stringify(await agent.entry())}:\n${await agent.screen()}`,
          () => bench.turns().find(({ fresh }) => fresh.includes("Go on with that work")),
        );
        expect(text.match(/The night's job\./g)).toHaveLength(1);
      }
      await agent.becomes(({ failure, status }) => failure === undefined && status === "idle");
      await bench.ping(agent, "reset");
    });

    test.each([
      ["a compaction", compact, gaps.compaction],
      ["a cleared conversation", clear, gaps.clearing],
    ])("after %s it is given its briefing again, once, and no turn starts", async (what, line, gap) => {
      if (!line) return expect(gap, `a row with no line for ${what} needs the gap declared`).toBeDefined();
      const { bench, agent } = running();
      const { id, name, host, project } = bench.peer.self;
      await bench.peer.ledger.keepBriefing(agent.id, { from: { id, name, host, project }, content: briefing });
      // Some hosts drop a summary that saves nothing.
      const long = bench.on("Tell it all.", () => ({ text: "All of it.", usage: { input: 40_000, output: 10 } }));
      await Promise.all([long, bench.peer.send(`id:${agent.id}`, "Tell it all.")]);
      await agent.shown("All of it.");
      await agent.settled();

      const { script } = bench.model;
      if (line === compact) bench.model.script = summarize;
      await agent.submit(line);
      if (subject.host.needsFirstPrompt) await promptAfresh(bench, agent);
      else await agent.becomes(({ unread, status }) => unread === 1 && status === "idle");
      bench.model.script = script;
      const cue = `And after ${what}?`;
      const [turn] = await Promise.all([bench.on(cue, () => "Done."), bench.peer.send(`id:${agent.id}`, cue)]);
      await agent.settled();
      expect(turn.text.split(briefing)).toHaveLength(2);
      if (!subject.host.needsFirstPrompt) expect(turn.fresh).toContain(briefing);
    });
  });
}

/** A host may want the headings that it asked for, and judges the saving by the size of this request. */
function summarize({ text }: ModelRequest): ModelReply {
  const sections = [...new Set(text.match(/^#{2,3} .*/gm))].map((heading) => `${heading}\n- None.`);
  return { text: sections.join("\n\n") || "They talked.", usage: { input: 30_000, output: 10 } };
}

/** For a host whose new conversation begins only with a prompt. It may drop the keys that come while it clears. */
async function promptAfresh(bench: Bench, agent: HostedAgent): Promise<void> {
  await until("the screen to clear", async () => !(await agent.screen()).includes("All of it."));
  const typed = async (): Promise<string> => agent.type("So: ").then(() => agent.screen());
  await expect.poll(typed, { interval: 1000, timeout: 60_000 }).toContain("So:");
  await agent.submit("Begin anew.");
  await bench.model.requested("Begin anew.");
  await agent.becomes(({ status, wakeable, unread }) => {
    const isBriefed = unread === 1 || bench.turns().at(-1)?.text.includes(briefing) === true;
    return status === "idle" && wakeable && isBriefed;
  });
}
