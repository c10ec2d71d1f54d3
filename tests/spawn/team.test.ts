import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTeam } from "@bridge-harness/teams";
import { spawnedAgents } from "@bridge-harness/teams/internal";
import { openTerminal, until } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { cli, createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { addHost } from "./stand-in-hosts.ts";

// Each line of a goal becomes a task, and a task's title is the shell command that does it.
const scripted = `
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
const { connect, callTool } = await import(${JSON.stringify(import.meta.resolve("@bridge-harness/kit"))});
const agent = await connect({ host: "scripted" });
const { env, argv } = process;
writeFileSync(env.HOME + "/" + agent.self.name + ".json", JSON.stringify({ env, args: argv.slice(2), cwd: process.cwd() }));
const task = (input) => callTool("task", input, { agent });
async function act(message) {
  const goal = message.content.split("The team's goal:")[1];
  for (const title of goal?.trim().split("\\n") ?? []) await task({ action: "add", title });
  if (goal) await agent.reply(message, "On the board.");
  const [, id, command] = /^Task (t\\d+): (.*)/.exec(message.content) ?? [];
  if (!id) return;
  console.log("Doing " + id);
  try {
    execSync(command);
    await task({ action: "done", id });
  } catch {
    await task({ action: "fail", id, result: "It cannot be done." });
  }
}
const waker = agent.wakeWith({
  async deliver(batch) {
    waker.status("busy");
    await batch.confirm();
    void (async () => {
      for (const message of batch.messages) await act(message);
      waker.status("idle");
    })();
  },
});
`;

const lead = { name: "boss", cli: "scripted", lead: true };
const builder = { name: "api", cli: "scripted", worktree: true, permissions: "edit" };

async function project(team) {
  const world = await createWorld();
  const { box } = world;
  const { git } = gitIn(box);
  await addHost(box, "scripted", [process.execPath, await box.write("scripted.mjs", scripted)]);
  git(box.cwd, "init", "-b", "main");
  git(box.cwd, "config", "user.name", "Test");
  git(box.cwd, "config", "user.email", "test@example.com");
  await box.write(join(box.cwd, ".gitignore"), "installed\n");
  git(box.cwd, "add", ".");
  git(box.cwd, "commit", "-m", "Start");
  const describeTeam = (fields) => box.write(join(box.cwd, "bridge-team.json"), { name: "shop", ...fields });
  if (team) await describeTeam(team);
  const launchOf = (name) => JSON.parse(readFileSync(join(box.home, `${name}.json`), "utf8"));
  return { ...world, git: (...args) => git(box.cwd, ...args), describeTeam, launchOf };
}

describe("team run", () => {
  test.each(brokers)(
    "on $name, lands a goal, takes the team down, and leaves nothing after --clean",
    async ({ start }) => {
      const work = { setup: "touch installed", check: "test -e installed" };
      const { box, run, git } = await project({ goal: "echo 1 > one\necho 2 > two", work, agents: [lead, builder] });
      await start(box);
      const { code, stdout, stderr } = await run(["team", "run"]);
      expect(code, stdout + stderr).toBe(0);
      expect(stdout).toMatch(/detached tmux.*boss: On the board.*2 tasks landed on team\/shop/s);
      expect(await spawnedAgents(box.env)).toEqual([]);
      expect(existsSync(`${box.cwd}.worktrees/api/installed`)).toBe(true);

      expect((await run(["team", "down", "--clean"])).stdout).not.toContain("Kept");
      expect(git("branch", "--format=%(refname:short)")).toBe("main\nteam/shop");
      expect(existsSync(`${box.cwd}.worktrees`)).toBe(false);
      await box.run(["sh", "-c", /To merge it:\n(.*)/.exec(stdout)[1]]);
      expect(git("ls-files")).toBe(".gitignore\none\ntwo");
    },
  );

  test("can be left and followed again, and with a failed task says why, exits with 1 and keeps the work", async () => {
    const { box, run } = await project({ agents: [lead, builder] });
    const goal = "until test -e ~/go; do sleep 0.1; done; touch good\ntouch half; false";
    const first = box.spawn([...cli, "team", "run", goal]);
    await first.printed("with api");
    await first.kill("SIGINT");
    expect(await first.exited).toMatchObject({
      code: 130,
      stdout: expect.stringContaining("team run` follows it again"),
    });

    const second = box.spawn([...cli, "team", "run"]);
    await second.printed("with api");
    await box.write("go", "");
    const { code, stdout } = await second.exited;
    expect(stdout).toMatch(/1 task landed.*Not landed:\n {2}t2 .*failed\n {4}It cannot be done/s);
    expect(code).toBe(1);
    expect(await spawnedAgents(box.env)).toHaveLength(2);
    expect((await run(["team", "down", "--clean"])).stdout).toMatch(/Kept .*(api|task\/t2): /);
  });

  test("says that the check fails on the base and that nobody reviews, and ends when nothing can move", async () => {
    const { box } = await project({ work: { check: "false", review: "role:reviwer" }, agents: [lead, builder] });
    await box.write(join(box.bridgeHome, "settings.json"), { limits: { taskGraceSeconds: 1 } });
    const { code, stdout } = await box.run([...cli, "team", "run", "kill -9 $PPID"]);
    expect(stdout).toMatch(/Needs you: .*check.*Nothing can move any more\.\napi is offline.*Nothing landed.*t1 /s);
    expect(stdout).toMatch(/Still needs you:\n {2}The check fails on team/);
    expect(stdout).toMatch(
      /Needs you: api keeps ending.* 5 restarts \(it was ended by SIGKILL\. Its screen: .*Doing t1\)/,
    );
    expect(stdout).toContain('No member fits work.review, "role:reviwer"');
    expect(code).toBe(1);
  });

  test("refuses at once where there is no goal, or no lead to give it to", async () => {
    const { run } = await project({ agents: [builder] });
    expect(await run(["team", "run"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Give a goal") });
    expect(await run(["team", "run", "Go"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"lead": true'),
    });
  });
});

describe("team up", () => {
  test("gives members their settings in a detached tmux, is the person's alone, and shows what has changed", async () => {
    const member = { ...builder, args: ["--quiet", "a b"], env: ["SHOP_KEY", "MODE=a=b"], instructions: "Use tabs." };
    const agents = [lead, member, { ...builder, name: "web" }];
    const { box, run, describeTeam, launchOf, observe } = await project({ work: { check: "true && ls" }, agents });
    expect(await run(["team", "up"], { env: { SHOP_KEY: "made-up" } })).toMatchObject({ code: 0 });
    await until("the last member to start", () => existsSync(join(box.home, "web.json")));
    expect(launchOf("api")).toMatchObject({
      args: ["--may=edit", "--run=true", "--run=ls", "--quiet", "a b"],
      env: { SHOP_KEY: "made-up", MODE: "a=b" },
      cwd: `${box.cwd}.worktrees/api`,
    });
    expect(new Set(["api", "web", "boss"].map((name) => launchOf(name).env.BRIDGE_WORKTREE_NUMBER)).size).toBe(3);
    const { messages } = await observe().history({ agents: ["api"] });
    expect(messages[0].content).toMatch(/You build.*`true && ls`.*Use tabs\./s);

    const terminal = await openTerminal(box, [...cli, "team", "attach", "web"]);
    await terminal.shown(/web\*/);

    await describeTeam({ work: { check: "true" }, agents: [lead, { ...member, permissions: "full" }] });
    for (const verb of ["up", "run"]) {
      expect((await run(["team", verb], { env: { BRIDGE_WORKER: "api" } })).stderr).toMatch(
        /NOT_ALLOWED.*agent's shell/,
      );
    }
    const { stdout } = await run(["team", "up"]);
    expect(stdout).toContain('work.check: "true && ls" → "true"');
    expect(stdout).toContain('api.permissions: "edit" → "full"');
    await run(["team", "down"]);
    expect(await spawnedAgents(box.env)).toEqual([]);
    await terminal.ended();
  });

  test("leaves alone another project's member of the same name", async () => {
    const { box, run } = await project({ agents: [lead] });
    await run(["team", "up"]);
    const file = await box.write("other/bridge-team.json", { name: "other", agents: [lead] });
    expect(await run(["team", "run", "--file", file, "Go"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("NAME_TAKEN"),
    });
    expect((await run(["team", "down", "--file", file])).stdout).toContain("boss is another project's");
  });

  test("names the field of a mistake in the new keys", async () => {
    const { describeTeam } = await project(undefined);
    for (const [team, error] of [
      [{ agents: [lead, { ...lead, name: "b" }] }, "agents[1].lead: a team has one lead"],
      [{ agents: [{ ...builder, permissions: "all" }] }, "agents[0].permissions"],
      [{ agents: [{ ...builder, worker: true, args: ["-x"] }] }, "agents[0].args: a worker"],
      [{ agents: [{ ...builder, env: ["A-B=1"] }] }, "agents[0].env[0] must be NAME or NAME=VALUE"],
      [{ work: { test: "x" }, agents: [] }, 'work has the unknown field "test"'],
    ]) {
      await expect(readTeam(await describeTeam(team))).rejects.toThrow(error);
    }
  });
});

test("team init proposes a team from the hosts that are installed and the project's test command", async () => {
  const { box, run } = await project(undefined);
  for (const program of ["claude", "codex"]) await box.addCommand(program, ["true"]);
  await box.write(join(box.cwd, "package.json"), { scripts: { test: "vitest" } });
  await box.write(join(box.cwd, "pnpm-lock.yaml"), "");
  expect((await run(["team", "init"])).stdout).toMatch(/setup claude-code codex\n.*team run/);
  expect(await readTeam(join(box.cwd, "bridge-team.json"))).toMatchObject({
    work: { setup: "pnpm install --frozen-lockfile", check: "pnpm test", review: "role:reviewer" },
    agents: [
      { cli: "claude-code", lead: true },
      { cli: "codex", worktree: true, permissions: "edit" },
      { cli: "claude-code", worktree: true, permissions: "edit" },
      { cli: "codex", role: "reviewer", worker: true },
    ],
  });
});
