import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { checkHost } from "@bridge-harness/install/internal";
import { connect } from "@bridge-harness/kit";
import { adapters } from "@bridge-harness/pi";
import { callBridge, hold, hosts, startHost } from "@bridge-harness/testing";
import { type Bench, describeAdapter, type HostedAgent, openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cli } from "./chain.ts";

const built = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const command = ["node", built("adapters/pi/dist/bin.js")];
/** How long a wake that must not come is watched for. */
const quietMs = 1500;

/** One extension serves Pi and omp, so one list of cases runs on both. */
export function describePiAdapter(name: "pi" | "omp") {
  const host = hosts[name];
  const adapter = adapters.find((each) => each.name === name);
  const subject = { host, adapter, cli, connect, setup: (box) => box.run([...command, "setup", name]) };

  const guarded = { open: host.controls.shell, shows: "allow this once?", keys: ["Enter"] };
  const gated = {
    host: { ...host, controls: { ...host.controls, guarded } },
    start: { args: ["--bridge-gate", JSON.stringify(["sh migration.sh", "sh report.sh"])] },
  };
  describeAdapter(name, { ...subject, ...(name === "pi" && gated), showsImages: true });

  describe(`${name} extension`, () => {
    let bench: Bench;
    let agent: HostedAgent;

    const send = (text, options?) => bench.peer.send(`id:${agent.id}`, text, options);
    const conversation = () => bench.turns().at(-1).text;

    /** Has the agent's model make one tool call, and returns the request that holds the result. */
    async function resultOf(reply) {
      const cue = `Use tool ${bench.turns().length}.`;
      const [request] = await Promise.all([bench.on(cue, reply), send(cue)]);
      const next = await bench.model.requested((later) => later !== request && later.text.includes(cue));
      await agent.settled();
      return next;
    }
    const use = async (action, input?) => (await resultOf((request) => callBridge(request, action, input))).fresh;

    beforeAll(async () => {
      bench = await openBench(subject);
      const { box } = bench;
      // A second setup, and the MCP server too: the most that one project can come to hold.
      expect(await box.run([...command, "setup", name, "--project"])).toMatchObject({ code: 0 });
      const server = { command: process.execPath, args: [built("packages/cli/dist/main.js"), "mcp"] };
      await box.write(join(box.cwd, name === "omp" ? ".mcp.json" : ".pi/mcp.json"), { mcpServers: { bridge: server } });
      const asking = `{ handler: (_, { ui }) => ui.confirm("Really?", "") }`;
      const other = await box.write("question.js", `export default (pi) => pi.registerCommand("question", ${asking});`);
      // For a model that sees images, omp would otherwise compact into pictures, with no request for a test to hold.
      const compaction = { keepRecentTokens: 1, methodOrder: ["soft"] };
      await box.write(join(box.cwd, `.${name}`, "settings.json"), { compaction });
      agent = await bench.launch({ args: name === "pi" ? ["--approve", "-e", other] : ["--approval-mode", "write"] });
    });
    afterAll(() => bench?.close());

    test("it joins once, with one tool and the skill, however many ways it is set up", async () => {
      await expect.poll(() => bench.box.processes().filter((each) => each.command.endsWith(" mcp"))).toHaveLength(1);
      await bench.ping(agent, "once");
      await sleep(quietMs);
      expect((await bench.peer.agents()).map(({ id }) => id).sort()).toEqual([agent.id, bench.peer.self.id].sort());
      expect(await agent.entry()).toMatchObject({ host: name, project: "project" });
      expect(
        bench
          .turns()
          .at(-1)
          .tools.filter((tool) => /bridge/.test(tool)),
      ).toEqual(["agent_bridge"]);
      expect(conversation()).toContain("agent-bridge");
    });

    test("the tool's actions work, and a mistake gets its cause", async () => {
      await use("set_name", { name: "Auth Reviewer" });
      await use("join_room", { room: "review" });
      expect(await use("whoami")).toMatch(/"canBeWokenByIncomingMessages": ?true/);
      expect(await agent.entry()).toMatchObject({ name: "auth-reviewer", rooms: expect.arrayContaining(["review"]) });
      expect(await use("send", { to: "testr", message: "hello" })).toMatch(/UNKNOWN_RECIPIENT.*tester/);
      expect(await use("send", { to: "tester" })).toMatch(/INVALID_INPUT.*message/);
    });

    test("the status line shows the name and unread mail, and mail that `read` took wakes nobody", async () => {
      await bench.peer.pause(`id:${agent.id}`);
      await send("Held back.");
      await agent.shown(/bridge: auth-reviewer · 1 unread · .*paused/);
      await bench.peer.resume(`id:${agent.id}`);
      await bench.model.requested("Held back.");
      await agent.settled();

      const reading = use("read", { wait: 60 });
      await agent.becomes(({ status, unread }) => status === "busy" && unread === 0);
      await send("For the reader.", { wake: false });
      expect(await reading).toContain("For the reader.");
      await bench.ping(agent, "read");
      expect(conversation().match(/For the reader/g)).toHaveLength(1);
    });

    test("Esc holds: queued mail starts no turn, and comes with the next prompt", async () => {
      const { request } = await bench.occupy(agent);
      await send("Sent just before Esc.");
      await agent.shown("1 unread");
      await agent.keys("Escape");
      await agent.becomes(({ status }) => status === "idle");
      await sleep(quietMs);
      expect(bench.turns().at(-1)).toBe(request);

      await agent.submit("carry on now");
      expect((await bench.model.requested("carry on now")).text).toContain("Sent just before Esc.");
      await agent.settled();
      await bench.ping(agent, "escaped");
      expect(conversation().match(/Sent just before Esc/g)).toHaveLength(1);
    });

    test("new mail wakes it after Esc", async () => {
      await bench.occupy(agent);
      await agent.keys("Escape");
      await agent.settled();
      await bench.ping(agent, "again");
    });

    test("an error that a retry mends is no failure", async () => {
      void bench.on("Try twice.", () => {
        void bench.on("", () => "It worked.");
        return { status: 503 };
      });
      expect((await bench.peer.ask(`id:${agent.id}`, "Try twice.")).answer.content).toBe("It worked.");
      await agent.settled();
    });

    test("mail waits for a running command, and for its approval where the host asks", async () => {
      const started = join(bench.box.cwd, "started");
      const line = "touch started; while [ -e started ]; do sleep 0.1; done; echo ran to its $((1+1))nd end";
      const result = resultOf(() => ({ call: { name: "bash", input: { command: line } } }));
      if (name === "omp") {
        await agent.becomes(({ status, wakeable }) => status === "waiting" && !wakeable);
        await send("During the dialog.");
        await sleep(quietMs);
        expect(existsSync(started)).toBe(false);
        await agent.keys("Enter");
      }
      await expect.poll(() => existsSync(started)).toBe(true);
      await send("During the command.");
      await sleep(quietMs);
      await bench.box.run(["rm", started]);
      expect((await result).fresh).toContain("ran to its 2nd end");
      expect(conversation().match(/During the (dialog|command)/g)).toHaveLength(name === "omp" ? 2 : 1);
    });

    test("spawning is not covered by the tool's approval: the person is asked, and can refuse", async () => {
      const result = use("spawn_agent", { tool: name, name: "unwanted", task: "Wait." });
      await agent.shown(/as "unwanted", with the task.*\bYes\b.*\bNo\b/s);
      await agent.becomes(({ status }) => status === "waiting");
      await agent.keys("Down", "Enter");
      expect(await result).toContain("SPAWN_REFUSED: the person declined");
      expect(await agent.tmux("list-panes", "-a")).toMatch(/^[^\n]+\n$/);
    });

    test("the first edit of a reserved file names its holder, and the second goes through", async () => {
      await bench.peer.reserve(["src/**"], { reason: "moving the parser" });
      const write = (path) => resultOf(() => ({ call: { name: "write", input: { path, content: "new" } } }));
      const file = join(bench.box.cwd, "src/parser.ts");
      expect((await write("src/parser.ts")).fresh).toMatch(/tester.*moving the parser/s);
      expect(existsSync(file)).toBe(false);
      await write("src/parser.ts");
      expect(await readFile(file, "utf8")).toBe("new");
      expect((await write("free.ts")).fresh).not.toContain("tester");
    });

    test("mail during a compaction arrives afterwards, once", async () => {
      const { script } = bench.model;
      const summary = hold();
      const before = bench.model.requests.length;
      bench.model.script = (request) => (request.tools.length === 0 ? summary : script(request));
      await agent.submit("/compact");
      await expect.poll(() => bench.model.requests.length).toBeGreaterThan(before);
      await send("ping-compacted.");
      await sleep(quietMs);
      expect(await agent.entry()).toMatchObject({ unread: 1, reason: "it is compacting its conversation" });
      summary.release("The summary.");
      await bench.answered(agent, "compacted");
      bench.model.script = script;
      expect(conversation()).toContain("The summary.");
      expect(conversation().match(/ping-compacted/g)).toHaveLength(1);
    });

    if (name === "pi") {
      test("mail waits behind another extension's dialog", async () => {
        await agent.submit("/question");
        await agent.becomes(({ status, wakeable }) => status === "waiting" && !wakeable);
        await send("ping-dialog.");
        await sleep(quietMs);
        expect(conversation()).not.toContain("ping-dialog");
        await agent.keys("Escape");
        await bench.answered(agent, "dialog");
      });
    }

    if (name === "omp") {
      test("a subagent does not take its parent's mail", async () => {
        const thinking = hold();
        const delegated = bench.on("Count the files", () => thinking);
        const task = { context: "A test.", tasks: [{ name: "Counter", agent: "task", task: "Count the files." }] };
        void bench.on("Delegate.", () => ({ call: { name: "task", input: task } }));
        await send("Delegate.");
        await agent.becomes(({ status }) => status === "waiting");
        await agent.keys("Enter");
        await delegated;
        await send("For the parent.");
        thinking.release({ call: { name: "yield", input: { result: { data: "none" } } } });
        await bench.model.requested("For the parent.");
        await agent.settled();
        const readers = bench.turns().filter(({ text }) => text.includes("For the parent."));
        expect(readers.filter(({ tools }) => tools.includes("yield"))).toEqual([]);
        expect(await bench.peer.agents()).toHaveLength(2);
        await bench.ping(agent, "parent");
      });
    }

    test("it stays the same agent through a reload, a new session, and resuming that session", async () => {
      const { id, name: called, rooms } = await agent.entry();
      await agent.submit(name === "pi" ? "/reload" : "/reload-plugins");
      await agent.shown(/reloaded/i);
      await bench.ping(agent, "reloaded");

      await agent.submit("/new");
      await agent.shown(/New session started/i);
      await bench.ping(agent, "renewed");
      expect(conversation()).not.toContain("ping-reloaded");

      await agent.quit();
      await agent.becomes(({ status }) => status === "offline");
      agent = await bench.launch({ resume: true, args: name === "pi" ? ["--approve"] : [] });
      await bench.ping(agent, "resumed");
      expect(await agent.entry()).toMatchObject({ id, name: called, rooms });
      expect(conversation()).toContain("ping-renewed");
    });

    test("mail that is queued behind a command when /new comes reaches the new conversation", async () => {
      const started = join(bench.box.cwd, "running");
      await Promise.all([bench.on("Run it.", () => host.controls.shell("touch running; sleep 60")), send("Run it.")]);
      await expect.poll(() => existsSync(started)).toBe(true);
      await send("ping-queued.");
      await agent.becomes(({ unread }) => unread === 1);
      await agent.submit("/new");
      await bench.answered(agent, "queued");
      expect(conversation()).not.toContain("Run it.");
    });

    test("it wakes again after the broker is killed", async () => {
      process.kill(await bench.box.brokerPid(), "SIGKILL");
      await bench.ping(agent, "revived");
    });

    test("a print run joins only to use the tool, takes no running agent's id, and exits", async () => {
      const print = (prompt) => bench.box.run([name, "-p", prompt], { env: { BRIDGE_AGENT_ID: agent.id } });
      const before = await bench.peer.agents();
      expect(await print("Say something")).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
      expect(await bench.peer.agents()).toHaveLength(before.length);

      expect(await print("ping-printed")).toMatchObject({ code: 0 });
      const [message] = await bench.peer.read();
      expect(message).toMatchObject({ content: "pong-printed", from: { host: name } });
      expect(message.from.id).not.toBe(agent.id);
      await agent.quit();
    });

    test("in RPC mode it wakes too, and switching to another session makes it that session's agent", async () => {
      const { box, peer } = bench;
      const online = async () =>
        (await peer.agents()).filter((each) => each.host === name && each.status !== "offline");
      await expect.poll(online).toEqual([]);
      const rpc = box.spawn([name, "--mode", "rpc"]);
      await expect.poll(online).toHaveLength(1);
      const [{ id }] = await online();
      expect(id).not.toBe(agent.id);
      expect((await peer.ask(`id:${id}`, "Are you there?", { timeoutMs: 60_000 })).answer.content).toBe("Done.");
      await expect.poll(online).toMatchObject([{ status: "idle" }]);

      const { stdout } = await box.run([
        "grep",
        "-rl",
        "--include=*.jsonl",
        "ping-resumed",
        join(box.home, `.${name}`),
      ]);
      rpc.process.stdin.write(`${JSON.stringify({ type: "switch_session", sessionPath: stdout.trim() })}\n`);
      await expect.poll(online).toMatchObject([{ id: agent.id }]);
      expect((await peer.ask(`id:${agent.id}`, "Are you back?", { timeoutMs: 60_000 })).answer.content).toBe("Done.");
      expect(conversation()).toContain("ping-resumed");
      rpc.process.stdin.end();
      await rpc.exited;
    });

    test("with a broker that cannot be reached it still works, and says why", async () => {
      const env = { BRIDGE_URL: "carrier-pigeon://127.0.0.1" };
      const cut = await startHost(bench.box, host, { env, args: name === "pi" ? ["--approve"] : [] });
      await cut.shown(/bridge: .*carrier-pigeon/);
      await cut.submit("ping-nowhere");
      await bench.model.requested(({ messages }) => /carrier-pigeon/.test(messages.at(-1).text));
      await cut.shown("Done.");
      await cut.quit();
    });

    test("doctor asks the host whether it loads the extension, and adds nobody to the roster", async () => {
      const { box, peer } = bench;
      const verdict = async () => (await checkHost(adapter, { scope: "user", root: box.home, env: box.env })).at(-1);
      const before = await peer.agents();
      expect(await verdict()).toEqual({ status: "ok", message: "it loads the extension" });
      expect(await peer.agents()).toHaveLength(before.length);

      await (name === "pi"
        ? box.write(".pi/agent/settings.json", { extensions: ["-extensions/bridge-harness.js"] })
        : box.write(".omp/agent/config.yml", { disabledExtensions: ["extension-module:bridge-harness"] }));
      expect(await verdict()).toMatchObject({ status: "failure", message: expect.stringContaining("does not load") });
    });

    test("uninstalling leaves none of its files", async () => {
      const { box } = bench;
      expect(await box.run([...command, "uninstall"])).toMatchObject({ code: 0 });
      expect(await box.run([...command, "uninstall", "--project"])).toMatchObject({ code: 0 });
      for (const folder of [join(box.home, `.${name}`, "agent"), join(box.cwd, `.${name}`)]) {
        const files = await readdir(folder, { recursive: true });
        expect(files.filter((file) => /^(extensions|skills)\b/.test(file))).toEqual([]);
      }
    });
  });
}
