import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, main, newAccount, startServer } from "./account.ts";

test("the demo runs, and leaves no folder", async () => {
  const { box, bridge } = await newAccount();
  expect(await bridge("demo")).toMatch(/alice → bob[\s\S]*bob → alice/);
  expect(readdirSync(box.env.TEMP).filter((name) => name.startsWith("bridge-"))).toEqual([]);
});

test("clients that start at once share one broker, and its mail outlasts a kill", async () => {
  const { box, bridge } = await newAccount();
  const starts = await Promise.all([1, 2, 3, 4].map(() => bridge("broker", "start", "--json")));
  expect(new Set(starts.map((status) => JSON.parse(status).pid))).toEqual(new Set([await box.brokerPid()]));

  await bridge("send", "--to", "#lobby", "before the kill");
  process.kill(await box.brokerPid(), "SIGKILL");
  expect(await bridge("log", "--json")).toContain("before the kill");
  expect(await bridge("broker", "stop")).toContain("Stopped");
});

test("the pipe serves nobody who knows only its name, and a pipe that took the name is not believed", async () => {
  const { box, attempt, bridge } = await newAccount();
  await bridge("broker", "start");
  const record = join(box.bridgeHome, "broker.json");
  const { pid, socket } = json(record);
  const [pipe, password] = socket.split("#");

  let answered = "";
  const stranger = connect(pipe).on("data", (bytes) => {
    answered += bytes;
  });
  stranger.on("error", () => stranger.destroy()).write("GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n");
  await expect.poll(() => stranger.closed).toBe(true);
  expect(answered).toBe("");

  await bridge("broker", "stop");
  let heard = "";
  const impostor = createServer((client) => {
    client.on("error", () => client.destroy()).write("x".repeat(32));
    client.on("data", (bytes) => {
      heard += bytes;
    });
  });
  box.defer(() => impostor.close());
  await expect.poll(() => once(impostor.listen(pipe), "listening")).toBeDefined();
  await box.write(record, { pid, socket });
  expect((await attempt("broker", "status")).stdout).toContain("Not running");
  await expect.poll(() => heard).toBe(password);
});

test("two MCP servers exchange mail, reserve files by Windows paths, and end with their input", async () => {
  const { box } = await newAccount();
  const start = (name) => startServer(box, ["node", main, "mcp"], { BRIDGE_AGENT_ID: name });
  const [alice, bob] = [await start("alice"), await start("bob")];
  expect(await bob.call("whoami")).toContain("bob");
  expect(await alice.call("list_agents")).toContain("bob");

  await alice.call("send", { to: "bob", message: "Grüße, 世界" });
  expect(await bob.call("read", { wait: 20 })).toContain("Grüße, 世界");

  await alice.call("reserve", { paths: [join(box.cwd, "src", "Parser.ts")] });
  expect(await bob.call("reserve", { paths: ["src\\parser.ts"] }).catch(String)).toContain("alice");

  // As a model's shell would: with a process between the client and the command, and no console.
  const viaShell =
    'require("node:child_process").spawn(process.execPath, process.argv.slice(1)).stderr.pipe(process.stdout)';
  expect((await box.run(["node", "--eval", viaShell, main, "read"])).stdout).toContain("UNKNOWN_SPEAKER");

  for (const { server } of [alice, bob]) server.process.stdin.end();
  expect(await Promise.all([alice.server.exited, bob.server.exited])).toMatchObject([{ code: 0 }, { code: 0 }]);
});
