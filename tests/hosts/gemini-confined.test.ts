import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gemini } from "./gemini-subject.ts";

let bench: Awaited<ReturnType<typeof openBench>>;
let agent: Awaited<ReturnType<typeof bench.launch>>;

// The broker is running already. The host, as in its macOS sandbox, may reach it but write nothing in its home.
beforeAll(async () => {
  bench = await openBench(gemini);
  const { bridgeHome } = bench.box;
  const entries = readdirSync(bridgeHome, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const folders = [bridgeHome, ...entries.map(({ name }) => join(bridgeHome, name))];
  for (const folder of folders) chmodSync(folder, 0o500);
  bench.box.defer(() => {
    for (const folder of folders) chmodSync(folder, 0o700);
  });
  // Modes bind root only once it has given up this capability.
  agent = await bench.launch({ wrapper: process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [] });
  await agent.settled();
});
afterAll(() => bench?.close());

const resize = async (columns) => {
  await agent.tmux("resize-window", "-x", `${columns}`);
  await agent.shown(new RegExp(`^─{${columns}}$`, "m"));
};

test("it wakes although it cannot write to the bridge's home", async () => {
  await bench.ping(agent, "confined");
  expect(readdirSync(bench.box.bridgeHome)).not.toContain("gemini");
});

test("it wakes in a pane that breaks the doorbell's line", async () => {
  await resize(20);
  await bench.ping(agent, "narrow");
});

test("in a pane too narrow to be read nothing is typed, the reason is given, and mail follows once it is wider", async () => {
  await resize(8);
  await bench.peer.send(`id:${agent.id}`, "ping-wider.");
  await agent.becomes(({ reason }) => /too narrow/.test(reason ?? ""));
  await resize(80);
  await bench.answered(agent, "wider");
});
