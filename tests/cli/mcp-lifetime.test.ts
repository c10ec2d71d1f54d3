import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, createWorld, entryOf } from "../core/world.ts";

const line = (id: number | undefined, method: string, params: object) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const hello = line(1, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "host", version: "1" },
});

test("50 starts and stops of a host's server leave its name free and no process", async () => {
  const { box, observe } = await createWorld();
  for (let round = 0; round < 50; round++) {
    const server = box.spawn([...cli, "mcp"], { env: { BRIDGE_DISPLAY_NAME: "bob" } });
    server.process.stdin.write(hello + line(2, "tools/call", { name: "whoami" }));
    await server.printed("displayName");
    expect(server.stdout).toContain(String.raw`\"displayName\":\"bob\"`);
    // A host that was killed closes its end of the pipe and no more.
    if (round % 2 === 0) server.process.stdin.end();
    else server.process.kill("SIGKILL");
    await server.exited;
  }
  expect(box.processes().map(({ pid }) => pid)).toEqual([await box.brokerPid()]);
  await expect.poll(async () => (await entryOf(observe(), "bob")).status).toBe("offline");
}, 240_000);

test("an agent that slept for longer than the broker waits is offline meanwhile, and gets its mail on waking", async () => {
  const { box, join } = await createWorld();
  const ann = await join("ann");
  const sleeper = box.spawn([...cli, "read", "--watch"], { env: { BRIDGE_AGENT_ID: "bob" } });
  const status = async () => (await entryOf(ann, "bob"))?.status;
  await until("bob to join", async () => (await status()) === "idle");
  sleeper.process.kill("SIGSTOP");
  await expect.poll(status).toBe("offline");
  await ann.send("bob", "good morning");
  sleeper.process.kill("SIGCONT");
  await sleeper.printed("good morning");
  await expect.poll(() => entryOf(ann, "bob")).toMatchObject({ id: "bob", status: "idle", unread: 0 });
});
