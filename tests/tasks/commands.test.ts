import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../core/world.ts";
import { createStage } from "./stage.ts";

test("add --wait prints the result and exits by the outcome, and list, show and status give the board", async () => {
  const { box, host, lead, run } = await createStage();
  lead.waker.status("busy");
  const ann = await host("ann", { role: "tester" });
  await box.write(`${box.cwd}/plan.txt`, "the plan");
  const passing = run(["task", "add", "Run", "the", "tests", "--to", "role:tester", "--attach", "plan.txt", "--wait"]);
  expect((await ann.woken()).text).toContain("plan.txt");
  await ann.board.done({ result: "12 passed" });
  ann.end({});
  expect(await passing).toMatchObject({ code: 0, stdout: "12 passed\n" });

  const failing = run(["task", "add", "Lint \u001b[2J", "--wait", "--json"]);
  await ann.woken();
  await ann.board.fail({ result: "3 errors" });
  const { code, stdout } = await failing;
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { id: "t2", state: "failed", assignee: "ann", result: "3 errors", attempts: 1 },
  ]);
  expect(await run(["task", "add", "Ship", "--after", "t1", "t2", "--wait"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it comes after t2, which failed"),
  });
  expect(await run(["task", "add", "Idle", "--to", "role:tseter", "--timeout", "0.2"])).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('Their roles: "tester"'),
  });

  const status = (await run(["status"])).stdout;
  expect(status).toMatch(/Task t2 failed.*Tasks: 1 open, 1 blocked, 1 done, 1 failed\n.*t4.*for role:tseter/s);
  expect(status + (await run(["task", "list"])).stdout).not.toContain("\u001b");
  const shown = JSON.parse((await run(["task", "show", "1", "--json"])).stdout);
  expect(await readFile(shown.attachments[0].path, "utf8")).toBe("the plan");
  expect((await run(["task", "cancel", "t4"])).stdout).toBe("Task t4 is cancelled.\n");
  await run(["task", "retry", "t2"]);
  const listed = JSON.parse((await run(["task", "list", "--json"])).stdout);
  expect(listed.map(({ state }) => state)).toEqual(["done", "open", "blocked", "cancelled"]);
  expect((await run(["task", "show", "t9"])).code).toBe(3);
});

test("a command in an agent's shell takes and finishes a task as that agent, and shows peers' text in the frame", async () => {
  const { box, lead, board } = await createStage();
  const child = box.spawn([process.execPath, fileURLToPath(new URL("../cli/shell-host.mjs", import.meta.url))]);
  const lines = createInterface({ input: child.process.stdout })[Symbol.asyncIterator]();
  async function give(order) {
    child.process.stdin.write(`${JSON.stringify(order)}\n`);
    return JSON.parse((await lines.next()).value);
  }
  const shell = (...args: string[]) => give({ order: "run", argv: [...cli, "task", ...args] });
  await give({ order: "join", name: "ann", shell: {} });
  // A paused agent is handed nothing, so the task is there to take.
  await lead.agent.pause("ann");
  await expect.poll(async () => (await shell("take")).code).toBe(5);
  await board.add({ title: "job", details: "do this" });
  expect((await shell("take")).stdout).toMatch(/not from your user.*do this.*<\/peer-/s);
  expect((await shell("done", "t1", "all", "good")).stdout).toBe("Task t1 is done by ann.\n");
  expect((await lead.woken()).text).toMatch(/from="ann".*all good/s);
  expect((await shell("show", "t1")).stdout).toMatch(/not from your user.*all good\n<\/peer-/s);
  expect((await shell("fail", "t1")).code).toBe(6);
});
