import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { callBridge, until } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "./chain.ts";
import { withoutSocket, withSocket } from "./claude-code-subject.ts";

async function benchFor(subject) {
  const bench = await openBench(subject);
  onTestFinished(() => bench.close());
  return bench;
}

test("in plan mode the tools that only look run unasked, and the sender is told of the dialog at send", async () => {
  const bench = await benchFor({ ...withSocket, host: { ...withSocket.host, args: ["--permission-mode", "plan"] } });
  const agent = await bench.launch();
  await agent.settled();
  for (const [tool, input] of [["whoami"], ["list_agents"], ["who_is_in", { room: "lobby" }], ["read"]]) {
    void bench.on(`Use ${tool}.`, (request) => callBridge(request, tool, input));
    expect((await bench.peer.ask(`id:${agent.id}`, `Use ${tool}.`)).answer?.content).toBe("Done.");
    await agent.settled();
  }

  const sender = await connect({ env: bench.box.env, cwd: bench.box.cwd, name: "impatient", patienceMs: 1000 });
  bench.box.defer(() => sender.close());
  await sender.send(`id:${agent.id}`, "ping-plan.", { expectReply: true });
  await agent.shown("Do you want to proceed?");
  await until("the interim notice", () => sender.self.unread > 0);
  expect(await sender.read()).toMatchObject([{ content: expect.stringContaining("at a dialog") }]);
});

test("a file that its settings or its flags deny cannot be attached", async () => {
  const flags = [
    "--disallowedTools",
    "Bash(rm *)",
    "Read(a b.md)",
    "--settings",
    '{"permissions": {"deny": ["Read(c.md)"]}}',
  ];
  const bench = await benchFor({
    ...withSocket,
    host: { ...withSocket.host, args: [...(withSocket.host.args ?? []), ...flags] },
  });
  const { box } = bench;
  await box.write(join(box.cwd, ".claude", "settings.json"), '{"permissions": {"deny": ["Read(./private/**)"]}}');
  const agent = await bench.launch();
  for (const [path, rule] of Object.entries({
    "private/plan.md": "./private/**",
    "a b.md": "a b.md",
    "c.md": "c.md",
  })) {
    await box.write(join(box.cwd, path), "The plan.");
    await agent.settled();
    const input = { to: bench.peer.self.name, message: "Here.", attach: [path] };
    void bench.on(`Send ${path}.`, (request) => callBridge(request, "send", input));
    await bench.peer.ask(`id:${agent.id}`, `Send ${path}.`);
    expect(bench.turns().at(-1).text).toContain(`is denied by Read(${rule})`);
  }
});

test.for([
  ["inbox socket", withSocket],
  ["doorbell hook", withoutSocket],
])("under a shell prefix that does not exec, it wakes by its %s and keeps its identity", async ([, subject]) => {
  const bench = await benchFor(subject);
  const prefix = await bench.box.write(join(bench.box.root, "prefix"), '#!/bin/sh\nsh -c "$1"\nexit $?\n');
  await chmod(prefix, 0o755);
  const agent = await bench.launch({ env: { CLAUDE_CODE_SHELL_PREFIX: prefix } });
  await agent.settled();
  expect(bench.box.processes().some(({ command }) => command.includes(`${prefix} `))).toBe(true);
  await bench.ping(agent, "prefix");
  await agent.submit("/clear");
  await until("the screen to clear", async () => !(await agent.screen()).includes("Done."));
  await bench.ping(agent, "cleared");
});

test("with no socket and no sign of its hook, it is not listed as wakeable, and a second account is", async () => {
  const bench = await benchFor(withoutSocket);
  const { box } = bench;
  await box.write(".claude/skills/bridge-harness/hooks/hooks.json", { hooks: {} });
  const env = { CLAUDE_CONFIG_DIR: join(box.home, "at work") };
  expect(await box.run([...cli, "setup", "claude"], { env })).toMatchObject({ code: 0 });
  await box.run(["cp", join(box.home, ".claude.json"), env.CLAUDE_CONFIG_DIR]);

  const deaf = await bench.launch();
  await deaf.becomes(({ reason }) => /SessionStart hook has not been heard from/.test(reason ?? ""));
  await bench.ping(await bench.launch({ env }), "second");
  expect((await deaf.entry()).wakeable).toBe(false);
});
