import { spawnedAgents } from "@bridge-harness/teams/internal";
import { openTerminal } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { takeTicket } from "../../adapters/codex/dist/tickets.js";
import { released, today } from "../compatibility/released.ts";
import { createWorld } from "../core/world.ts";

async function machine(installer = today) {
  const world = await createWorld();
  expect(await installer.run(world.box, ["setup", "codex", "claude"])).toMatchObject({ code: 0 });
  const nameOf = (thread: string, launch = "") =>
    takeTicket(world.box.env, world.box.cwd, thread, launch).BRIDGE_DISPLAY_NAME;
  return { ...world, nameOf };
}

test("two Codexes spawned in one folder each get their own name, in any order, and keep it", async () => {
  const { box, run, nameOf } = await machine();
  await box.addCommand("codex", ["echo"]);
  const launches = [];
  for (const name of ["zed", "abe"]) {
    const paste = (await run(["spawn", "codex", name])).stdout.trim().split("\n").at(-1);
    launches.push((await box.run(["sh", "-c", paste])).stdout);
  }
  expect(nameOf("the person's")).toBeUndefined();
  expect([nameOf("b", launches[1]), nameOf("a", launches[0]), nameOf("b"), nameOf("c", launches[0])]).toEqual([
    "abe",
    "zed",
    "abe",
    undefined,
  ]);
});

test("of two Codexes that refuse a mark, the second opens only when the first has its name", async () => {
  const { box, run, nameOf } = await machine();
  await box.addCommand("codex", ["sh", "-c", '[ "$1" != --add-dir ] && exec sleep 600', "codex"]);
  await run(["spawn", "codex", "never pasted"]);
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
  await expect.poll(() => nameOf("a")).toBe("one");
  await expect.poll(panes).toEqual(["one open", "two open"]);

  expect(await run(["stop", "two"])).toMatchObject({ code: 0 });
  expect(nameOf("b")).toBeUndefined();
});

test("a thread that the first release spawned keeps its name when it is resumed", async () => {
  const old = await released();
  const { box, nameOf } = await machine(old);
  await old.run(box, ["spawn", "codex", "by-old"]);
  (await old.load("@bridge-harness/kit")).spawnVariables(box.env, "codex", box.cwd, "a");
  expect([nameOf("a"), nameOf("a"), nameOf("b")]).toEqual(["by-old", "by-old", undefined]);
});
