import { observe } from "@bridge-harness/kit";
import { listTasks } from "@bridge-harness/tasks";
import {
  callBridge,
  createSandbox,
  hold,
  hosts,
  openTerminal,
  prepareHost,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { gitIn } from "../repositories/git.ts";
import { cli } from "./chain.ts";

/** By task: those that it comes after. */
const plan = [[], [], [], [], [1], [2, 3], [4], [5, 6], [7], [8, 9]].map((after) => after.map((n) => `t${n}`));

test("Claude Code hands ten tasks to a Codex and two Pis in worktrees, and all get done though one Pi is killed", async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const stuck = hold();
  let added = 0;
  let doomed: string | undefined;
  const model = await startModel((request) => {
    const { api, tools, fresh, text } = request;
    if (tools.length === 0) return "A title";
    if (api === "anthropic") {
      if (!text.includes("Hand out the plan") || added === plan.length) return "Noted.";
      const after = plan[added++];
      return callBridge(request, "task", { action: "add", title: `Part ${added}`, after });
    }
    const id = /Task (t\d+): Part/.exec(fresh)?.[1];
    if (!id) return "Finished.";
    if (api === "openai-chat" && !doomed) {
      doomed = id;
      return stuck;
    }
    return callBridge(request, "task", { action: "done", id, result: `built-${id}.` });
  });
  box.defer(() => model.close());

  const { git, worktree } = gitIn(box);
  git(box.cwd, "init", "-b", "main");
  git(box.cwd, "commit", "--allow-empty", "-m", "Start");
  for (const host of [hosts.claude, hosts.codex, hosts.pi]) await prepareHost(box, host, model);
  expect(await box.run([...cli, "setup", "claude-code", "codex", "pi"])).toMatchObject({ code: 0 });
  await box.write(`${box.bridgeHome}/settings.json`, JSON.stringify({ limits: { taskGraceSeconds: 5 } }));
  const lead = await startHost(box, hosts.claude);
  // Codex takes nothing from its terminal's variables, so only a spawn starts it for work.
  const spawned = await box.run([...cli, "spawn", "codex", "coder", "--role", "builder"], {
    cwd: worktree(box.cwd, "codex"),
  });
  await openTerminal(box, ["sh", "-c", spawned.stdout.trim().split("\n").at(-1)]);
  const pis = {};
  for (const name of ["pi-one", "pi-two"]) {
    pis[name] = await startHost(box, hosts.pi, {
      cwd: worktree(box.cwd, name),
      env: { BRIDGE_DISPLAY_NAME: name, BRIDGE_DUTY: "work" },
    });
  }
  const bridge = observe({ env: box.env });
  box.defer(() => bridge.close());
  await until(
    "four agents that can be woken",
    async () => (await bridge.agents()).filter(({ wakeable }) => wakeable).length === 4,
  );

  await lead.submit("Hand out the plan.");
  const victim = await until(
    "a Pi to be in mid-task",
    async () => (await listTasks(bridge)).find(({ id }) => id === doomed)?.assignee,
  );
  await pis[victim].kill();

  const heard = () => model.requests.filter(({ api, tools }) => api === "anthropic" && tools.length > 0).at(-1).text;
  for (const [index] of plan.entries())
    await until(`the lead to have result ${index + 1}`, () => heard().includes(`built-t${index + 1}.`));
  const board = await listTasks(bridge);
  expect(board.map(({ id, state, attempts, result }) => ({ id, state, attempts, result }))).toEqual(
    plan
      .map((_, index) => `t${index + 1}`)
      .map((id) => ({ id, state: "done", attempts: id === doomed ? 2 : 1, result: `built-${id}.` })),
  );
  expect(board.map(({ assignee }) => assignee)).not.toContain(victim);
  expect(heard().match(/built-t\d+/g)).toHaveLength(plan.length);
  const handed = (id: string) => model.requests.findLast(({ fresh }) => fresh.includes(`Task ${id}: Part`)).fresh;
  expect(handed(doomed)).toContain("It was begun before");
  expect(handed("t10")).toMatch(/built-t8\..*built-t9\./s);
});
