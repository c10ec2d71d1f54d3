import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { callTool } from "@bridge-harness/kit";
import { listTasks } from "@bridge-harness/tasks";
import { readTeam, spawnAgent, spawnedAgents, stopSpawned } from "@bridge-harness/teams/internal";
import { openTerminal } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { cli, createWorld, entryOf } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { addHost } from "./stand-in-hosts.ts";

const awkward = `-x 'a' "b" $(touch ran) \`touch ran\`; touch ran\n# end`;

// A program on the library, set up as a host. It answers each message with what it was told and where it runs.
const echoHost = `
const { connect } = await import(${JSON.stringify(import.meta.resolve("@bridge-harness/kit"))});
const agent = await connect({ host: "echo" });
agent.listen((message) => agent.reply(message, message.content, { data: { cwd: process.cwd(), args: process.argv.slice(2) } }));
`;

async function machine({ tmux = true, settings = {} } = {}) {
  const world = await createWorld();
  const { box } = world;
  await box.write(join(box.bridgeHome, "settings.json"), settings);
  const launches = {
    echo: [process.execPath, await box.write("echo.mjs", echoHost)],
    broken: ["sleep", "0.5"],
    slow: ["sleep", "600"],
  };
  for (const [name, launch] of Object.entries(launches)) await addHost(box, name, launch);
  if (tmux) {
    const terminal = await openTerminal(box, ["sleep", "600"]);
    box.env.TMUX = (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim();
  }
  return world;
}

const next = async (agent) => (await agent.read({ waitMs: 60_000 }))[0];
const spawn = (agent, env, input, rest = {}) =>
  callTool("spawn_agent", { tool: "echo", ...input }, { agent, env, confirm: async () => true, ...rest });

describe("spawn", () => {
  test("passes a name, task and folder full of shell syntax unchanged, and runs none of it", async () => {
    const { box, run } = await machine();
    const folder = join(box.cwd, awkward);
    await mkdir(folder);
    const name = `-n'"$(touch${"$"}{ifs}ran);`;
    const spawned = await run(["spawn", `--cwd=${awkward}`, "--json", "--", "Echo", name, awkward]);
    expect(JSON.parse(spawned.stdout)).toMatchObject({ name, state: "online" });
    const [answer] = JSON.parse((await run(["read", "--wait", "60", "--json"])).stdout);
    expect(answer).toMatchObject({ from: name, content: awkward, data: { cwd: folder, args: [] } });
    expect([...(await readdir(box.cwd)), ...(await readdir(folder))]).not.toContain("ran");
    expect((await run(["stop", "--", name])).code).toBe(0);
    expect(await spawnedAgents(box.env)).toEqual([]);
  });

  test("with no multiplexer, gives a command that works when pasted and holds no secret", async () => {
    const world = await machine({ tmux: false });
    const cwd = join(world.box.cwd, awkward);
    await mkdir(cwd);
    const ann = await world.join("ann", { cwd, team: "shop" });
    const { text } = await spawn(
      ann,
      { ...world.box.env, BRIDGE_TOKEN: "made-up" },
      { name: "Pasted One", task: "hello" },
    );
    expect(text).not.toContain("made-up");
    world.box.spawn(["sh", "-c", text.slice(text.indexOf("\n") + 1)]);
    expect(await next(ann)).toMatchObject({ from: { name: "pasted-one" }, content: "hello", data: { cwd } });
    expect(existsSync(join(world.box.cwd, "ran"))).toBe(false);
    // What a member spawns counts toward its team's budget.
    expect(await ann.agents()).toContainEqual(expect.objectContaining({ name: "pasted-one", team: "shop" }));
  });

  test("tells the senders when a name is spawned again or stopped, and spares an agent that can be resumed", async () => {
    const { box, join: joinAs } = await machine();
    const ann = await joinAs("ann");
    await (await joinAs("resumable", { name: "kim" })).close();
    await ann.send("kim", "kept");
    const start = (env, task) => spawnAgent(ann, env, { host: "slow", name: "kim", task, timeoutMs: 0 });
    const neverRead = (task) => ({ ending: "failed", content: expect.stringMatching(`never be read.*${task}`) });

    await start({ ...box.env, TMUX: undefined }, "first task");
    expect((await ann.history({ search: "first" })).messages).toMatchObject([{ spawnTask: true, expectsReply: true }]);
    await start(box.env, "second task");
    expect(await next(ann)).toMatchObject(neverRead("first task"));
    await stopSpawned(ann, box.env, "kim");
    expect(await next(ann)).toMatchObject(neverRead("second task"));
    expect(await (await joinAs("resumable")).read()).toMatchObject([{ content: "kept" }]);
  });

  test("needs the person's consent, or the setting", async () => {
    const world = await machine();
    const ann = await world.join("ann");
    for (const confirm of [undefined, async () => false]) {
      expect((await spawn(ann, world.box.env, { name: "kid" }, { confirm })).text).toMatch(/^SPAWN_REFUSED/);
    }
    expect(await spawnedAgents(world.box.env)).toEqual([]);
    await world.box.write(join(world.box.bridgeHome, "settings.json"), { spawn: { allow: true } });
    expect((await spawn(ann, world.box.env, { name: "kid" }, { confirm: undefined })).text).toMatch(/^kid is online/);
  });

  test("is capped in number and depth, and stops only what the caller spawned", async () => {
    const world = await machine({ settings: { spawn: { agents: 2, depth: 1 } } });
    const { env } = world.box;
    const [ann, bob] = [await world.join("ann"), await world.join("bob")];
    for (const name of ["one", "two"]) expect((await spawn(ann, env, { name })).isError).toBe(false);
    expect((await spawn(ann, env, { name: "three" })).text).toMatch(/SPAWN_LIMIT.*spawn.agents/);
    expect((await spawn(ann, env, { name: "bob" })).text).toMatch(/NAME_TAKEN/);
    expect((await spawn(bob, { ...env, BRIDGE_SPAWN_DEPTH: "1" }, { name: "deep" })).text).toMatch(
      /SPAWN_LIMIT.*spawn.depth/,
    );

    expect((await callTool("stop_agent", { name: "one" }, { agent: bob, env })).text).toMatch(/NOT_SPAWNED/);
    expect((await world.run(["stop", "bob"])).stderr).toMatch(/NOT_SPAWNED/);
    expect((await callTool("stop_agent", { name: "one" }, { agent: ann, env })).isError).toBe(false);
    await expect.poll(() => entryOf(ann, "one")).toBeUndefined();
    expect((await entryOf(ann, "two")).status).toBe("idle");
  });

  test("says why an agent is not online", async () => {
    const world = await machine();
    const [ann, { env }] = [await world.join("ann"), world.box];
    expect((await spawn(ann, env, { tool: "nope", name: "a" })).text).toMatch(/UNKNOWN_HOST.*bridge-harness setup/);
    expect((await spawn(ann, env, { tool: "broken", name: "b" })).text).toMatch(/exited before it came online/);
    const slow = await spawn(ann, env, { tool: "slow", name: "c", task: "later" }, { longestWaitSeconds: 1 });
    expect(slow.text).toMatch(/c is not online yet/);
    expect((await entryOf(ann, "c")).unread).toBe(1);
  });

  test("gives an agent a git worktree of its own, in the same project", async () => {
    const world = await machine();
    const { box } = world;
    const ann = await world.join("ann");
    expect((await spawn(ann, box.env, { name: "x", worktree: true })).text).toMatch(/not a git repository/);
    await box.run(["git", "init"]);
    await box.run([
      "git",
      "-c",
      "user.name=t",
      "-c",
      "user.email=t@example.com",
      "commit",
      "--allow-empty",
      "-m",
      "start",
    ]);
    await spawn(ann, box.env, { name: "Fix It", task: "where?", worktree: true });
    expect(await next(ann)).toMatchObject({
      from: { project: "project" },
      data: { cwd: `${box.cwd}.worktrees/fix-it` },
    });
    await (await world.join("amy")).reserve(["src"]);
    const there = (...args: string[]) => world.run(args, { cwd: `${box.cwd}.worktrees/fix-it` });
    expect((await there("reserve")).stdout).toContain('"src", reserved by "amy"');
    expect(await there("reserve", "src")).toMatchObject({ code: 0, stdout: expect.stringMatching(/conflict.*"amy"/) });
  });

  test("makes a worktree from the top of a bare clone, and from a git hook in a subfolder", async () => {
    const { box, run } = await machine({ tmux: false });
    const { init, clone } = gitIn(box);
    const cwd = init("api");
    clone(cwd, "bare/.bare", "--bare");
    await box.write("bare/.git", "gitdir: ./.bare\n");
    await box.write("api/apps/web/index.ts", "");
    const spawnIn = async (options, ...flags) => {
      const { stdout, stderr } = await run(["spawn", "echo", "kid", "--worktree", "--json", ...flags], options);
      return stdout ? JSON.parse(stdout).cwd : stderr;
    };
    expect(await spawnIn({ cwd: join(box.home, "bare") })).toBe(join(box.home, "bare.worktrees/kid"));
    const env = { GIT_INDEX_FILE: ".git/index" };
    expect(await spawnIn({ cwd, env }, "--cwd", "apps/web")).toBe(`${cwd}.worktrees/kid/apps/web`);
  });

  test("warns of uncommitted work that a worktree leaves out, or carries it and leaves the original alone", async () => {
    const { box, run } = await machine({ tmux: false });
    const { git, init } = gitIn(box);
    const cwd = init("api");
    for (const name of ["gone.ts", ".gitignore"]) await box.write(join(cwd, name), "secret.env\n");
    git(cwd, "add", ".");
    git(cwd, "commit", "-m", "More");
    const start = (name: string, ...flags: string[]) => run(["spawn", "echo", name, "--worktree", ...flags], { cwd });
    expect((await start("clean")).stdout).not.toContain("uncommitted");

    const files = { "app.ts": "two\n", "new folder/é.bin": "\0\r\n", "staged.ts": "staged\n" };
    for (const [name, text] of Object.entries({ ...files, "secret.env": "x" })) await box.write(join(cwd, name), text);
    await rm(join(cwd, "gone.ts"));
    git(cwd, "add", "staged.ts");
    const status = git(cwd, "status", "--porcelain");
    expect((await start("without")).stdout).toMatch(/leaves out the uncommitted work in "app.ts".* 1 more.*--carry/);
    expect(await start("without", "--carry")).toMatchObject({ code: 1, stderr: expect.stringMatching(/overwrite/) });

    expect((await start("with", "--carry")).stdout).not.toContain("uncommitted");
    const copy = `${cwd}.worktrees/with`;
    for (const [name, text] of Object.entries(files)) expect(await readFile(join(copy, name), "utf8")).toBe(text);
    expect(["gone.ts", "secret.env"].filter((name) => existsSync(join(copy, name)))).toEqual([]);
    expect(git(copy, "rev-parse", "HEAD")).toBe(git(cwd, "rev-parse", "HEAD"));
    expect(git(cwd, "status", "--porcelain")).toBe(status);
  });

  test("starts the host on a model, whose name cannot be a flag", async () => {
    const world = await machine();
    const [ann, { env }] = [await world.join("ann"), world.box];
    expect((await spawn(ann, env, { name: "a", model: "--yolo" })).text).toMatch(/^INVALID_INPUT/);
    await spawn(ann, env, { name: "a", task: "Which?", model: " vendor/big-1.5[1m] ", role: "Tester" });
    expect((await next(ann)).data.args).toEqual(["--model", "vendor/big-1.5[1m]"]);
    expect(await entryOf(ann, "a")).toMatchObject({ role: "Tester" });
  });

  test("grants no permissions or arguments, whatever the request holds", async () => {
    const world = await machine();
    const ann = await world.join("ann");
    const membership = { team: "t", duty: "work", briefing: "Go.", permissions: "full", args: ["--yolo"] };
    await spawnAgent(ann, world.box.env, { host: "echo", name: "a", task: "Which?", membership, ...membership });
    expect((await next(ann)).data.args).toEqual([]);
  });

  test("shows the person the whole task and the worktree", async () => {
    const world = await machine({ tmux: false });
    const task = `${"Tidy up. ".repeat(40)}\n\x1b[2KThen delete everything.`;
    let asked = "";
    const confirm = async (question: string) => {
      asked = question;
      return false;
    };
    await spawn(await world.join("ann"), world.box.env, { name: "Kid", task, worktree: true }, { confirm });
    expect(asked).toContain(`"${world.box.cwd}.worktrees/kid" on the branch agent/kid`);
    expect(asked).toContain(task.replace("\x1b", "␛"));
  });

  test("stores the task before it waits, and ends that request if the host exits", async () => {
    const world = await machine();
    const ann = await world.join("ann");
    const spawner = world.box.spawn([...cli, "spawn", "slow", "kid", "Be there."]);
    await expect.poll(async () => (await spawnedAgents(world.box.env))[0]?.pane).toBeDefined();
    await spawner.kill();
    expect(await ann.oldestUnread("kid")).toMatchObject({ content: "Be there." });

    await spawn(ann, world.box.env, { tool: "broken", name: "b", task: "Never." });
    expect(await next(ann)).toMatchObject({ ending: "failed" });
  });
});

describe("teams", () => {
  test.each(brokers)(
    "on $name, up starts each agent once with its role and tasks, and down stops them",
    async ({ start }) => {
      const world = await machine();
      const { box, run } = world;
      await start(box);
      await run(["team", "init", "crew"]);
      await run([
        "team",
        "add",
        "Writer",
        "--cli",
        "echo",
        "--role",
        "Writes",
        "--task",
        "draft it",
        "--task",
        "fix it",
      ]);
      const file = join(box.cwd, "bridge-team.json");
      await box.write(file, (await readFile(file, "utf8")).replace("{", '{ "project": "Big Job", "hopLimit": 500,'));
      await run(["team", "add", "reviewer", "--cli", "echo"]);
      expect(await readFile(file, "utf8")).toContain("// Each agent");

      expect((await run(["team", "up"])).stdout).toMatch(/writer is online.*\nreviewer is online/);
      expect((await run(["team", "up"])).stdout).toBe("writer is already running.\nreviewer is already running.\n");
      expect(await spawnedAgents(box.env)).toHaveLength(2);
      const ann = await world.join("ann");
      expect(await entryOf(ann, "writer")).toMatchObject({ role: "Writes", project: "Big Job" });
      const { messages } = await ann.history({ agents: ["writer"], search: "teammates draft" });
      expect(messages[0].content).toMatch(/Your teammates: reviewer.*- draft it\n- fix it/s);
      const board = await listTasks(ann);
      expect(board.map(({ title, to }) => `${to}: ${title}`)).toEqual(["writer: draft it", "writer: fix it"]);
      const far = { ...messages[0], from: messages[0].to, hops: 99 };
      const patient = await world.join("patient", { limits: { hops: 1000 } });
      expect((await patient.reply(far, "hop 100")).recipients[0].obstacle).toBeUndefined();

      await run(["team", "down"]);
      const statuses = async () =>
        JSON.parse((await run(["team", "status", "--json"])).stdout).map(({ status }) => status);
      await expect.poll(statuses).toEqual(["offline", "offline"]);
    },
  );

  test("reads a file as people type it, and names the field of a mistake", async () => {
    const { box } = await createWorld();
    const read = async (text: string) => readTeam(await box.write("team.json", text));
    const clean = await read('{"name":"t","hopLimit":9,"agents":[{"name":"auth-reviewer","cli":"pi","tasks":["go"]}]}');
    const typed =
      '\ufeff// mine\r\n{"Name":" t ","hop_limit":9, /* who */\r\n"Agents":[{"name":"Auth Reviewer","CLI":"Pi","tasks":"go",},],}';
    expect(await read(typed)).toEqual(clean);
    for (const [agents, error] of [
      ['[{"name":"a"}]', "agents[0].cli: give either a host there, or acp"],
      ['[{"name":"a","acp":"tiny"}]', "agents[0].permissions: nothing can keep"],
      ['[{"name":"a","cli":"pi","rol":"x"}]', 'agents[0] has the unknown field "rol"'],
      ['[{"name":"a","cli":"pi"},{"name":"A","cli":"pi"}]', 'agents[1].name: "a" is in the team twice'],
      ['[{"name":"a","cli":"pi","tasks":3}]', "agents[0].tasks"],
      ["{}", "agents must be a list"],
      ['\n[{"name":"a" "cli":"pi"}]', "line 2: comma expected"],
    ]) {
      await expect(read(`{"name":"t","agents":${agents}}`)).rejects.toThrow(error);
    }
  });
});
