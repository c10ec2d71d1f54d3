import { spawnedAgents } from "@bridge-harness/teams/internal";
import { callBridge, hosts, prepareHost, startHost, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

test("Claude Code spawns Pi and Codex on a model, with its person's consent, asks each, and stops them", async () => {
  const { box, run, observe } = await createWorld();
  const plan = [
    ["spawn_agent", { tool: "pi", name: "Left Hand", task: "Stand by.", model: "mock/chosen" }],
    ["spawn_agent", { tool: "codex", name: "Right Hand", task: "Stand by.", model: "chosen" }],
    ["ask", { to: "left-hand", message: "Which API are you?" }],
    ["ask", { to: "right-hand", message: "Which API are you?" }],
    ["stop_agent", { name: "left-hand" }],
    ["stop_agent", { name: "right-hand" }],
  ];
  const results = [];
  const model = await startModel((request) => {
    if (request.tools.length === 0) return "A title";
    if (request.api !== "anthropic") {
      const isAsked = request.fresh.includes("Which API are you?");
      return isAsked
        ? callBridge(request, "send", { to: "boss", message: `I am ${request.model}, on ${request.api}.` })
        : "NO_REPLY";
    }
    const step = plan[results.push(request.fresh) - 1];
    return step ? callBridge(request, ...step) : "All finished.";
  });
  box.defer(() => model.close());
  for (const host of [hosts.claude, hosts.pi, hosts.codex]) await prepareHost(box, host, model);
  // A spawned host is given no other flags, so Pi's go into its command.
  await box.addCommand("pi", [...(await hosts.pi.provide()), ...hosts.pi.args]);
  expect(await run(["setup", "claude", "pi", "codex"])).toMatchObject({ code: 0 });

  const claude = await startHost(box, hosts.claude, { env: { BRIDGE_DISPLAY_NAME: "boss" } });
  const bridge = observe();
  const online = async () =>
    (await bridge.agents()).filter(({ status }) => status !== "offline").map(({ name }) => name);
  await expect.poll(online).toEqual(["boss"]);
  await claude.submit("Get some help.");
  for (const [step, name] of ["Left Hand", "Right Hand"].entries()) {
    await expect.poll(() => results.length).toBe(step + 1);
    await claude.shown(new RegExp(`${name}.*Do you want to proceed`, "s"));
    expect(await spawnedAgents(box.env)).toHaveLength(step);
    // Claude Code ignores a key that comes just as a dialog opens.
    const approve = async () => (await spawnedAgents(box.env)).length > step || claude.keys("Enter").then(() => false);
    await expect.poll(approve, { interval: 500 }).toBe(true);
  }
  await claude.shown("All finished.");

  expect(results.slice(1)).toEqual(
    [
      "left-hand is online",
      "right-hand is online",
      "I am chosen, on openai-chat.",
      "I am chosen, on openai-responses.",
      'Stopped "left-hand"',
      'Stopped "right-hand"',
    ].map((text) => expect.stringContaining(text)),
  );
  expect(await spawnedAgents(box.env)).toEqual([]);
  await expect.poll(online, { timeout: 90_000 }).toEqual(["boss"]);
});
