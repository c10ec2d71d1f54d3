import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chooseBroker, loadSettings } from "@bridge-harness/connect/internal";
import { describe, expect, test } from "vitest";
import { contents } from "../core/world.ts";
import { deliverThrough, snapshot } from "../setup/account.ts";
import { stage } from "../workers/stage.ts";
import { released, today } from "./released.ts";
import { releases } from "./releases.mjs";

describe.each(releases)("a home that $version wrote", (release) => {
  /** One account, used first by the release and then by today's code. */
  async function account() {
    const { box, model } = await stage();
    const using = (build) => {
      async function ok(args, options?) {
        const { code, stdout, stderr } = await build.run(box, args, options);
        expect(code, stderr).toBe(0);
        return stdout;
      }
      return {
        ok,
        json: async (...args) => JSON.parse(await ok([...args, "--json"])),
        join: (id, options?) => build.join(box, id, options),
        kit: () => build.load("@bridge-harness/kit"),
      };
    };
    const old = using(await released(release));
    return { box, model, old, now: using(today), stopBroker: () => old.ok(["broker", "stop"]) };
  }

  test("keeps its agents, mail, history, receipts, pauses and reservations", async () => {
    const { old, now, stopBroker } = await account();
    const bobOptions = { host: "claude-code", conversation: "first", defaultName: "bob" };
    const ann = await old.join("ann", { host: "pi", role: "reviews the API" });
    const bob = await old.join(undefined, bobOptions);
    await ann.setName("Zoë Reviewer");
    for (const agent of [ann, bob]) await agent.joinRoom("review");
    await ann.send("bob", "Is the checkout ready?");
    await bob.reply((await bob.read())[0], "Nearly.", { data: { left: ["tax"] } });
    await ann.send("room:review", "Zwei Zeilen,\nein NUL \0 und 😀");
    await ann.send("bob", "No hurry.", { wake: false });
    await ann.pause("bob");
    await old.ok(["reserve", "src/**"]);
    const { messages } = await ann.history();
    const deliveries = await ann.deliveries(messages);
    const reservations = await ann.reservations();
    expect([messages.length, reservations.length]).toEqual([4, 1]);
    const bobId = bob.self.id;
    for (const agent of [ann, bob]) await agent.close();
    await stopBroker();

    const newcomer = await now.join("newcomer");
    expect(await newcomer.agents({ all: true })).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ id: "ann", name: "zoë-reviewer", role: "reviews the API", unread: 1 }),
        expect.objectContaining({ id: bobId, name: "bob", rooms: ["lobby", "review"], unread: 2, paused: true }),
      ]),
    );
    expect((await newcomer.history()).messages).toMatchObject(messages);
    expect(contents((await newcomer.history({ search: "CHECKOUT" })).messages)).toEqual(["Is the checkout ready?"]);
    expect(await newcomer.deliveries(messages)).toMatchObject(deliveries);
    expect(await newcomer.reservations()).toMatchObject(reservations);
    expect(await (await now.join(undefined, bobOptions)).read()).toMatchObject(messages.slice(2));
    expect(await (await now.join("ann")).read()).toMatchObject([messages[1]]);
  });

  test("keeps the person's identity and mail", async () => {
    const { old, now, stopBroker } = await account();
    const ann = await old.join("ann");
    await old.ok(["send", "--to", "ann", "How far are you?"]);
    const [question] = await ann.read();
    await ann.reply(question, "Halfway.");
    await ann.close();
    await stopBroker();

    expect(await now.json("read")).toMatchObject([{ content: "Halfway." }]);
    await now.ok(["send", "--to", "ann", "Thanks."]);
    expect(await (await now.join("ann")).read()).toMatchObject([{ content: "Thanks.", from: question.from }]);
  });

  test("keeps its settings", async () => {
    const { box, old } = await account();
    await box.write(join(box.bridgeHome, "settings.json"), { version: 1, limits: { hops: 7 }, spawn: { agents: 3 } });
    await (await old.kit()).saveBrokerChoice(box.env, { name: "nats", url: "nats://127.0.0.1:1" });
    expect(loadSettings(box.env)).toMatchObject({ limits: { hops: 7 }, spawn: { agents: 3 } });
    expect(chooseBroker(box.env)).toMatchObject({ name: "nats", url: "nats://127.0.0.1:1" });
  });

  test("knows a conversation that began with a clear as the same agent", async () => {
    const { box, old, now, stopBroker } = await account();
    const before = await old.join(undefined, { host: "pi", conversation: "first" });
    const { id, name } = before.self;
    (await old.kit()).continueConversation(box.env, "pi", "first", "cleared");
    await before.close();
    await stopBroker();

    expect((await now.join(undefined, { host: "pi", conversation: "cleared" })).self).toMatchObject({ id, name });
  });

  const hosts = ["claude-code", "codex", "gemini", "opencode", "pi", "cursor", "cline"];

  test.for([
    ["at once", []],
    ["after today's setup has updated it", [["setup", ...hosts]]],
  ])("has what its setup added taken back %s", async ([, between]) => {
    const { box, old, now } = await account();
    await box.write(".cursor/mcp.json", '{\n  // Mine.\n  "mcpServers": { "mine": { "command": "mine" } }\n}\n');
    const untouched = snapshot(box);
    await old.ok(["setup", ...hosts]);
    expect(snapshot(box)).not.toEqual(untouched);

    for (const args of between) await now.ok(args);
    await now.ok(["uninstall", ...hosts]);
    expect(snapshot(box)).toEqual(untouched);
  });

  test("has a host that it set up get mail once today's setup has run", async () => {
    const { box, old, now } = await account();
    await old.ok(["setup", "cursor"]);
    await now.ok(["setup", "cursor"]);
    const { mcpServers } = JSON.parse(readFileSync(join(box.home, ".cursor/mcp.json"), "utf8"));
    await deliverThrough(box, mcpServers.bridge, today.cli);
  });

  test("keeps a worker's identity, settings, conversation, usage and log", async () => {
    const { model, old, now, stopBroker } = await account();
    await old.ok(["worker", "add", "rev", "--host", "model", "--system", "Be brief.", "--budget", "5000"]);
    const oldPeer = await old.join("peer");
    const { answer } = await oldPeer.ask("rev", "Remember the walrus.");
    await old.ok(["supervisor", "stop"]);
    await oldPeer.close();
    await stopBroker();

    await now.ok(["supervisor", "start"]);
    const peer = await now.join("peer");
    await expect.poll(() => now.json("worker", "list")).toMatchObject([{ name: "rev", status: "idle", budget: 5000 }]);
    expect((await peer.ask("rev", "Which animal?")).answer.from.id).toBe(answer.from.id);
    expect(model.requests.at(-1).text).toMatch(/Be brief\..*Remember the walrus\..*Which animal\?/s);
    await expect.poll(() => now.json("worker", "list")).toMatchObject([{ usage: { inputTokens: 200 } }]);
    expect(await now.json("budget")).toMatchObject([{ name: "rev", limit: { tokens: 5000 }, spent: { tokens: 220 } }]);
    expect((await now.ok(["worker", "logs", "rev"])).match(/from peer/g)).toHaveLength(2);
  });
});
