import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { callBridge, hold, until } from "@bridge-harness/testing";
import { type Bench, type HostedAgent, openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freePort } from "../brokers/servers.ts";
import { cli } from "./chain.ts";
import { command, doorbell, withoutSocket, withSocket } from "./claude-code-subject.ts";

/** There is no event for a wake that does not come, so that is watched for this long. */
const quietMs = 1500;

let bench: Bench;
let agent: HostedAgent;

const send = (text: string, options?: { wake: boolean }) => bench.peer.send(`id:${agent.id}`, text, options);
const conversation = () => bench.turns().at(-1)?.text ?? "";
const count = (text: string) => conversation().split(text).length - 1;

async function staysAsleep() {
  const before = bench.turns().length;
  await sleep(quietMs);
  expect(bench.turns()).toHaveLength(before);
}

describe.each([
  { route: "inbox socket", subject: withSocket },
  { route: "doorbell hook", subject: withoutSocket },
])("Claude Code, by its $route", ({ subject }) => {
  beforeAll(async () => {
    bench = await openBench(subject);
    agent = await bench.launch();
    await bench.ping(agent, "hello");
  });
  afterAll(() => bench?.close());

  test("Esc holds: mail that came just before it waits for the person's next prompt", async () => {
    const { request } = await bench.occupy(agent);
    await send("ping-stopped.");
    await agent.keys("Escape");
    await until("the model call to be cut off", () => request.signal.aborted);
    await agent.becomes(({ status, unread }) => status === "idle" && unread === 1);
    await staysAsleep();

    await agent.keys("C-u");
    await agent.submit("Carry on.");
    await bench.answered(agent, "stopped");
    expect(count("ping-stopped")).toBe(1);
  });

  test("an approval dialog is neither answered nor hidden, and the mail arrives after it", async () => {
    const asked = bench.on("Make a file.", () => ({ call: { name: "Bash", input: { command: "touch made" } } }));
    await Promise.all([asked, agent.submit("Make a file.")]);
    await agent.becomes(({ status, wakeable }) => status === "waiting" && !wakeable);
    const { recipients } = await send("ping-dialog.");
    expect(recipients[0]?.obstacle).toBe("it is waiting for its human");
    await staysAsleep();
    expect(existsSync(join(bench.box.cwd, "made"))).toBe(false);

    await agent.keys("Enter");
    await bench.answered(agent, "dialog");
    expect(existsSync(join(bench.box.cwd, "made"))).toBe(true);
    expect(count("ping-dialog")).toBe(1);
  });

  test("mail that comes during compaction arrives after it, once", async () => {
    const summary = hold();
    await Promise.all([bench.on("<summary>", () => summary), agent.submit("/compact")]);
    await agent.becomes(({ status }) => status === "busy");
    await send("ping-compacted.");
    summary.release("<summary>They talked.</summary>");
    await bench.answered(agent, "compacted");
    expect(conversation()).toContain("They talked.");
    expect(count("ping-compacted")).toBe(1);
  });

  test("/clear keeps the identity, and so does resuming the cleared conversation", async () => {
    const { id, name } = await agent.entry();
    await agent.submit("/clear");
    await until("the screen to clear", async () => !(await agent.screen()).includes("Done."));
    await bench.ping(agent, "cleared");
    expect(conversation()).not.toContain("They talked.");

    await agent.quit();
    await agent.becomes(({ status }) => status === "offline");
    await send("ping-back.");
    agent = await bench.launch({ resume: true });
    expect(await agent.entry()).toMatchObject({ id, name });
    await bench.answered(agent, "back");
  });
});

describe("Claude Code", () => {
  beforeAll(async () => {
    bench = await openBench(withSocket);
    agent = await bench.launch({ env: { BRIDGE_HOP_LIMIT: "2" } });
    await agent.settled();
  });
  afterAll(() => bench?.close());

  test("the model hears of quiet mail with the person's next prompt, and no hook carries a peer's words", async () => {
    await send("The build is green.", { wake: false });
    await agent.becomes(({ unread }) => unread === 1);
    const [request] = await Promise.all([
      bench.on("Any news?", (asked) => callBridge(asked, "read")),
      agent.submit("Any news?"),
    ]);
    expect(request.fresh).toContain(doorbell);
    expect(request.text).not.toContain("The build is green.");
    await bench.model.requested("The build is green.");
    await agent.settled();
  });

  test("mail that comes mid-turn is in the very next model request", async () => {
    const { request, reply } = await bench.occupy(agent);
    await send("A word in between.");
    const before = bench.turns().length;
    reply.release(callBridge(request, "whoami"));
    await bench.model.requested("A word in between.");
    await agent.settled();
    expect(bench.turns()[before]?.fresh).toContain("A word in between.");
  });

  test("interrupt cuts off a model request, each time, and starts no turn of its own", async () => {
    for (const _ of [1, 2]) {
      const { request } = await bench.occupy(agent);
      expect(await bench.peer.interrupt(`id:${agent.id}`)).toBe(true);
      await until("the model call to be cut off", () => request.signal.aborted);
      await staysAsleep();
    }
    await bench.ping(agent, "onwards");
    expect(conversation()).not.toContain("This turn was interrupted");
  });

  test("closing words are withheld when the person's prompt was part of the turn", async () => {
    const reply = hold();
    const [request] = await Promise.all([bench.on("My own task.", () => reply), agent.submit("My own task.")]);
    const asked = bench.peer.ask(`id:${agent.id}`, "Is it ready?");
    const answered = bench.on("Is it ready?", () => "For my person only.");
    await agent.becomes(({ unread }) => unread === 1);
    reply.release(callBridge(request, "whoami"));
    await answered;
    expect(await asked).toMatchObject({ outcome: "failed", failure: expect.not.stringContaining("my person only") });
    await agent.settled();
  });

  test("a subagent cannot take its parent's mail", async () => {
    await send("For the parent only.", { wake: false });
    const input = { description: "Look", prompt: "Look in the mailbox.", subagent_type: "general-purpose" };
    await Promise.all([
      bench.on("Delegate.", () => ({ call: { name: "Agent", input } })),
      bench.on(input.prompt, (request) => callBridge(request, "read")),
      agent.submit("Delegate."),
    ]);
    const refused = await bench.model.requested("The mailbox is the main agent's");
    expect(refused.text).not.toContain("For the parent only.");
    await bench.model.requested("<task-notification>");
    await agent.becomes(({ status, unread }) => status === "idle" && unread === 1);
    await bench.ping(agent, "parent");
    expect(count("For the parent only.")).toBe(1);
  });

  test("editing a file that another agent has reserved tells the model who holds it", async () => {
    await bench.peer.reserve(["src/**"], { reason: "renaming things" });
    const input = { file_path: join(bench.box.cwd, "src", "new file.ts"), content: "export {};\n" };
    await Promise.all([bench.on("Write it.", () => ({ call: { name: "Write", input } })), agent.submit("Write it.")]);
    await agent.becomes(({ status }) => status === "waiting");
    await agent.shown("Do you want to");
    await sleep(500);
    await agent.keys("Enter");
    const { fresh } = await bench.model.requested("renaming things");
    expect(fresh).toContain("tester");
    await agent.settled();
  });

  test("a loop stops waking it, the person is told, and their next prompt lets the mail in", async () => {
    const { env, cwd } = bench.box;
    const echo = await connect({ env, cwd, name: "echo" });
    bench.box.defer(() => echo.close());
    echo.listen(async (message) => {
      await agent.settled();
      await echo.reply(message, "ping-looped.");
    });
    await Promise.all([
      bench.on("Greet echo.", (request) => callBridge(request, "send", { to: "echo", message: "Hello." })),
      echo.send(`id:${agent.id}`, "Greet echo."),
    ]);
    await agent.becomes(({ status, wakeable, unread }) => status === "idle" && !wakeable && unread === 1);
    await agent.shown("bridge-harness resume");
    expect(count("ping-looped")).toBe(0);

    await agent.submit("Go on.");
    await bench.answered(agent, "looped");
  });

  test("a setting that rules out waking is obeyed and named, and mail follows once it is gone", async () => {
    const file = join(bench.box.cwd, ".claude/settings.local.json");
    await bench.box.write(file, { disableAllHooks: true });
    await agent.becomes(({ reason }) => reason === `disableAllHooks is set in ${file}`);
    await bench.box.write(file, '\uFEFF{\r\n  "crossSessionInbound": "refuse"\r\n}\r\n');
    await agent.becomes(({ reason }) => reason === `crossSessionInbound is "refuse" in ${file}`);
    const { message } = await send("ping-refused.");
    await staysAsleep();
    expect(await bench.peer.deliveries([message])).toMatchObject([{ state: "stored" }]);
    await rm(file);
    await bench.answered(agent, "refused");
    expect(count("ping-refused")).toBe(1);
  });

  test("/resume becomes the agent of the conversation that it opens", async () => {
    const record = join(bench.box.home, ".claude/sessions", `${agent.pid}.json`);
    const { sessionId } = JSON.parse(await readFile(record, "utf8"));
    const first = agent;
    await first.quit();
    await first.becomes(({ status }) => status === "offline");
    await send("ping-resumed.");

    const second = await bench.launch({ wrapper: ["sh", "-c", '"$@"; exit', "sh"] });
    await second.submit(`/resume ${sessionId}`);
    agent = { ...second, id: first.id, entry: first.entry, becomes: first.becomes, settled: first.settled };
    await bench.answered(agent, "resumed");
    await second.becomes(({ status }) => status === "offline");
  });

  // The shell around this launch keeps tmux from continuing the stopped process.
  test("a wake that a stalled host does not take is tried again, shows as stored, and arrives once", async () => {
    const { pid } = await until("the host", () => bench.box.processes().find(({ parent }) => parent === agent.pid));
    process.kill(pid, "SIGSTOP");
    const { message } = await send("ping-stalled.");
    await agent.becomes(({ reason }) => reason === "its host did not take the last wake");
    expect(await bench.peer.deliveries([message])).toMatchObject([{ state: "stored" }]);
    await sleep(quietMs);
    process.kill(pid, "SIGCONT");
    await bench.answered(agent, "stalled");
    await bench.ping(agent, "afterwards");
    expect(count("ping-stalled")).toBe(1);
  });

  test("claude -p leaves nothing on the roster, even after it has used a tool", async () => {
    const ids = async () => (await bench.peer.agents({ all: true })).map(({ id }) => id).sort();
    const before = await ids();
    await Promise.all([
      bench.on("Say who you are.", (request) => callBridge(request, "whoami")),
      bench.box.run(["claude", "--permission-mode", "manual", "-p", "Say who you are."]),
    ]);
    expect(bench.turns().at(-1)?.fresh).toContain("agentId");
    await until("it to leave the roster", async () => `${await ids()}` === `${before}`);
  });

  test("with its broker down it works as usual, and the tools give the cause", async () => {
    const env = { BRIDGE_URL: `ws://127.0.0.1:${await freePort()}`, BRIDGE_TOKEN: "made-up" };
    const [, outcome] = await Promise.all([
      bench.on("Who is here?", (request) => callBridge(request, "list_agents")),
      bench.box.run(["claude", "--permission-mode", "manual", "-p", "Who is here?"], { env }),
    ]);
    expect(outcome).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(bench.turns().at(-1)?.fresh).toContain("BROKER_UNREACHABLE");
  });

  test("doctor asks the real host, leaves no agent behind, and finds a plugin that was switched off", async () => {
    const { box, peer } = bench;
    const claudes = async () => (await peer.agents({ all: true })).filter(({ host }) => host === "claude-code").length;
    const before = await claudes();
    expect((await box.run([...cli, "doctor"])).stdout).toContain("Claude Code loads the plugin");
    expect(await claudes()).toBe(before);

    await box.run(["claude", "plugin", "disable", "bridge-harness@skills-dir"]);
    const { code, stdout } = await box.run([...cli, "doctor"]);
    expect(stdout).toContain("Claude Code does not start the plugin's server");
    expect(code).toBe(1);
  });

  test("a plugin whose hooks pass no words, as the first release's, still ends every request", async () => {
    const { box, peer } = bench;
    await box.run(["claude", "plugin", "enable", "bridge-harness@skills-dir"]);
    const file = join(box.home, ".claude/skills/bridge-harness/hooks/hooks.json");
    const hooks = await readFile(file, "utf8");
    await box.write(
      file,
      JSON.parse(hooks, (key, value) => (key === "words" || key === "error" ? undefined : value)),
    );
    const older = await bench.launch();
    expect(await peer.ask(`id:${older.id}`, "Any words?")).toMatchObject({ outcome: "failed" });
    await bench.ping(older, "older");
    await older.quit();
    await box.write(file, hooks);
  });

  test("a turn that the person's Stop hook keeps going answers with its last words, also beside a background agent", async () => {
    const { box, peer } = bench;
    const once = `grep -q '"stop_hook_active":false' || exit 0; sleep 0.5; echo Run the tests. >&2; exit 2`;
    await box.write(join(box.cwd, ".claude/settings.local.json"), {
      hooks: { Stop: [{ hooks: [{ type: "command", command: once }] }] },
    });
    const strict = await bench.launch();
    const background = hold();
    const delegate = { description: "Look around", prompt: "Take your time.", run_in_background: true };
    for (const first of ["Not tested.", { call: { name: "Agent", input: delegate } }]) {
      const [{ answer }] = await Promise.all([
        peer.ask(`id:${strict.id}`, "Does it work?"),
        bench.on("Does it work?", () => first),
        bench.on("Run the tests.", () => "The tests pass."),
        first.call && bench.on(delegate.prompt, () => background),
      ]);
      expect(answer?.content).toBe("The tests pass.");
    }
    background.release("Nothing.");
    await strict.kill();
    await rm(join(box.cwd, ".claude/settings.local.json"));
  });

  test("set up for one project alone, it wakes there", async () => {
    const { box } = bench;
    await agent.quit();
    expect(await box.run([process.execPath, command, "uninstall"])).toMatchObject({ code: 0 });
    expect(await readdir(join(box.home, ".claude"))).not.toContain("skills");
    expect(await box.run([process.execPath, command, "setup", "--project"])).toMatchObject({ code: 0 });
    agent = await bench.launch();
    await bench.ping(agent, "project");
  });
});
