import { connect } from "@bridge-harness/kit";
import { expect, test, vi } from "vitest";
import { newAccount } from "./account.ts";

async function examine(box, ...args) {
  const { code, stdout } = await box.bridge("doctor", "--json", ...args);
  const rows = JSON.parse(stdout);
  for (const row of rows) if (row.status !== "ok") expect(row.remedy).toMatch(/\w/);
  return { code, lines: rows.map(({ section, status, message }) => `${section} ${status}: ${message}`).join("\n") };
}

async function join(box, name) {
  const agent = await connect({ env: box.env, name, cwd: box.cwd });
  box.defer(() => agent.close());
  return agent;
}

test("passes a healthy install by a real round trip, and finds an entry that has since been removed", async () => {
  const box = await newAccount();
  await box.bridge("setup", "cursor");
  await box.write(".openharness/mcp.json", {});
  const healthy = await examine(box);
  expect(healthy.code).toBe(0);
  expect(healthy.lines).toMatch(/broker ok: stored mail survives a crash/);
  expect(healthy.lines).toMatch(/broker ok: a message was stored, received and acknowledged/);
  expect(healthy.lines).toMatch(/cursor ok: .* is installed and loads/);
  expect(healthy.lines).toMatch(/cursor warning: only its files were checked/);
  expect(healthy.lines).toMatch(/openharness warning: found, but not set up/);

  await box.write(".cursor/mcp.json", {});
  expect(await examine(box)).toEqual({
    code: 1,
    lines: expect.stringMatching(/cursor failure: mcpServers.bridge in .* is missing/),
  });
});

test("warns of a major version that has not been tested, and of no other", async () => {
  const box = await newAccount();
  await box.bridge("setup", "codex");
  const withVersion = async (version) => {
    await box.addCommand("codex", ["sh", "-c", `echo 'codex-cli ${version}'`]);
    return (await examine(box)).lines;
  };
  expect(await withVersion("0.999.1")).toContain("codex ok: Codex 0.999.1\n");
  expect(await withVersion("7.0.0")).toContain(
    "codex warning: Codex 7.0.0 is a major version that has not been tested",
  );
});

test("ticks what it checked, and not what the broker only declares", async () => {
  const box = await newAccount();
  const { stdout } = await box.bridge("doctor");
  expect(stdout).toMatch(/^ {2}✓ a message was stored/m);
  expect(stdout).toMatch(/^ {2}- stored mail survives a crash/m);
});

test("names a broker that cannot be used, and still looks at the hosts", async () => {
  const box = await newAccount();
  box.env.BRIDGE_BROKER = "no-such-broker";
  expect(await examine(box)).toEqual({
    code: 1,
    lines: expect.stringMatching(/broker failure: .*no-such-broker.*\nhosts warning/),
  });
});

test("shows who can be woken, proves it with --wake, and finds mail that is stuck", async () => {
  const box = await newAccount();
  const [awake] = [await join(box, "awake"), await join(box, "deaf")];
  awake.listen(() => {});
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 7 * 60_000);
  await awake.send("deaf", "hello").finally(() => clock.mockRestore());
  // After a jump of its clock, an agent's next call makes it connect again.
  await awake.agents();

  const { code, lines } = await examine(box, "--wake", "awake");
  expect(code).toBe(0);
  expect(lines).toMatch(/agents ok: awake \(program\) is idle and can be woken/);
  expect(lines).toMatch(/agents ok: awake took a test message/);
  expect(lines).toMatch(/agents warning: deaf \(program\) cannot be woken: it only gets mail when it reads/);
  expect(lines).toMatch(/mail warning: Mail is stuck for deaf, which is idle with 1 unread \(\d+m\)/);
  expect(await examine(box, "--wake", "deaf")).toEqual({
    code: 1,
    lines: expect.stringContaining("deaf was not woken"),
  });
});
