import { cpSync, readdirSync } from "node:fs";
import { daemonStatus } from "@bridge-harness/broker-ws/internal";
import { loadSettings } from "@bridge-harness/connect/internal";
import { describe, expect, test } from "vitest";
import { contents, createWorld } from "../core/world.ts";

const homes = new URL("homes/", import.meta.url);
const cwd = "/projects/shop";
const roomText = "Zwei Zeilen,\nein NUL \0 und 😀";

describe.each(readdirSync(homes))("a home of %s", (name) => {
  async function open() {
    const world = await createWorld();
    cpSync(new URL(name, homes), world.box.bridgeHome, { recursive: true });
    return world;
  }

  test("keeps its settings", async () => {
    const { box, observe } = await open();
    expect(loadSettings(box.env)).toMatchObject({
      broker: { name: "ws", sync: true, idleMinutes: 5 },
      limits: {
        messageBytes: 100_000,
        handOverCharacters: 8000,
        unreadMessages: 500,
        unreadDays: 36_500,
        historyDays: 36_500,
        historyBytes: 50_000_000,
        hops: 20,
      },
      spawn: { allow: true, agents: 3, depth: 1 },
    });
    await observe().ready();
    expect(await daemonStatus(box.bridgeHome)).toMatchObject({ sync: true });
  });

  test("keeps its history, with threads, search and what became of each message", async () => {
    const bridge = (await open()).observe();
    const { messages } = await bridge.history();
    expect(contents(messages)).toEqual(["Is the checkout ready?", "Nearly.", roomText, "No hurry."]);
    const states = (await bridge.deliveries(messages)).map(({ state }) => state);
    expect(states).toEqual(["answered", "stored", "stored", "stored"]);
    const found = async (query) => (await bridge.history(query)).messages;
    expect(await found({ thread: messages[1].id })).toEqual(messages.slice(0, 2));
    expect(await found({ project: "shop", room: "review" })).toEqual([messages[2]]);
    expect(await found({ search: "CHECKOUT" })).toEqual([messages[0]]);
  });

  test("gives each agent its identity, rooms and unread mail back, and carries new mail", async () => {
    const world = await open();
    const shared = { project: "shop", rooms: ["lobby", "review"], status: "offline" };
    expect(await world.observe().agents({ all: true })).toMatchObject([
      { ...shared, name: "bob", host: "claude-code", unread: 2, paused: true },
      { ...shared, id: "ann", name: "zoë-reviewer", host: "pi", role: "reviews the API", unread: 1, paused: false },
    ]);

    const bob = await world.join(undefined, { cwd, host: "claude-code", conversation: "conversation-1" });
    expect(bob.self.name).toBe("bob");
    expect(await bob.read()).toMatchObject([
      { from: { id: "ann" }, to: { room: "review" }, content: roomText },
      { content: "No hurry.", wake: false },
    ]);
    await bob.send("Zoë Reviewer", "by name");
    await bob.send("room:review", "by room");
    expect(await (await world.join("ann", { cwd, host: "pi" })).read()).toMatchObject([
      { content: "Nearly.", data: { left: ["tax"] } },
      { content: "by name" },
      { content: "by room" },
    ]);
  });
});
