import { rmSync } from "node:fs";
import { connect } from "@bridge-harness/kit";
import { createSandbox, hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { expect, onTestFinished, test } from "vitest";
import { setUpAndRemoveNode } from "../setup/removed-node.ts";
import { cli } from "./chain.ts";

test("Codex starts and wakes once the Node that ran setup is gone", async () => {
  const bench = await openBench({ host: hosts.codex, connect, setup: (box) => setUpAndRemoveNode(box, "codex") });
  onTestFinished(() => bench.close());
  const agent = await bench.launch();
  await agent.settled();
  await bench.ping(agent, "another");
});

test.for(["claude", "codex", "gemini", "pi", "opencode", "opencode2", "copilot", "qwen", "cline"])(
  "%s still answers once the bridge's home is deleted",
  async (name) => {
    const box = await createSandbox();
    onTestFinished(() => box.close());
    const model = await startModel(() => "Still here.");
    box.defer(() => model.close());
    const host = hosts[name];
    await prepareHost(box, host, model);
    expect(await box.run([...cli, "setup", host.command])).toMatchObject({ code: 0 });
    rmSync(box.bridgeHome, { recursive: true });
    expect(await box.run([host.command, ...host.controls.oneOff("Are you there?")])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Still here."),
    });
  },
);
