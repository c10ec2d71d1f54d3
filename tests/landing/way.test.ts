import { chmodSync, existsSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { landedWork, readWork } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { settle } from "../core/world.ts";
import { createStage, into, write } from "./stage.ts";

const check = "sh check.sh";

test("a task lands once, with its trailer, and the next starts from its code; the person's checkout is untouched", async () => {
  const stage = await createStage({ check }, { prepare: ({ git }) => git("branch", "task/t1") });
  const { board, git, box } = stage;
  write(box.cwd, { "shared.txt": "half typed", "notes.md": "mine" });
  const before = [git("status", "--porcelain"), git("rev-parse", "main", "task/t1")];
  const [ann, bob] = [await stage.builder("ann"), await stage.builder("bob")];
  write(bob.root, { "scribble.md": "earlier work" });
  await board.add({ title: "Add orders", to: "ann" });
  await board.add({ title: "List orders", to: "bob", after: ["t1"] });

  expect(await ann.told()).toContain(`Your worktree is now at the tip of ${into}`);
  expect(await ann.done({ "orders é.txt": "orders" }, "Added.\nTask: t2")).toMatchObject({
    state: "working",
    step: "check",
  });
  const first = await stage.reaches("t1", { state: "done" });
  expect(first).toMatchObject({ landed: true, branch: "task/t1-2", commit: git("rev-parse", into), rounds: 0 });
  expect(git("log", "-1", "--format=%an %s", into)).toBe("The Person Add orders");
  expect((await stage.run(["task", "diff", "t1"])).stdout).toContain("+orders");

  const saved = /saved as (\S+)\./.exec(await bob.told())[1];
  expect(git("show", `${saved}:scribble.md`)).toBe("earlier work");
  expect(bob.read("orders é.txt")).toBe("orders");
  await bob.done();
  expect(await stage.reaches("t2", { state: "done" })).toMatchObject({ landed: undefined, commit: undefined });

  expect(stage.landed()).toEqual(["t1"]);
  expect(stage.checks(), "the base and the task").toBe(2);
  expect([git("status", "--porcelain"), git("rev-parse", "main", "task/t1")]).toEqual(before);
  expect(await readWork({ cwd: box.cwd, into }, box.env)).toMatchObject({
    base: "main",
    ahead: 1,
    baseCheck: "passed",
  });
  expect((await landedWork({ cwd: box.cwd }, box.env)).branches).toEqual(["task/t1-2"]);
  expect(await stage.needs()).toEqual([]);
});

test("a false claim, a conflict and two changes that fail together each go back to the holder", async () => {
  const stage = await createStage({ check });
  const [ann, bob] = [await stage.builder("ann"), await stage.builder("bob")];
  await stage.board.add({ title: "Go left", to: "ann" });
  await stage.board.add({ title: "Go right", to: "bob" });
  await Promise.all([ann.told(), bob.told()]);

  await ann.done({ "left.txt": "BROKEN", "shared.txt": "one\nann\nthree\n" });
  expect(await ann.told()).toMatch(/`sh check.sh` exited with 1[\s\S]*that file is broken/);
  await ann.done({ "left.txt": "mended" });
  await stage.reaches("t1", { state: "done", rounds: 1 });

  await bob.done({ "right.txt": "right", "shared.txt": "one\nbob\nthree\n" });
  expect(await bob.told()).toContain(`It conflicts with task t1 (Go left) on ${into}, in "shared.txt"`);
  expect(bob.read("shared.txt")).toMatch(/<<<<<<<.*\nbob\n=======\nann\n>>>>>>>/);
  await bob.done();
  expect(await bob.told()).toContain('Conflict markers are left in "shared.txt"');
  await bob.done({ "shared.txt": "one\nann\nbob\nthree\n" });
  expect(await bob.told()).toContain("left and right clash");
  rmSync(join(bob.root, "right.txt"));
  await bob.done();
  await stage.reaches("t2", { state: "done", rounds: 3 });
  expect(stage.git("show", `${into}:shared.txt`)).toBe("one\nann\nbob\nthree");
  expect(stage.landed()).toEqual(["t1", "t2"]);
});

test("secrets, large files and a hook's refusal go back, and after five rounds the task fails and says where its work is", async () => {
  const stage = await createStage({ check });
  const { board, box, git } = stage;
  write(box.cwd, {
    ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q "^feat: " "$1" || { echo "start with feat"; exit 1; }\n',
  });
  chmodSync(join(box.cwd, ".git/hooks/commit-msg"), 0o755);
  const ann = await stage.builder("ann");
  await board.add({ title: "Hopeless" });
  await board.add({ title: "Later", after: ["t1"] });
  await ann.told();

  await ann.done({ ".env": "PASSWORD=made-up", "big.bin": "" });
  expect(await ann.told()).toContain('These new files look like secrets: ".env"');
  truncateSync(join(ann.root, "big.bin"), 26 * 1024 * 1024);
  await ann.done({ ".gitignore": ".env\n" });
  expect(await ann.told()).toContain('larger than 25 MiB: "big.bin"');
  await ann.done({ "big.bin": "small", "a.txt": "BROKEN" });
  expect(await ann.told()).toMatch(/A git hook refused the commit[\s\S]*start with feat/);
  for (const round of [4, 5]) {
    await ann.done({}, "Subject: feat: hope");
    expect(await ann.told()).toContain("that file is broken");
    expect((await board.get("t1")).rounds).toBe(round);
  }
  await ann.done({}, "Subject: feat: hope");
  expect((await stage.reaches("t1", { state: "failed" })).result).toMatch(/after 5 rounds.*on the branch task\/t1/);
  expect((await stage.need(/Task t1 failed/)).detail).toContain("task/t1");
  expect(await board.get("t2")).toMatchObject({ state: "blocked", stuck: "it comes after t1, which failed" });
  expect(git("ls-tree", "--name-only", "task/t1").split("\n")).toEqual([
    ".gitignore",
    "a.txt",
    "big.bin",
    "check.sh",
    "shared.txt",
  ]);

  await board.retry("t1");
  expect(await ann.told()).toContain("has all the work on this task so far");
  await ann.done({ "a.txt": "mended" }, "Subject: feat: hope");
  await stage.reaches("t1", { state: "done", rounds: 0 });
  expect(git("log", "-1", "--format=%s", into)).toBe("feat: hope");
});

test("whoever takes over starts with a dead holder's files, and a holder's death after done loses nothing", async () => {
  const stage = await createStage({ check: `while [ -e "$RUNS.hold" ]; do sleep 0.1; done; ${check}` });
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Long job" });
  await ann.told();
  write(ann.root, { "committed.txt": "a" });
  stage.gitIn(ann.root, "add", "--all");
  stage.gitIn(ann.root, "commit", "-m", "Half");
  write(ann.root, { "uncommitted.txt": "b" });
  const bob = await stage.builder("bob");
  await ann.agent.close();

  expect(await bob.told()).toContain(`That work is on the branch "agent/ann", in ${JSON.stringify(ann.root)}`);
  expect([bob.read("committed.txt"), bob.read("uncommitted.txt")]).toEqual(["a", "b"]);
  write(stage.box.root, { "runs.hold": "" });
  await bob.done({ "last.txt": "c" });
  await bob.agent.close();
  // Twice as long as a holder may be away.
  await stage.board.wait("t1", { signal: AbortSignal.timeout(2000) });
  expect(await stage.board.get("t1")).toMatchObject({ state: "working", step: "check", stuck: undefined, attempts: 2 });
  rmSync(join(stage.box.root, "runs.hold"));
  await stage.reaches("t1", { state: "done", assignee: "bob" });
  expect(stage.git("diff", "--name-only", "main", into).split("\n")).toEqual([
    "committed.txt",
    "last.txt",
    "uncommitted.txt",
  ]);
});

test("a worktree is switched only between turns, or inside its own agent's take", async () => {
  const stage = await createStage({ check });
  const ann = await stage.builder("ann");
  const root = await stage.worktree("reader");
  const reader = (await stage.join("reader", { cwd: root })).feature(tasks);
  await stage.board.add({ title: "First", to: "ann" });
  await stage.board.add({ title: "Second", to: "reader" });
  await ann.told();
  expect((await reader.take()).message.content).toContain("Your worktree is now at the tip");

  write(root, { "shared.txt": "reader\n" });
  await reader.done();
  await stage.reaches("t2", { state: "done" });
  write(ann.root, { "shared.txt": "ann\n" });
  await ann.board.done();
  await stage.reaches("t1", { rounds: 1 });

  await stage.board.add({ title: "Third", to: "reader" });
  await reader.take();
  write(root, { "c.txt": "BROKEN" });
  await reader.done();
  expect((await reader.take()).message.content).toContain("that file is broken");

  expect(ann.read("shared.txt"), "its turn has not ended").toBe("ann\n");
  ann.end({});
  await ann.told();
  expect(ann.read("shared.txt")).toContain("<<<<<<<");
});

test("work in a submodule, too many files and a nested repository go back, and hold up no other task", async () => {
  const stage = await createStage(
    {},
    {
      prepare({ box, git }) {
        git("clone", ".", join(box.root, "library"));
        git("-c", "protocol.file.allow=always", "submodule", "add", join(box.root, "library"), "library");
        git("commit", "-m", "Add a submodule");
      },
    },
  );
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Change the library" });
  await ann.told();
  await ann.done({ "library/shared.txt": "changed" });
  expect(await ann.told()).toContain('You have changed files in "library"');
  stage.gitIn(join(ann.root, "library"), "checkout", ".");
  await ann.done(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`built/${n}`, ""])));
  expect(await ann.told()).toMatch(/5001 files are uncommitted.*the limit is 5000/);
  rmSync(join(ann.root, "built"), { recursive: true });
  stage.gitIn(ann.root, "init", "app");
  await ann.done({ "app/index.js": "", "kept.txt": "kept" });
  expect(await ann.told()).toContain('would not land: "app/"');
  await ann.board.fail();
  ann.end({});
  await stage.board.add({ title: "Next" });
  const saved = /saved as (\S+)\./.exec(await ann.told())[1];
  expect([stage.git("show", `${saved}:kept.txt`), ann.read("app/index.js")]).toEqual(["kept", ""]);
});

test("mail starts no turn while a worktree is being switched", async () => {
  const stage = await createStage();
  const { box, git } = stage;
  const ann = await stage.builder("ann");
  // Checking this file out takes until the test says so.
  git("config", "filter.slow.smudge", 'touch "$RUNS.switching"; until [ -e "$RUNS.go" ]; do sleep 0.05; done; cat');
  write(box.cwd, { ".gitattributes": "slow.txt filter=slow\n", "slow.txt": "slow" });
  git("add", "--all");
  git("commit", "-m", "Add a slow file");
  git("branch", "--force", into);
  await stage.board.add({ title: "Start" });
  await until("the switch to begin", () => existsSync(join(box.root, "runs.switching")));
  await stage.lead.send("ann", "Are you there?");
  await settle(ann.agent);
  expect(ann.batches).toEqual([]);
  write(box.root, { "runs.go": "" });
  expect(await ann.told()).toContain("Are you there?");
  expect(ann.read("slow.txt")).toBe("slow");
});

test("a holder in another folder ends done, not landed, and its successor is told where that work is", async () => {
  const stage = await createStage();
  const ann = await stage.builder("ann");
  const guest = await stage.host("guest");
  await stage.board.add({ title: "Elsewhere", to: "guest" });
  await stage.board.add({ title: "Next", to: "ann", after: ["t1"] });
  await guest.woken();
  write(stage.box.cwd, { "guest.txt": "guest" });
  expect(await guest.board.done()).toMatchObject({ state: "done", landed: false, branch: "main" });
  expect(await ann.told()).toContain(
    `It is done, not landed. That work is on the branch "main", in ${JSON.stringify(stage.box.cwd)}`,
  );
  expect((await stage.run(["task", "list"])).stdout).toContain("done, not landed");

  // With no check and no review, and on a branch of the person's that its agent has switched to.
  stage.gitIn(ann.root, "switch", "-c", "the-persons");
  await ann.done({ "a.txt": "a" });
  await stage.reaches("t2", { landed: true });
  expect(stage.git("rev-parse", "the-persons")).toBe(stage.git("rev-parse", "main"));
  expect(existsSync(join(ann.root, "guest.txt"))).toBe(false);
  expect(readFileSync(join(stage.box.cwd, "guest.txt"), "utf8")).toBe("guest");
});
