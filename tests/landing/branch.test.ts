import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readWork, runCommand, startWork, stopWork } from "@bridge-harness/landing";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { createStage, into, write } from "./stage.ts";

const check = "sh check.sh";

test("a check that fails on the base is told at the start and blames no builder, and a task that mends it lands", async () => {
  const stage = await createStage({ check }, { files: { "old.txt": "BROKEN" } });
  expect((await stage.need(/The check fails on team\/shop before any task/)).detail).toContain("that file is broken");
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Innocent" });
  await ann.told();
  await ann.done({ "a.txt": "a" });
  await stage.need(/Task t1 waits for the check to pass/);
  expect((await stage.lead.read({ waitMs: 5000 }))[0].content).toContain("Add a task that makes the check pass");

  await stage.board.add({ title: "Mend the base" });
  expect(await ann.told()).toContain("Mend the base");
  await ann.done({ "old.txt": "mended" });
  await stage.reaches("t1", { state: "done", rounds: 0 });
  expect(stage.landed()).toEqual(["t2", "t1"]);
  await expect.poll(stage.needs).toEqual([]);
});

test("it waits while the person has the branch checked out, and a later start merges the base only if that passes", async () => {
  const stage = await createStage({ check });
  const { git, box } = stage;
  const ann = await stage.builder("ann");
  git("switch", into);
  await stage.board.add({ title: "Wait" });
  await ann.told();
  await ann.done({ "left.txt": "left" });
  await stage.need(/Task t1 waits to land, as team\/shop is checked out/);
  expect(git("status", "--porcelain")).toBe("");
  expect(stage.landed()).toEqual([]);
  git("switch", "main");
  await stage.reaches("t1", { state: "done" });
  expect(stage.checks()).toBe(2);

  const tip = git("rev-parse", into);
  write(box.cwd, { "right.txt": "right" });
  git("add", "--all");
  git("commit", "-m", "Go right");
  await stage.start();
  await stage.need(/team\/shop lacks the latest of main, as the check fails with it/);
  expect(git("rev-parse", into)).toBe(tip);
  git("mv", "right.txt", "middle.txt");
  git("commit", "-m", "Go straight");
  await stage.start();
  await until("the base to be merged", () => git("rev-parse", into) !== tip);
  expect(git("log", "-1", "--format=%P", into)).toBe(`${tip} ${git("rev-parse", "main")}`);
  await expect.poll(stage.needs).toEqual([]);

  await stopWork({ cwd: box.cwd, into }, box.env);
  expect(git("worktree", "list").split("\n")).toHaveLength(2);
});

test("after a squash merge, the branch goes on from what the person has made of its work", async () => {
  const stage = await createStage({ check });
  const { git, box } = stage;
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "First" });
  await ann.told();
  await ann.done({ "edited.txt": "ann's", "unwanted.txt": "ann's" });
  await stage.reaches("t1", { state: "done" });
  const tip = git("rev-parse", into);
  git("merge", "--squash", into);
  git("commit", "-m", "Take the team's work");
  write(box.cwd, { "edited.txt": "mine" });
  git("rm", "unwanted.txt");
  git("commit", "--all", "-m", "Think again");

  await stage.start();
  await until("the base to be merged", () => git("rev-parse", into) !== tip);
  expect(git("log", "-1", "--format=%P", into)).toBe(`${tip} ${git("rev-parse", "main")}`);
  expect(git("diff", "main", into)).toBe("");
});

test("a check is the person's, runs after the set-up as an agent's shell with no key that it does not name, and ends with a cancelled task", async () => {
  const speak = `${cli.map((word) => JSON.stringify(word)).join(" ")} send --to lead hello`;
  const work = {
    setup: 'test -n "$SOME_API_KEY" && test -e local.conf && test ! -e built && touch built',
    check: `test -e built && if [ -e slow.txt ]; then env > "$RUNS.env"; ${speak} 2> "$RUNS.said"; echo $$ > "$RUNS.pid"; sleep 600; fi`,
  };
  const stage = await createStage(work, {
    files: { ".gitignore": "built\nlocal.conf\n", ".worktreeinclude": "local.conf\n", "local.conf": "" },
  });
  const { box } = stage;
  const secrets = { DATABASE_URL: "postgres://app:in-a-url@localhost/shop", COLOR: "harmless-name" };
  await startWork({ cwd: box.cwd, into, work }, { ...stage.env, ...secrets });
  const ann = await stage.builder("ann");
  const { state } = await startWork({ cwd: ann.root, into }, { ...box.env, PATH: `/an/agents:${box.env.PATH}` });
  expect(state.work).toEqual(work);
  await stage.board.add({ title: "Slow" });
  await ann.told();
  await ann.done({ "slow.txt": "slow" });
  const left = (name: string) => (existsSync(join(box.root, name)) ? readFileSync(join(box.root, name), "utf8") : "");
  const pid = await until("the check to run", () => Number(left("runs.pid")));
  expect(left("runs.env")).toMatch(/^BRIDGE_WORKTREE_NUMBER=\d/m);
  expect(left("runs.env")).not.toMatch(/made-up-key|an\/agents/);
  for (const [name, value] of Object.entries(secrets)) {
    expect(left("runs.env")).toContain(`${name}=${value}`);
    expect(await box.run(["grep", "-rlFD", "skip", value, box.bridgeHome])).toMatchObject({ stdout: "" });
  }
  expect(left("runs.said")).toContain("this is an agent's shell");

  await stage.board.cancel("t1");
  await until("the check to end", async () => !(await box.processes()).some((each) => each.pid === pid));
  expect(stage.landed()).toEqual([]);
  expect(stage.git("show", "task/t1:slow.txt")).toBe("slow");
  expect((await stage.start({ check })).previous).toEqual(work);
});

test("a task cannot be cancelled once the branch is moving, and a lock that a killed git left is removed", async () => {
  const stage = await createStage();
  const { box } = stage;
  const ann = await stage.builder("ann");
  const lock = join(box.cwd, ".git/worktrees/ann/index.lock");
  const hook = `#!/bin/sh
grep -q refs/heads/${into} || exit 0
touch "$RUNS.moving"; until [ -e "$RUNS.go" ]; do sleep 0.05; done`;
  writeFileSync(join(box.cwd, ".git/hooks/reference-transaction"), hook, { mode: 0o755 });
  writeFileSync(lock, "");
  utimesSync(lock, 0, 0);
  await stage.board.add({ title: "Too late" });
  await ann.told();
  await ann.done({ "a.txt": "a" });
  await until("the branch to be moving", () => existsSync(join(box.root, "runs.moving")));
  await expect(stage.board.cancel("t1")).rejects.toThrow("TASK_LANDING");
  await expect(stage.board.retry("t1")).rejects.toThrow("TASK_LANDING");
  write(box.root, { "runs.go": "" });
  await stage.reaches("t1", { state: "done", landed: true });
});

test("a command passes only with exit code 0, is stopped at its limit, and leaves no process", async () => {
  const { box } = await createWorld();
  const run = (command: string, timeoutMs?: number) => runCommand({ command, cwd: box.cwd, env: box.env, timeoutMs });
  expect(await run("no-such-program")).toMatchObject({ passed: false, ending: "exited with 127" });
  expect(await run("trap 'exit 0' TERM; sleep 600 & wait", 200)).toMatchObject({
    passed: false,
    ending: expect.stringContaining("the limit"),
  });
  const { passed, output, log } = await run("sleep 600 & setsid sleep 600 & yes | head -c 25000000; echo last");
  expect([passed, output.length, output.slice(-4), log.length]).toEqual([true, 8000, "last", 10 * 1024 * 1024]);
  await expect.poll(() => box.processes()).toEqual([]);
});

test("with a remote it starts from the upstream and pushes signed commits, and a refused push is a need", async () => {
  const stage = await createStage(
    { remote: "origin" },
    {
      prepare({ box, git }) {
        git("clone", "--bare", box.cwd, join(box.root, "remote.git"));
        git("remote", "add", "origin", join(box.root, "remote.git"));
        git("commit", "--allow-empty", "-m", "Not pushed");
        write(box.root, {
          sign: '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho made-up-signature\n',
        });
        execFileSync("chmod", ["+x", join(box.root, "sign")]);
        git("config", "gpg.program", join(box.root, "sign"));
        git("config", "commit.gpgSign", "true");
      },
    },
  );
  const { box, git } = stage;
  const remote = (...args: string[]) => stage.gitIn(join(box.root, "remote.git"), ...args);
  expect((await readWork({ cwd: box.cwd, into }, box.env)).tip).toBe(remote("rev-parse", "main"));
  const ann = await stage.builder("ann");
  await stage.board.add({ title: "Push" });
  await ann.told();
  remote("config", "receive.hideRefs", "refs/heads/team");
  await ann.done({ "a.txt": "a" });
  expect((await stage.need(/Cannot land task t1/)).detail).toContain("git push failed");
  remote("config", "--unset", "receive.hideRefs");
  const { commit } = await stage.reaches("t1", { state: "done", rounds: 0 });
  expect([remote("rev-parse", into), git("rev-parse", into)]).toEqual([commit, commit]);
  expect(remote("cat-file", "commit", commit)).toContain("gpgsig made-up-signature");
  expect(remote("for-each-ref", "--format=%(refname)").split("\n")).toEqual(["refs/heads/main", `refs/heads/${into}`]);
  await expect.poll(stage.needs).toEqual([]);
});
