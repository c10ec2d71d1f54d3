import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { hosts, until } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli } from "./chain.ts";

let bench: Awaited<ReturnType<typeof openBench>>;
let call: (method: string, params: object) => Promise<unknown>;
let threadId: string;

// As an editor does: a Codex of its own, spoken to on standard input. It runs in a stand-in for cmux.
beforeAll(async () => {
  bench = await openBench({ host: hosts.codex, connect, setup: (box) => box.run([...cli, "setup", "codex"]) });
  const { box } = bench;
  const record = 'echo "$1 $CMUX_SOCKET_CAPABILITY $CMUX_SOCKET_PASSWORD" > "$CMUX_SOCKET_PATH"; exit 1';
  const env = {
    CMUX_SOCKET_PATH: join(box.root, "cmux-calls"),
    CMUX_BUNDLED_CLI_PATH: await box.addCommand("bundled-cmux", ["sh", "-c", record, "cmux"]),
    CMUX_SOCKET_CAPABILITY: "made-up-capability",
    CMUX_SOCKET_PASSWORD: "made-up-password",
  };
  const codex = box.spawn(["codex", "-c", "notify=[]", "app-server"], { env });
  const write = (message) => codex.process.stdin.write(`${JSON.stringify(message)}\n`);
  const frames = () =>
    codex.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  call = (method, params) => {
    write({ id: method, method, params });
    return until(`the answer to ${method}`, () => frames().find(({ id }) => id === method));
  };
  await call("initialize", { clientInfo: { name: "editor", version: "1" }, capabilities: { experimentalApi: true } });
  write({ method: "initialized" });
  threadId = (await call("thread/start", { cwd: box.cwd })).result.thread.id;
});
afterAll(() => bench?.close());

test("in an editor the roster and the sender get the true reason why it is not woken", async () => {
  const { id, wakeable, reason } = await until("Codex to join with its reason", async () =>
    (await bench.peer.agents()).find(({ host, reason }) => host === "codex" && reason?.includes("this Codex")),
  );
  expect([wakeable, reason]).toEqual([false, expect.stringContaining("runs in an editor or app")]);
  expect((await bench.peer.send(`id:${id}`, "Hello.")).recipients[0].obstacle).toBe(reason);
});

test("spawn_agent gives cmux the variables without which it admits only its own descendants", async () => {
  const spawn = { tool: "spawn_agent", arguments: { tool: "codex", name: "helper" } };
  await call("mcpServer/tool/call", { threadId, server: "bridge", ...spawn });
  expect(await readFile(join(bench.box.root, "cmux-calls"), "utf8")).toBe(
    "new-pane made-up-capability made-up-password\n",
  );
});
