import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { adapters } from "@bridge-harness/codex";
import { connect } from "@bridge-harness/kit";
import { callBridge, hold, hosts, openTerminal, until } from "@bridge-harness/testing";
import {
  type AdapterUnderTest,
  type Bench,
  describeAdapter,
  type HostedAgent,
  openBench,
} from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freePort } from "../brokers/servers.ts";
import { cli } from "./chain.ts";

const command = fileURLToPath(new URL("../../adapters/codex/dist/bin.js", import.meta.url));
/** Codex refuses to resume a thread during the two seconds that it takes to close, so try again as a person would. */
const retryResume = '[ "$2" = resume ] || exec "$@"; for try in 1 2 3 4 5 6; do "$@" && break; sleep 1; done';
const subject: AdapterUnderTest = {
  host: hosts.codex,
  adapter: adapters[0],
  cli,
  connect,
  showsImages: true,
  setup: (box) => box.run([process.execPath, command, "setup"]),
  start: { wrapper: ["sh", "-c", retryResume, "sh"] },
  ignoresEnvironment: true,
};
/** There is no event for a wake that does not come, so that is watched for this long. */
const quietMs = 1500;

describeAdapter("Codex", subject);

describe("Codex", () => {
  let bench: Bench;
  let agent: HostedAgent;

  const send = (text: string, options?: { wake: boolean }) => bench.peer.send(`id:${agent.id}`, text, options);
  const count = (text: string) => (bench.turns().at(-1)?.text ?? "").split(text).length - 1;

  async function staysAsleep() {
    const before = bench.turns().length;
    await sleep(quietMs);
    expect(bench.turns()).toHaveLength(before);
  }

  async function callTool(tool: string, result: string) {
    const cue = `Call ${tool}, take ${bench.turns().length}.`;
    await Promise.all([bench.on(cue, (request) => callBridge(request, tool)), agent.submit(cue)]);
    await bench.model.requested(({ text, fresh }) => text.includes(cue) && fresh.includes(result));
  }

  beforeAll(async () => {
    bench = await openBench(subject);
    agent = await bench.launch({ env: { BRIDGE_AGENT_ID: "first-terminal", BRIDGE_DISPLAY_NAME: "first-terminal" } });
    await agent.settled();
  });
  afterAll(() => bench?.close());

  test("no thread takes its identity from the terminal that started the daemon", async () => {
    expect(JSON.stringify(await agent.entry())).not.toContain("first-terminal");
  });

  test("the person sees that mail came, and the model gets it as a tool's output", async () => {
    await bench.ping(agent, "seen");
    await agent.shown("Mail from tester");
    expect(bench.turns()[0]?.messages.filter(({ text }) => text.includes("ping-seen"))).toMatchObject([
      { role: "tool" },
    ]);
  });

  test("Codex cuts nothing out of long mail, whether it wakes, comes mid-turn or is read", async () => {
    await send(`${"甲".repeat(14_000)} ping-long.`);
    await bench.answered(agent, "long");
    expect(count("甲")).toBe(14_000);

    const { reply } = await bench.occupy(agent);
    await send(`${"乙".repeat(14_000)} ping-longer.`);
    reply.release("Done.");
    await bench.answered(agent, "longer");
    expect(count("乙")).toBe(14_000);

    const reading = await bench.occupy(agent);
    await send(`${"丙".repeat(14_000)} ping-longest.`, { wake: false });
    reading.reply.release(callBridge(reading.request, "read"));
    await bench.answered(agent, "longest");
    expect(count("丙")).toBe(14_000);
  });

  test("quiet mail arrives in the turn of the person's next prompt", async () => {
    await send("The build is green.", { wake: false });
    await agent.becomes(({ unread }) => unread === 1);
    await Promise.all([bench.on("Any news?", () => sleep(quietMs, "Done.")), agent.submit("Any news?")]);
    await bench.model.requested("The build is green.");
    await agent.settled();
    expect(count("The build is green.")).toBe(1);
  });

  test("Esc holds: mail that Codex dropped with it waits for the person's next prompt", async () => {
    await bench.occupy(agent);
    const { message } = await send("ping-stopped.");
    await sleep(500);
    await agent.keys("Escape");
    await agent.becomes(({ status, unread }) => status === "idle" && unread === 1);
    await staysAsleep();
    expect(await bench.peer.deliveries([message])).toMatchObject([{ state: "stored" }]);

    await agent.submit("Carry on.");
    await bench.answered(agent, "stopped");
    expect(count("ping-stopped")).toBe(1);
  });

  test("an approval dialog is neither answered nor hidden, and the mail arrives after it", async () => {
    const input = { cmd: "touch made", sandbox_permissions: "require_escalated", justification: "May I?" };
    const asked = bench.on("Make a file.", () => ({ call: { name: "exec_command", input } }));
    await Promise.all([asked, agent.submit("Make a file.")]);
    await agent.becomes(({ status, wakeable }) => status === "waiting" && !wakeable);
    await send("ping-dialog.");
    await staysAsleep();
    await agent.shown("May I?");
    expect(existsSync(join(bench.box.cwd, "made"))).toBe(false);

    await agent.keys("Enter");
    await bench.answered(agent, "dialog");
    expect(count("ping-dialog")).toBe(1);
  });

  test("mail that comes during compaction arrives after it, once", async () => {
    const { script } = bench.model;
    const summary = hold();
    bench.model.script = () => {
      bench.model.script = script;
      return summary;
    };
    await agent.submit("/compact");
    await until("the request for a summary", () => bench.model.script === script);
    await send("ping-compacted.");
    await sleep(500);
    summary.release("They talked.");
    await bench.answered(agent, "compacted");
    expect(count("They talked.")).toBe(1);
    expect(count("ping-compacted")).toBe(1);
  });

  test("a subagent is not on the roster, and cannot take its parent's mail", async () => {
    const spawn = { name: "multi_agent_v1.spawn_agent", input: { message: "Look in the mailbox." } };
    const online = async () => (await bench.peer.agents()).filter(({ host }) => host === "codex");
    await Promise.all([
      bench.on("Delegate.", () => ({ call: spawn })),
      bench.on(spawn.input.message, async (request) => {
        await agent.becomes(({ status }) => status === "idle");
        expect(await online()).toHaveLength(1);
        await send("For the parent only.", { wake: false });
        return callBridge(request, "read");
      }),
      agent.submit("Delegate."),
    ]);
    const { text } = await bench.model.requested(({ fresh }) => /no (unread|new) m/i.test(fresh));
    expect(text).not.toContain("For the parent only.");
    await bench.ping(agent, "parent");
    expect(count("For the parent only.")).toBe(1);
  });

  test("closing words are withheld when the person's prompt was part of the turn", async () => {
    const reply = hold();
    await Promise.all([bench.on("My own task.", () => reply), agent.submit("My own task.")]);
    await agent.becomes(({ status }) => status === "busy");
    const asked = bench.peer.ask(`id:${agent.id}`, "Is it ready?");
    const answered = bench.on("Is it ready?", () => "For my person only.");
    await agent.becomes(({ unread }) => unread === 1);
    await sleep(500);
    reply.release(callBridge(bench.turns().at(-1), "whoami"));
    await answered;
    expect(await asked).toMatchObject({ outcome: "failed", failure: expect.not.stringContaining("my person only") });
    await agent.settled();
  });

  test("interrupt spares a command that an earlier turn left running", async () => {
    const running = (command: string) => bench.box.processes().some((each) => each.command === command);
    const run = (cmd: string, yield_time_ms: number) =>
      Promise.all([
        bench.on(cmd, () => ({ call: { name: "exec_command", input: { cmd, yield_time_ms } } })),
        send(cmd),
      ]);
    await run("sleep 901", 250);
    await until("the first command", () => running("sleep 901"));
    await agent.settled();
    await run("sleep 902", 30_000);
    await until("the second command", () => running("sleep 902"));
    expect(await bench.peer.interrupt(`id:${agent.id}`)).toBe(true);
    await until("the second command to end", () => !running("sleep 902"));
    expect(running("sleep 901")).toBe(true);
  });

  test("after /fork the sender is told and no turn runs off screen, until the person is back in that thread", async () => {
    const [first] = await readdir(join(bench.box.bridgeHome, "codex-threads"));
    await agent.submit("/fork");
    await agent.shown("Fork created");
    await agent.becomes(({ wakeable }) => !wakeable);
    expect((await send("ping-forked.")).recipients[0]?.obstacle).toContain("was forked");
    await staysAsleep();

    await agent.submit(`/resume ${first}`);
    await until("the fork to leave the screen", async () => !(await agent.screen()).includes("Fork created"));
    await agent.submit("I am back.");
    await bench.answered(agent, "forked");
  });

  test.each(["/new", "/clear"])("after %s no turn runs off screen, and the sender is told", async (line) => {
    const ids = async () => (await bench.peer.agents()).map(({ id }) => id);
    const left = await bench.launch();
    await bench.ping(left, "leaving");
    const [known, turns] = [await ids(), bench.turns().length];
    await left.submit(line);
    await until("the next thread", async () => (await ids()).some((id) => !known.includes(id)));
    expect(await bench.peer.ask(`id:${left.id}`, "Still there?")).toMatchObject({ outcome: "offline" });
    expect(bench.turns()).toHaveLength(turns);
    await left.quit();
  });

  test("a closed thread runs at most one unseen turn, however long a peer goes on, and its mail is kept", async () => {
    const before = bench.turns().length;
    await agent.quit();
    let sent = 0;
    await until("it to go offline", async () => {
      if ((await agent.entry()).status === "offline") return true;
      // Each message follows the last turn's end, as in a conversation.
      const { status, unread } = await agent.entry();
      if (status === "idle" && unread === 0) await send(`unseen-${++sent}.`);
      return false;
    });
    // A turn can make several requests. Only its first has the line that announces the mail.
    const started = bench
      .turns()
      .slice(before)
      .filter(({ fresh }) => fresh.includes("Mail from tester"));
    expect(started.length).toBeLessThanOrEqual(1);

    const { id } = agent;
    agent = await bench.launch({ resume: true });
    expect(agent.id).toBe(id);
    await bench.ping(agent, "reopened");
    expect(count("unseen-")).toBe(sent);
  });

  test("a thread begun beside the daemon keeps its identity when it is resumed in it", async () => {
    agent = await bench.launch({ args: ["--no-daemon"] });
    const { id } = await agent.becomes(({ reason }) => /without its daemon/.test(reason ?? ""));
    await callTool("whoami", id);
    await agent.shown("Done.");
    await agent.quit();
    await agent.becomes(({ status }) => status === "offline");
    agent = await bench.launch({ resume: true });
    expect(agent.id).toBe(id);
    await bench.ping(agent, "daemon");
  });

  test("without the daemon it says that it cannot be woken, and a resumed thread reads its own mail", async () => {
    const first = agent;
    await first.quit();
    await first.becomes(({ status }) => status === "offline");
    await send("While you were away.");
    expect(await bench.box.run(["codex", "app-server", "daemon", "stop"])).toMatchObject({ code: 0 });

    agent = await bench.launch({ resume: true, args: ["--no-daemon"] });
    await agent.becomes(({ wakeable, reason }) => !wakeable && /without its daemon/.test(reason ?? ""));
    await staysAsleep();
    await callTool("read", "While you were away.");
    expect(await first.entry()).toMatchObject({ status: "idle", wakeable: false });
    await agent.quit();
  });

  test("codex exec leaves nothing on the roster, even after it has used a tool", async () => {
    const ids = async () => (await bench.peer.agents({ all: true })).map(({ id }) => id).sort();
    const before = await ids();
    await Promise.all([
      bench.on("Say who you are.", (request) => callBridge(request, "whoami")),
      bench.box.run(["codex", "-c", "notify=[]", "exec", "--skip-git-repo-check", "Say who you are."]),
    ]);
    expect(bench.turns().at(-1)?.fresh).toContain("agentId");
    await until("it to leave the roster", async () => `${await ids()}` === `${before}`);
  });

  test("with its broker down it works as usual, and the tools give the cause", async () => {
    const env = { BRIDGE_URL: `ws://127.0.0.1:${await freePort()}`, BRIDGE_TOKEN: "made-up" };
    const [, outcome] = await Promise.all([
      bench.on("Who is here?", (request) => callBridge(request, "list_agents")),
      bench.box.run(["codex", "exec", "--skip-git-repo-check", "Who is here?"], { env }),
    ]);
    expect(outcome).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(bench.turns().at(-1)?.fresh).toContain("BROKER_UNREACHABLE");
  });

  test("a thread that the person opens while one is being spawned does not become that agent", async () => {
    const { box, peer } = bench;
    // A read-only Codex refuses the mark by which its thread is known, and must start even so.
    for (const [name, flags] of [
      ["helper", ""],
      ["reader", " --sandbox read-only"],
    ]) {
      const spawned = await box.run([...cli, "spawn", "codex", name, `ping-${name}`]);
      const own = await bench.launch();
      expect((await own.entry()).name).not.toBe(name);

      const terminal = await openTerminal(box, ["sh", "-c", spawned.stdout.trim().split("\n").at(-1) + flags]);
      await expect
        .poll(async () => (await peer.read()).find(({ content }) => content === `pong-${name}`)?.from.name)
        .toBe(name);
      await terminal.tmux("kill-server");
      await own.kill();
    }
  });

  test("doctor asks the real host, and finds an entry that was switched off", async () => {
    const { box } = bench;
    expect((await box.run([...cli, "doctor"])).stdout).toContain("Codex takes up the server's entry");
    const file = join(box.home, ".codex/config.toml");
    await box.write(file, (await readFile(file, "utf8")).replace("required = true", "$&\nenabled = false"));
    const { code, stdout } = await box.run([...cli, "doctor"]);
    expect(stdout).toContain("it is disabled");
    expect(code).toBe(1);
  });
});
