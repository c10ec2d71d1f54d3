import { join } from "node:path";
import { listTasks } from "@bridge-harness/tasks";
import { callBridge, hold, hosts, prepareHost, startModel, until, usageLimit } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";

const builders = {
  anthropic: { name: "clara", host: hosts.claude, limitMs: 3_600_000 },
  "openai-responses": { name: "cody", host: hosts.codex, limitMs: 6000 },
  "openai-chat": { name: "pia", host: hosts.pi, limitMs: 6000 },
};

test("every builder meets a usage limit in mid-task, and each task lands once, with the work from before it", async () => {
  const { box, observe, run } = await createWorld();
  const allBegun = hold();
  const begun = new Set();
  const limitedUntil = {};
  const holds = {};
  const model = await startModel(async (request) => {
    const { api, tools, fresh } = request;
    const { name, host, limitMs } = builders[api];
    if (tools.length === 0) return "A title";
    if (/began t\d/.test(fresh) && !limitedUntil[name]) {
      if (begun.add(name).size === 3) allBegun.release("");
      await allBegun;
      limitedUntil[name] = Date.now() + limitMs;
    }
    if (Date.now() < limitedUntil[name]) return usageLimit(request, limitedUntil[name]);
    const handed = [...fresh.matchAll(/Task (t\d): /g)].at(-1)?.[1];
    const id = handed ?? holds[name];
    holds[name] = id;
    const shell = (command) => host.controls.shell(command, request);
    if (/finished t\d/.test(fresh)) return callBridge(request, "task", { action: "done", id, result: "Built." });
    if (/begun before|Go on with that work/.test(fresh)) return shell(`sh step.sh finished ${id}`);
    return handed ? shell(`sh step.sh began ${id}`) : "Idle.";
  });
  box.defer(() => model.close());

  const { git } = gitIn(box);
  const agents = Object.values(builders).map(({ name, host }) => ({ name, cli: host.command, worktree: true }));
  // Agents may run the check without asking.
  const team = {
    name: "night",
    work: { check: "sh step.sh" },
    agents: agents.map((each) => ({ ...each, permissions: "edit" })),
  };
  await box.write(join(box.cwd, "bridge-team.json"), team);
  await box.write(join(box.cwd, "step.sh"), '[ -z "$1" ] || { echo "$1" >> "$2.txt"; echo "$1" "$2"; }\n');
  git(box.cwd, "init", "-b", "main");
  git(box.cwd, "add", ".");
  git(box.cwd, "commit", "-m", "Start");
  for (const { host } of Object.values(builders)) await prepareHost(box, host, model);
  // Only a subscription's limit has an end.
  delete box.env.ANTHROPIC_API_KEY;
  box.env.CLAUDE_CODE_OAUTH_TOKEN = "made-up";
  expect(await run(["setup", "claude-code", "codex", "pi"])).toMatchObject({ code: 0 });
  expect(await run(["team", "up"])).toMatchObject({ code: 0 });
  for (const title of ["One", "Two", "Three"]) await run(["task", "add", title]);

  const bridge = observe();
  const ends = {};
  await until(
    async () => `three landed tasks: ${(await run(["status"])).stdout}${(await run(["agents"])).stdout}`,
    async () => {
      for (const { name, failure } of await bridge.agents()) if (failure?.until) ends[name] = failure.until;
      return (await listTasks(bridge)).filter(({ landed }) => landed).length === 3;
    },
  );
  for (const { name } of agents) expect(Math.abs(ends[name] - limitedUntil[name]), name).toBeLessThan(3000);
  for (const { id, attempts, assignee } of await listTasks(bridge)) {
    expect([attempts, git(box.cwd, "show", `team/night:${id}.txt`).trim()]).toEqual([1, "began\nfinished"]);
    expect(assignee).not.toBe("clara");
  }
  expect((await run(["status"])).stdout).toMatch(/clara .* limited until \d\d:\d\d/);
});
