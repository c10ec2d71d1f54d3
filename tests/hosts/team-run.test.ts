import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listTasks } from "@bridge-harness/tasks";
import { spawnedAgents } from "@bridge-harness/teams/internal";
import { callBridge, hold, hosts, prepareHost, startModel, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";
import { killMember } from "./killing.ts";
import { check, files, plan } from "./shop.ts";

const builder = { worktree: true, permissions: "edit" };
// The scripted builders write their files in the shell, which the gate of Pi would ask about.
const packer = { ...builder, permissions: "full" };
const team = {
  name: "shop",
  work: { check, review: "role:reviewer" },
  agents: [
    { name: "boss", cli: "claude", lead: true, permissions: "read", instructions: "Keep tasks small." },
    { name: "cody", cli: "codex", role: "builder", ...builder },
    { name: "pia", cli: "pi", role: "packer", ...packer },
    { name: "pio", cli: "pi", role: "packer", ...packer },
    { name: "critic", cli: "pi", role: "reviewer", worker: true },
  ],
};

test("team run takes a project from a goal to ten landed tasks on real hosts, with no key pressed", async () => {
  const { box, observe } = await createWorld();
  const toAdd = Object.entries(plan);
  const inHand = Object.fromEntries(toAdd.map(([id]) => [id, hold()]));
  const seen = { leadWakes: 0, returns: {}, testRuns: [], isDoomed: false };

  function lead(request) {
    if (!request.text.includes("Build the shop")) return "Ready.";
    if (toAdd.length === 0) {
      if (/Added task/.test(request.fresh)) return "Ten tasks are on the board.";
      seen.leadWakes++;
      return "Built.";
    }
    const [id, { title, after, to }] = toAdd.shift();
    return callBridge(request, "task", { action: "add", id, title, after, to });
  }

  async function build(request) {
    const { fresh, api } = request;
    const [, ran, code] = /ran (t\d+): exit (\d+)/.exec(fresh) ?? [];
    if (ran) {
      seen.testRuns.push(`${api} ${ran} ${code}`);
      if (ran !== "t8" || seen.isDoomed)
        return callBridge(request, "task", { action: "done", id: ran, result: "All tests pass." });
      seen.isDoomed = true;
      return hold();
    }
    const id = /Task (t\d+): /.exec(fresh)?.[1];
    if (!id) return "Finished.";
    const { build, mend, beside } = plan[id];
    const isBack = /has come back|begun before|started again/.test(fresh);
    if (isBack) seen.returns[id] = fresh;
    inHand[id].release("");
    await inHand[beside];
    const command = [...((isBack && mend) || build), check, `echo "ran ${id}: exit $?"`].join("; ");
    return (api === "openai-responses" ? hosts.codex : hosts.pi).controls.shell(command, request);
  }

  const model = await startModel((request) => {
    if (request.api === "anthropic") return request.tools.length === 0 ? "A title" : lead(request);
    if (request.text.includes("You are critic"))
      return /^.{0,3}\+\/\/ DEBUG/m.test(request.fresh) ? "REJECTED: remove the DEBUG line." : "APPROVED";
    return request.tools.length === 0 ? "A title" : build(request);
  });
  box.defer(() => model.close());

  const { git, clone } = gitIn(box);
  const write = (name, text) => box.write(join(box.cwd, name), text);
  git(box.cwd, "init", "-b", "main");
  git(box.cwd, "config", "user.name", "Test");
  git(box.cwd, "config", "user.email", "test@example.com");
  for (const [name, text] of Object.entries({ ...files, "bridge-team.json": team })) await write(name, text);
  git(box.cwd, "add", ".");
  git(box.cwd, "commit", "-m", "Start");
  await write("FEATURES.md", "# Features, half rewritten\r\n");
  await write("staged.txt", "staged\n");
  git(box.cwd, "add", "staged.txt");
  await write("notes.txt", "untracked\n");
  const checkout = () => ({
    state: [git(box.cwd, "rev-parse", "HEAD"), git(box.cwd, "status", "--porcelain", "--branch")],
    files: readdirSync(box.cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes(".git"))
      .map(({ parentPath, name }) => [parentPath, name, readFileSync(join(parentPath, name), "base64")]),
  });
  const before = checkout();

  for (const host of [hosts.claude, hosts.codex, hosts.pi]) await prepareHost(box, host, model);
  expect(await box.run([...cli, "setup", "claude-code", "codex", "pi"])).toMatchObject({ code: 0 });
  await box.write(join(box.bridgeHome, "settings.json"), { limits: { taskGraceSeconds: 5 } });
  const run = box.spawn([...cli, "team", "run", "Build the shop."]);
  const bridge = observe();
  const killing = until("a builder to be in mid-task", () => seen.isDoomed, 560_000).then(async () => {
    const { assignee } = (await listTasks(bridge)).find(({ id }) => id === "t8");
    await killMember(box, assignee);
    return assignee;
  });
  killing.catch(() => undefined);

  const { code, stdout, stderr } = await run.exited;
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/10 tasks landed on team\/shop:.*To merge it:\s+git .*merge.* team\/shop/s);
  expect(await spawnedAgents(box.env)).toEqual([]);
  expect(checkout()).toEqual(before);

  const fresh = clone(box.cwd, "fresh", "--branch", "team/shop");
  expect(await box.run(check.split(" "), { cwd: fresh })).toMatchObject({ code: 0 });
  const trailers = git(fresh, "log", "--format=%(trailers:key=Task,valueonly)").split(/\s+/);
  expect(trailers.sort()).toEqual(Object.keys(plan).sort());
  expect(readFileSync(join(fresh, "FEATURES.md"), "utf8").split("\n").sort()).toEqual([
    "",
    "# Features",
    "- carts",
    "- orders",
  ]);
  expect(readFileSync(join(fresh, "lib/discount.mjs"), "utf8")).not.toContain("DEBUG");

  const { returns, testRuns } = seen;
  expect(testRuns.filter((each) => each.endsWith(" 1"))).toEqual([expect.stringMatching(/ t2 1$/)]);
  expect(new Set(testRuns.map((each) => each.split(" ")[0])).size).toBe(2);
  expect(returns.t2).toMatch(/25 == 20/);
  expect(returns.t3 ?? returns.t4).toMatch(/conflict.*FEATURES\.md/is);
  expect(returns.t5 ?? returns.t6).toMatch(/export named .price/);
  expect(returns.t7).toContain("remove the DEBUG line");
  expect((await listTasks(bridge)).find(({ id }) => id === "t8")).toMatchObject({
    assignee: await killing,
    attempts: 1,
  });
  expect(seen.leadWakes).toBe(1);
  await model.requested("Keep tasks small.");
}, 600_000);

test("a team of workers goes from a goal to a landed task with no terminal and no setup", async () => {
  const { box, run } = await createWorld();
  const steps = {
    boss: [["task", { action: "add", title: "Add orders" }], "It is on the board.", "Built."],
    api: [["write_file", { path: "orders.txt", content: "orders" }], "Written."],
    critic: ["APPROVED"],
  };
  const model = await startModel((request) => {
    const step = steps[/You are (\w+).* in the team/.exec(request.text)[1]].shift() ?? "Unexpected.";
    return typeof step === "string" ? step : callBridge(request, ...step);
  });
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  const { git } = gitIn(box);
  await box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  for (const args of ["init", "commit --allow-empty -m Start"]) git(box.cwd, ...args.split(" "));
  const agents = [{ name: "boss", lead: true }, { name: "api", ...builder }, { name: "critic" }];
  await box.write(join(box.cwd, "bridge-team.json"), {
    name: "ci",
    work: { check: "test -e orders.txt", review: "critic" },
    agents: agents.map((agent) => ({ ...agent, cli: "pi", worker: true })),
  });

  const { code, stdout, stderr } = await run(["team", "run", "Take orders."]);
  expect(code, stdout + stderr).toBe(0);
  expect(git(box.cwd, "show", "team/ci:orders.txt")).toBe("orders");
  expect(Object.values(steps).flat()).toEqual([]);
  expect(JSON.parse((await run(["worker", "list", "--json"])).stdout)).toEqual([]);
});
