import { join as path } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { manualHost } from "./turns.ts";
import { contents, createWorld, entryOf } from "./world.ts";

test("a host's name chooses only within the repository", async () => {
  const { box, join, run } = await createWorld();
  const [other, worktree] = [path(box.home, "other"), path(box.home, "worktree")];
  const git = (...args: string[]) => box.run(["git", "-c", "user.name=T", "-c", "user.email=t@example.com", ...args]);
  await Promise.all([git("init", "-q"), git("init", "-q", other)]);
  await git("commit", "-qm", "First", "--allow-empty");
  await git("worktree", "add", "-q", worktree);
  const ann = await join("ann");
  const stranger = await join("stranger", { host: "codex", cwd: other });
  await expect(ann.send("codex", "Review this.")).rejects.toThrow(/UNKNOWN_RECIPIENT.*"stranger".*another repository/);
  for (const command of [
    ["send", "--to", "codex", "Hello."],
    ["interrupt", "codex", "Stop."],
    ["pause", "codex"],
  ])
    expect((await run(command)).stderr).toContain("UNKNOWN_RECIPIENT");
  expect(await stranger.read()).toEqual([]);

  const sibling = await join("sibling", { host: "codex", cwd: worktree });
  await ann.send("codex", "Review this.");
  expect(contents(await sibling.read())).toEqual(["Review this."]);
});

test("the time offline counts from the kill, and from leaving for an agent that left", async () => {
  const { box, join, observe } = await createWorld();
  const kit = JSON.stringify(import.meta.resolve("@bridge-harness/kit"));
  const program = `await (await import(${kit})).connect({ id: "killed" }); console.log("ready");`;
  const child = box.spawn(["node", "--input-type=module", "-e", program]);
  await child.printed("ready");
  await (await join("left")).close();
  const leftAt = Date.now();
  await sleep(2000);
  const killedAt = Date.now();
  child.process.kill("SIGKILL");
  const bridge = observe();
  await until("it to show as offline", async () => (await entryOf(bridge, "killed")).status === "offline");
  const { since } = await entryOf(bridge, "killed");
  expect(since).toBeGreaterThan(killedAt - 500);
  expect((await entryOf(observe(), "killed")).since).toBe(since);
  expect((await entryOf(bridge, "left")).since).toBeLessThan(leftAt + 500);
});

test("a reservation is renewed while its holder works, and the holder is told when it runs out", async () => {
  const { join } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  const host = manualHost(ann);
  host.waker.status("busy");
  const [{ expiresAt }] = await ann.reserve(["a.ts", "b.ts"], { minutes: 0.04 });
  await bob.reserve(["c.ts"], { minutes: 0.04 });
  await ann.release(["b.ts"]);
  await until("the first term to pass", () => Date.now() > expiresAt + 200);
  expect(await bob.reservationOn("a.ts")).toMatchObject({ holder: { id: "ann" } });
  expect(await bob.reservationOn("b.ts")).toBeUndefined();

  host.end({});
  expect(await ann.read({ waitMs: 10_000 })).toMatchObject([
    { content: expect.stringMatching(/"a.ts" has run out/), wake: false },
  ]);
  await bob.reserve(["a.ts"]);
  expect(bob.takeNotices()).toEqual([expect.stringMatching(/"c.ts" has run out/)]);
});
