import { spawnedAgents } from "@bridge-harness/teams/internal";
import { openTerminal } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { takeTicket } from "../../adapters/codex/dist/tickets.js";
import { released, today } from "../compatibility/released.ts";
import { createWorld } from "../core/world.ts";

async function machine(installer = today) {
  const world = await createWorld();
  expect(await installer.run(world.box, ["setup", "codex", "claude"])).toMatchObject({ code: 0 });
  const nameOf = (thread: string) => takeTicket(world.box.env, world.box.cwd, thread).BRIDGE_DISPLAY_NAME;
  return { ...world, nameOf };
}

test("two Codexes spawned in one folder each get their own name, and keep it", async () => {
  const { run, nameOf } = await machine();
  for (const name of ["zed", "abe"]) expect(await run(["spawn", "codex", name])).toMatchObject({ code: 0 });
  expect(["a", "b", "c", "b", "a"].map(nameOf)).toEqual(["zed", "abe", undefined, "abe", "zed"]);
});

test("a second pane opens only when the first has its name, and stopping one leaves another's ticket", async () => {
  const { box, run, nameOf } = await machine();
  await box.addCommand("codex", ["sleep", "600"]);
  await run(["spawn", "codex", "pasted"]);
  const terminal = await openTerminal(box, ["sleep", "600"]);
  box.env.TMUX = (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim();
  const panes = async () =>
    (await spawnedAgents(box.env)).map(({ name, pane }) => `${name} ${pane ? "open" : "waits"}`);

  box.spawn([...today.cli, "spawn", "codex", "one"]);
  await expect.poll(panes).toEqual(["one open"]);
  box.spawn([...today.cli, "spawn", "codex", "two"]);
  await expect.poll(panes).toEqual(["one open", "two waits"]);
  await run(["agents"]);
  expect(await panes()).toEqual(["one open", "two waits"]);
  expect(nameOf("a")).toBe("one");
  await expect.poll(panes).toEqual(["one open", "two open"]);

  expect(await run(["stop", "two"])).toMatchObject({ code: 0 });
  expect(nameOf("b")).toBe("pasted");
});

test("a thread that the first release spawned keeps its name when it is resumed", async () => {
  const old = await released();
  const { box, nameOf } = await machine(old);
  await old.run(box, ["spawn", "codex", "by-old"]);
  (await old.load("@bridge-harness/kit")).spawnVariables(box.env, "codex", box.cwd, "a");
  expect([nameOf("a"), nameOf("a"), nameOf("b")]).toEqual(["by-old", "by-old", undefined]);
});
