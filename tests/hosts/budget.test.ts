import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listTasks } from "@bridge-harness/tasks";
import { callBridge, hosts, prepareHost, startModel, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { cli, createWorld, entryOf } from "../core/world.ts";

test("Claude Code in an endless turn is stopped by its team's budget, the person is told, and a raise finishes the task", async () => {
  const { box, run, observe } = await createWorld();
  let isEndless = true;
  const model = await startModel((request) => {
    if (request.tools.length === 0) return "A title";
    if (isEndless) return callBridge(request, "task", { action: "list" });
    return /Go on with that work/.test(request.fresh) ? callBridge(request, "task", { action: "done" }) : "Finished.";
  });
  box.defer(() => model.close());
  await prepareHost(box, hosts.claude, model);
  expect(await run(["setup", "claude-code"])).toMatchObject({ code: 0 });
  const file = join(box.root, "told");
  const told = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
  await box.write(join(box.bridgeHome, "settings.json"), { notify: { command: `cat >> ${file}` } });
  const agents = [{ name: "api", cli: "claude", tasks: ["Look around"] }];
  await box.write(join(box.cwd, "bridge-team.json"), { name: "shop", budget: { tokens: 550 }, agents });
  expect((await run(["team", "up"])).stdout).toContain("Budget of team shop: 0 tokens of 550 tokens");

  const bridge = observe();
  await until("api to be stopped", async () => {
    const { status, reason } = await entryOf(bridge, "api");
    return status === "idle" && reason?.includes("budget of 550 tokens is spent");
  });
  const turns = model.requests.filter(({ tools }) => tools.length > 0);
  await until("the person to be told", () => told().includes("The budget of team shop is spent"));
  expect(await listTasks(bridge)).toMatchObject([{ state: "working", stuck: undefined }]);
  expect(model.requests.filter(({ tools }) => tools.length > 0)).toHaveLength(turns.length);

  isEndless = false;
  expect(await box.run([...cli, "budget", "team:shop", "1m"])).toMatchObject({ code: 0 });
  await until("the news", () => told().includes("Team shop has finished: 1 task done"));
  expect(await listTasks(bridge)).toMatchObject([{ state: "done", attempts: 1 }]);
}, 240_000);
