import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Message } from "@bridge-harness/core";
import { beforeAll, describe, expect, test } from "vitest";
import { shows } from "../child.ts";
import { callBridge, type HostDialog } from "../hosts/host.ts";
import { hold, type ModelReply, type ModelRequest } from "../model/script.ts";
import { signalProcess } from "../processes.ts";
import { until } from "../until.ts";
import type { AdapterUnderTest, Bench, HostedAgent } from "./bench.ts";
import { Counting, end, type Running } from "./usage.ts";

/** A sender looks at its recipient every 1.5 s, so a notice that has not come after this long is not coming. */
const noNoticeMs = 3500;

/** How requests end on a host. Where its adapter declares a gap, a case checks what the gap says instead. */
export function describeRequests(subject: AdapterUnderTest, running: () => Running): void {
  const { controls, command } = subject.host;
  if (!controls) throw new Error(`The adapter declares its gaps, so the row for ${command} needs "controls".`);
  const { cli } = subject;
  if (!cli) throw new Error(`The adapter declares its gaps, so the suite needs "cli" for the shell of ${command}.`);
  const gaps = subject.adapter?.gaps ?? {};

  describe("requests", () => {
    let bench: Bench;
    let agent: HostedAgent;
    let asker: Agent;

    async function connect(name: string, patienceMs?: number): Promise<Agent> {
      const { box } = bench;
      const sender = await subject.connect({ env: box.env, cwd: box.cwd, name, patienceMs });
      box.defer(() => sender.close());
      return sender;
    }

    /** Sends `cue` as a request, and resolves once the model has it. */
    async function request(cue: string, reply: (turn: ModelRequest) => ModelReply | Promise<ModelReply>, from = asker) {
      const sending = from.send(`id:${agent.id}`, cue, { expectReply: true });
      const [turn, { message }] = await Promise.all([bench.on(cue, reply), sending]);
      return { turn, message };
    }

    /** `meanwhile` is a dialog to close if it comes up. */
    async function waitFor<T>(what: string, check: () => T | Promise<T>, meanwhile?: HostDialog) {
      return until(
        async () => `${what} from ${JSON.stringify(await agent.entry())}. Its screen:\n${await agent.screen()}`,
        async () => {
          if (meanwhile && shows(await agent.screen(), meanwhile.shows)) await close(meanwhile);
          return check();
        },
      );
    }

    async function close(dialog: HostDialog): Promise<void> {
      // Hosts ignore keys in a dialog's first moments. There is no sign to wait for.
      await sleep(500);
      await agent.keys(...dialog.keys);
      await waitFor("its dialog to close", async () => !shows(await agent.screen(), dialog.shows));
    }

    function endingOf({ id }: Message, sender = asker, meanwhile?: HostDialog): Promise<Message> {
      const ends = ({ ending, replyTo }: Message) => ending && replyTo === id;
      return waitFor("the request's ending", async () => (await sender.read({ waitMs: 200 })).find(ends), meanwhile);
    }

    /** Has the model run `script` in the host's shell, for a request. */
    const runInShell = async (name: string, script: string) => {
      await bench.box.write(join(bench.box.cwd, `${name}.sh`), script);
      return request(`Run the ${name} script.`, (turn) => controls.shell(`sh ${name}.sh`, turn));
    };

    beforeAll(async () => {
      ({ bench, agent } = running());
      asker = await connect("asker");
      await agent.settled();
    });

    test("a turn's closing words answer a send and a question, and 'On it' does not", async () => {
      const { message } = await request("Review the patch.", () => "The patch is fine.");
      expect(await endingOf(message)).toMatchObject(
        gaps.closingWords ? { ending: "no-answer" } : { ending: "closing-words", content: "The patch is fine." },
      );
      await agent.settled();

      const closing = hold();
      const asked = asker.ask(`id:${agent.id}`, "Safe to merge?", { timeoutMs: 120_000 });
      await bench.on("Safe to merge?", (turn) => {
        void bench.on("", () => closing);
        return callBridge(turn, "send", { to: "asker", message: "On it" });
      });
      await waitFor("the interim message", () => asker.self.unread === 1);
      closing.release("Yes, safe to merge.");
      // With no closing words, the last thing that the turn sent stands as the answer.
      expect((await asked).answer?.content).toBe(gaps.closingWords ? "On it" : "Yes, safe to merge.");
      expect(await asker.read()).toMatchObject([{ content: "On it" }]);
      await agent.settled();
    });

    test("a failed turn ends the request with its cause, shows on the roster, and loses no mail", async () => {
      const { model } = bench;
      const { script } = model;
      const statuses = [400, 401];
      for (const status of statuses) {
        const words = `Refused with ${status}. ${controls.giveUpOn ?? ""}`.trim();
        const refusal = { status, message: words, headers: { "retry-after-ms": "10" } };
        // Behind a doorbell, the turn that fails is the one that has read the mail.
        model.script = (turn) => (turn.text.includes(`job-${status}.`) ? refusal : script(turn));
        const { message } = await asker.send(`id:${agent.id}`, `job-${status}.`, { expectReply: true });
        const { ending, content } = await endingOf(message, asker, controls.afterFailure);
        const isReady = async () => [await agent.entry()].find((entry) => entry.status === "idle" && entry.wakeable);
        await waitFor("the turn's end", isReady, controls.afterFailure);
        if (gaps.failures) {
          expect([ending, (await agent.entry()).failure]).toEqual(["no-answer", undefined]);
        } else {
          expect([ending, content]).toEqual(["failed", expect.stringMatching(`failed in its turn: .*${status}`)]);
          await agent.becomes(({ failure }) => failure?.cause.includes(`${status}`) === true);
        }
      }

      model.script = script;
      await bench.ping(agent, "mended");
      await agent.becomes(({ failure }) => failure === undefined);
      const jobs = bench
        .turns()
        .at(-1)
        ?.text.match(/job-\d+\./g);
      expect(jobs).toEqual(statuses.map((status) => `job-${status}.`));
    });

    test("Esc ends the request", async () => {
      const { message } = await request("Think until Esc.", hold);
      await agent.becomes(({ status }) => status === "busy");
      for (const [index, key] of controls.escape.entries()) {
        const sign = controls.escapeAfter?.[index];
        if (sign) await agent.shown(sign);
        // A terminal program takes a key that follows Esc at once for Alt and that key.
        else if (index > 0) await sleep(500);
        await agent.keys(key);
      }
      expect(await endingOf(message)).toMatchObject(
        gaps.escape ? { ending: "no-answer" } : { ending: "failed", content: expect.stringContaining("interrupted") },
      );
      await agent.becomes(({ status, failure }) => status === "idle" && failure === undefined);
      await bench.ping(agent, "escape");
    });

    test("a long dialog gives one interim notice, and the ending follows", async () => {
      const { dialog } = controls;
      if (!dialog) return expect(gaps.dialogs, "a row with no dialog needs the gap declared").toBeDefined();
      const sender = await connect("impatient", 1000);
      const { message } = await request("Ask your person.", dialog.open, sender);
      await agent.shown(dialog.shows);
      if (!gaps.dialogs) await waitFor("the interim notice", () => sender.self.unread > 0);
      await sleep(noNoticeMs);
      expect(await sender.read()).toMatchObject(
        gaps.dialogs ? [] : [{ content: expect.stringContaining("at a dialog") }],
      );
      await close(dialog);
      expect((await endingOf(message, sender)).ending).toBe(gaps.closingWords ? "no-answer" : "closing-words");
      await agent.settled();
    });

    test("interrupt stops the turn and its command, and the text that follows is delivered", async () => {
      const sleeper = () => bench.box.processes().find((each) => each.command === "sleep 987");
      const { message } = await runInShell("migration", "sleep 987");
      const { pid } = await waitFor("the command to start", sleeper, controls.approval);
      await agent.becomes(({ status }) => status === "busy");

      const interrupted = bench.peer.interrupt(`id:${agent.id}`);
      if (gaps.interrupt) await expect(interrupted).rejects.toThrow("CANNOT_INTERRUPT");
      // A host that cannot stop a command may end the turn only after it. The person is then told so.
      else if (gaps.stopCommand)
        expect(await interrupted.then(String, String)).toMatch(/^true$|after its running command/);
      else expect(await interrupted).toBe(true);
      if (gaps.interrupt || gaps.stopCommand) {
        expect(sleeper()).toBeDefined();
        signalProcess(pid, "SIGKILL");
      }
      await waitFor("the command to end", () => !sleeper());
      const { content } = await endingOf(message);
      expect(content.includes("interrupted")).toBe(!gaps.interrupt);
      await bench.ping(agent, "interrupt");
    });

    test("a send from its shell comes from the agent, with its hop count", async () => {
      await bench.box.addCommand("bridge-harness", cli);
      const script = "bridge-harness send --to asker 'From the shell.' > sent.txt 2>&1\necho \"exit $?\" >> sent.txt";
      const { message } = await runInShell("report", script);
      await endingOf(message, asker, controls.approval);
      const printed = await readFile(join(bench.box.cwd, "sent.txt"), "utf8");
      expect(printed).toMatch(gaps.shell ? /exit [1-9]\d*\n$/ : /exit 0\n$/);
      expect((await asker.history({ search: "From the shell." })).messages).toMatchObject(
        gaps.shell ? [] : [{ from: { id: agent.id }, hops: message.hops + 1 }],
      );
      await agent.settled();
    });

    const counting = new Counting(subject, controls, running);
    counting.testWhileOnline();
    if (controls.daemonKeepsTurn) {
      counting.testThroughKill((resumed) => {
        agent = resumed;
      });
    }

    test("a kill in mid-turn ends the request", async () => {
      const reply = hold();
      const { message } = await request("Think until killed.", () => reply);
      // Killed before its receipt is stored, it has only gone offline with mail unread.
      await agent.becomes(
        ({ status, unread }) => status === "busy" && (unread === 0 || subject.host.dropsFailedPrompts === true),
      );
      await agent.kill();
      if (controls.outlivesTerminal) reply.release("Finished unseen.");
      // An adapter that outlives its host has time to say so itself.
      expect((await endingOf(message)).ending).toBe(controls.outlivesTerminal ? "closing-words" : "failed");
      await agent.becomes(({ status }) => status === "offline");
    });

    if (!controls.daemonKeepsTurn) counting.testThroughKill(end);

    test("a one-off run is absent, and gets no lobby mail, until it uses a tool", async () => {
      const { box, peer } = bench;
      const ids = async () => (await peer.agents()).map(({ id }) => id).sort();
      const before = await ids();
      const first = hold();
      const started = bench.on("Do one thing.", () => first);
      const run = box.run([command, ...controls.oneOff("Do one thing.")]);
      const turn = await started;
      await peer.send("#lobby", "For the lobby.");
      expect(await ids()).toEqual(before);

      first.release(callBridge(turn, "send", { to: "tester", message: "From one run.", expect_reply: false }));
      expect(await run).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
      const sent = (await peer.read()).find(({ content }) => content === "From one run.");
      expect(sent && before.includes(sent.from.id)).toBe(false);
      const own = bench.turns().filter(({ text }) => text.includes("Do one thing."));
      expect(own.filter(({ text }) => text.includes("For the lobby."))).toEqual([]);
    });
  });
}
