// `bridge-harness mcp` against a bare Node process that echoes over stdio. Memory and CPU are read from Linux's /proc.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { atMost, cli, inSandbox, median, p50, program, timed } from "./measuring.mjs";

async function launch(box, args, id) {
  const child = spawn(process.execPath, args, { cwd: box.cwd, env: { ...box.env, BRIDGE_AGENT_ID: id } });
  let answer;
  let count = 0;
  createInterface({ input: child.stdout }).on("line", (line) => answer(JSON.parse(line).result));
  const write = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      answer = resolve;
      write({ id: ++count, method, params });
    });
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  write({ method: "notifications/initialized" });
  const listed = await request("tools/list");
  const call = (name, input) => request("tools/call", { name, arguments: input });
  return {
    pid: child.pid,
    listed,
    call,
    close: () => new Promise((resolve) => child.on("close", resolve).stdin.end()),
  };
}

const megabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
const cpuMs = (pid) => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;

async function frameOverhead(box) {
  const agent = await connect({ env: box.env, id: "framed" });
  const sizes = [];
  for (const count of [1, 2]) {
    for (let n = 0; n < count; n++) await agent.send("framed", "x");
    const batch = await agent.take();
    sizes.push(batch.text.length - count);
    await batch.confirm();
  }
  await agent.close();
  return [
    { figure: "Frame around one message", unit: "characters", ours: sizes[0] },
    { figure: "Frame for each further message", unit: "characters", ours: sizes[1] - sizes[0] },
  ];
}

export function measure() {
  return inSandbox(async (box) => {
    await box.run(["node", cli, "broker", "start"]);
    const kinds = { bare: [program("echo")], ours: [cli, "mcp"] };
    const found = { bare: { launch: [], pair: [] }, ours: { launch: [], pair: [] } };
    for (let round = 0; round < 15; round++) {
      for (const [kind, args] of Object.entries(kinds)) {
        let server;
        found[kind].launch.push(await timed(async () => (server = await launch(box, args, "a"))));
        await server.close();
      }
    }

    const servers = {};
    for (const [kind, args] of Object.entries(kinds)) {
      servers[kind] = [await launch(box, args, "a"), await launch(box, args, "b")];
      for (const server of servers[kind]) await server.call("whoami", {});
    }
    await sleep(10_000);
    const idle = [servers.ours[0].pid, await box.brokerPid()];
    const before = idle.map(cpuMs);
    await sleep(10_000);
    const [serverCpu, daemonCpu] = idle.map((pid, n) => (cpuMs(pid) - before[n]) / 100);
    const memory = [servers.bare, servers.ours].map(([{ pid }]) => megabytes(pid));

    const message = "x".repeat(256);
    for (let round = 0; round < 15; round++) {
      for (const [kind, [a, b]] of Object.entries(servers)) {
        const pair = async () => {
          await a.call("send", { to: "b", message, expect_reply: false });
          const { content } = await b.call("read", {});
          if (kind === "ours" && !content[0].text.includes(message)) throw new Error(content[0].text);
        };
        found[kind].pair.push(await p50(500, pair));
      }
    }

    const both = (key) => [median(found.bare[key]), median(found.ours[key])];
    const [baseline, ours] = [found.bare.pair[0], found.ours.pair[0]];
    const listed = Buffer.byteLength(JSON.stringify(servers.ours[0].listed));
    return [
      { figure: "`send` then `read` through MCP", unit: "ms", baseline: both("pair")[0], ours: both("pair")[1] },
      { figure: "`send` then `read`, after only 500 pairs", unit: "ms", baseline, ours },
      atMost(4, "MCP server, launch to `tools/list`", "ms", ...both("launch")),
      atMost(1.5, "Memory of a connected, idle MCP server", "MB", ...memory),
      { figure: "Idle CPU, MCP server", unit: "% of a core", ours: serverCpu },
      { figure: "Idle CPU, embedded broker", unit: "% of a core", ours: daemonCpu },
      { figure: "`tools/list`", unit: "bytes", ours: listed, target: "at most 6,000", met: listed <= 6000 },
      ...(await frameOverhead(box)),
    ];
  });
}
