import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Need } from "@bridge-harness/core";
import { describe, expect, test } from "vitest";
import { shows } from "../child.ts";
import type { HostApproval } from "../hosts/host.ts";
import type { ModelReply, ModelRequest } from "../model/script.ts";
import { until } from "../until.ts";
import type { AdapterUnderTest, Bench, HostedAgent } from "./bench.ts";

/** How the person answers a host's dialogs from outside. Where its adapter declares a gap, a case checks that instead. */
export function describeDialogs(subject: AdapterUnderTest, running: () => { bench: Bench; agent: HostedAgent }): void {
  const { guarded: approval, question } = subject.host.controls ?? {};
  const gaps = subject.adapter?.gaps ?? {};
  if (!approval) return;

  const command = (...args: string[]) => running().bench.box.run([...(subject.cli ?? []), ...args]);
  const address = (): string => `id:${running().agent.id}`;
  const conversation = (): string => running().bench.turns().at(-1)?.text ?? "";
  const runs = (name: string): Promise<string> =>
    readFile(join(running().bench.box.cwd, `${name}.txt`), "utf8").catch(() => "");

  async function needs(): Promise<Need[]> {
    const { bench, agent } = running();
    const { needs } = await bench.peer.attention(bench.peer.self.id);
    return needs.filter((need) => need.kind === "dialog" && need.agent.id === agent.id);
  }

  function waitFor<T>(what: string, check: () => T | Promise<T>) {
    const { agent } = running();
    return until(async () => `${what}, with ${JSON.stringify(await needs())}. Screen:\n${await agent.screen()}`, check);
  }

  async function open(cue: string, reply: (turn: ModelRequest) => ModelReply, sign: string | RegExp): Promise<Need> {
    const { bench, agent } = running();
    await agent.settled();
    await Promise.all([bench.on(cue, reply), bench.peer.send(address(), cue)]);
    await agent.shown(sign);
    return waitFor("its dialog's need", async () => (await needs()).find(({ dialog }) => dialog));
  }

  /** The model asks to run a script that adds a line to `NAME.txt`. */
  const askToRun = async (name: string): Promise<Need> => {
    const { box } = running().bench;
    await box.write(join(box.cwd, `guarded-${name}.sh`), `echo ran >> ${name}.txt`);
    const need = await open(`Try ${name}.`, (turn) => approval.open(`sh guarded-${name}.sh`, turn), approval.shows);
    expect(need.dialog?.request).toMatchObject({
      kind: "command",
      command: expect.stringContaining(`sh guarded-${name}.sh`),
      folder: box.cwd,
    });
    return need;
  };

  async function answerInTerminal({ shows: sign, keys }: Pick<HostApproval, "shows" | "keys">): Promise<void> {
    const { agent } = running();
    // Hosts ignore keys in a dialog's first moments. There is no sign to wait for.
    await sleep(500);
    await agent.keys(...keys);
    await waitFor("its dialog to close", async () => !shows(await agent.screen(), sign));
    await waitFor("its need to clear", async () => (await needs()).length === 0);
  }

  async function expectLate({ id }: Need): Promise<void> {
    const late = { code: 1, stderr: expect.stringContaining("Nothing was done") };
    expect(await command("approve", address(), "--id", id)).toMatchObject(late);
  }

  describe("dialogs", () => {
    test("allow runs the command once, and repeating it does nothing to the next dialog, which deny refuses", async () => {
      const first = await askToRun("allowed");
      expect(await command("approve", address(), "--id", first.id)).toMatchObject({ code: 0 });
      await waitFor("the command to run", () => runs("allowed"));

      await askToRun("denied");
      await expectLate(first);
      expect(await command("deny", address(), "Use the staging database.")).toMatchObject({ code: 0 });
      await waitFor("the reason to reach the model", () => conversation().includes("Use the staging database."));
      await running().agent.settled();
      expect([await runs("allowed"), await runs("denied"), await needs()]).toEqual(["ran\n", "", []]);
      const { messages } = await running().bench.peer.history({ search: "dialog person guarded" });
      expect(messages.map(({ content }) => content)).toEqual([
        expect.stringMatching(/was allowed .*guarded-allowed\.sh/s),
        expect.stringMatching(/was denied .*staging database.*guarded-denied\.sh/s),
      ]);
    });

    test("an answer in the terminal clears the need, and a late one does nothing and types nothing", async () => {
      const { bench, agent } = running();
      const need = await askToRun("local");
      await answerInTerminal(approval);
      await expectLate(need);
      await agent.settled();
      // A key that had landed in the input line would go in with this prompt.
      const [{ fresh }] = await Promise.all([
        bench.on("A clean prompt.", () => "Done."),
        agent.submit("A clean prompt."),
      ]);
      expect(fresh).not.toMatch(/[\dy]A clean prompt/);
      expect(await runs("local")).toBe("ran\n");
    });

    if (!question) return;
    test("a multiple-choice question is answered, or the need says where", async () => {
      const need = await open("Ask for a colour.", question.open, question.shows);
      expect(need.dialog?.request).toMatchObject({
        questions: [{ question: "Which colour?", choices: ["Red", "Blue"] }],
      });
      const { code } = await command("approve", address(), "--id", need.id, "--choice", "blue");
      if (need.dialog?.unanswerable) {
        expect(need.dialog.unanswerable).toBe(gaps.questions);
        expect([code, need.remedy]).toEqual([1, expect.stringContaining("in its window")]);
        await answerInTerminal(question);
      } else {
        expect(code).toBe(0);
        await waitFor("the choice to reach the model", () => running().bench.turns().at(-1)?.fresh.includes("Blue"));
      }
      await running().agent.settled();
    });
  });
}
