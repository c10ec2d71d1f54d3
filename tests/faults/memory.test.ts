import { fileURLToPath } from "node:url";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { mcpAgent } from "../brokers/mcp-agent.ts";
import { brokers, defaultMosquitto } from "../brokers/servers.ts";
import { cli, contents, createWorld, entryOf } from "../core/world.ts";
import { withRepeats } from "../repeats.ts";

const flood = fileURLToPath(new URL("flood.mjs", import.meta.url));
const capped = { NODE_OPTIONS: "--max-old-space-size=64" };

/** A daemon that a client starts gets no `NODE_OPTIONS`, so this one runs in the foreground. */
async function serveCapped(box) {
  const daemon = box.spawn([...cli, "broker", "serve", "--listen", "127.0.0.1:0"], { env: capped });
  await daemon.printed("Serving on");
  return daemon;
}

// The recommended Mosquitto would write the whole flood to disk every second.
const [embedded, ...others] = brokers.filter(({ name }) => name !== "mqtt");

test.for(withRepeats([embedded], [...others, defaultMosquitto]))(
  "on $name, others get through while a sender floods a reader that never reads, each in a 64 MB heap",
  { timeout: 600_000 },
  async ({ name, start }) => {
    const { box, join } = await createWorld();
    const server = await start(box);
    if (name === "embedded") await serveCapped(box);
    const [ann, bob] = [await join("ann"), await join("bob")];
    const brokerPid = await server.pid();
    const hoarder = box.spawn(["node", flood, "hoarder"], { env: capped });
    await hoarder.printed("ready");
    const sender = box.spawn(["node", flood, "sender"], { env: capped });
    await sender.printed("ready");

    let exchanges = 0;
    async function exchange() {
      await ann.send("bob", `${++exchanges}`);
      expect(contents(await bob.read())).toEqual([`${exchanges}`]);
      expect(sender.process.exitCode ?? sender.process.signalCode, sender.stderr).toBeNull();
    }
    const isFull = () => /MAILBOX_FULL.*limits\.unreadMessages/.test(sender.stderr);
    await until("the mailbox to fill", () => exchange().then(isFull), 500_000);
    for (let more = 0; more < 3; more++) await exchange();

    for (const child of [sender, hoarder]) {
      child.process.stdin.end();
      const { code, stdout, stderr } = await child.exited;
      expect({ code, stdout }, stderr.slice(-2000)).toEqual({ code: 0, stdout: "10000\n" });
    }
    expect(await server.pid()).toBe(brokerPid);
  },
);

test("refuses endless standard input in a 64 MB heap", async () => {
  const { box } = await createWorld();
  const { code, stderr } = await box.run(["sh", "-c", 'yes | "$@"', "sh", ...cli, "send", "--to", "*", "-"], {
    env: capped,
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^MESSAGE_TOO_LARGE.*limits\.messageBytes/)]);
});

test("refuses tool input past each limit in a 64 MB heap, and goes on serving", async () => {
  const { box } = await createWorld();
  await serveCapped(box);
  const { call, fail } = await mcpAgent(box, { ...capped, BRIDGE_AGENT_ID: "ann" });
  const huge = "x".repeat(4_000_000);
  for (const [tool, input, refusal] of [
    ["send", { to: "ann", message: huge }, "limits.messageBytes"],
    ["send", { to: "ann", message: "small", data: { huge } }, "limits.messageBytes"],
    ["ask", { to: "ann", message: huge }, "limits.messageBytes"],
    ["send", { to: huge, message: "small" }, "longer than 64 characters"],
    ["set_name", { name: huge }, "longer than 64 characters"],
    ["join_room", { room: huge }, "longer than 64 characters"],
    ["use_bridge", { bridge: huge }, "1 to 255 characters"],
    ["reserve", { paths: [huge] }, "longer than 512 bytes"],
    ["reserve", { paths: ["{a,b}".repeat(100)] }, "more than 64 alternatives"],
    ["reserve", { paths: Array(100_000).fill("a") }, "1 to 100 paths"],
    ["reserve", { paths: ["a"], reason: huge }, "at most 500 characters"],
  ]) {
    const text = await fail(tool, input);
    expect(text).toContain(refusal);
    expect(text.length).toBeLessThan(1000);
  }

  await call("send", { to: "ann", message: "y".repeat(500_000) });
  const handedOver = await call("read");
  expect(handedOver).toContain("yyyy");
  expect(handedOver.length).toBeLessThanOrEqual(16_000);
});

test("ends an endless exchange at the hop limit in a 64 MB heap", async () => {
  const { box, join } = await createWorld();
  await serveCapped(box);
  const echo = box.spawn(["node", flood, "echo"], { env: capped });
  await echo.printed("ready");
  const ann = await join("ann");
  ann.listen((message) => ann.reply(message, "again"));
  await ann.send("echo", "again");
  await expect.poll(() => entryOf(ann, "echo")).toMatchObject({ held: 1, reason: expect.stringContaining("50 hops") });
  expect((await ann.history({ limit: 100, agents: ["ann", "echo"] })).messages).toHaveLength(51);
});
