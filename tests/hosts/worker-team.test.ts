import { requestMember } from "@bridge-harness/headless/internal";
import { callBridge, hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createStage, into } from "../landing/stage.ts";

test("a worker builds in its worktree and runs the check, and lands only on another worker's APPROVED", async () => {
  const { box, run, lead, board, worktree, git, landed } = await createStage({
    check: "sh check.sh",
    review: "role:reviewer",
  });
  const model = await startModel();
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  expect(await run(["supervisor", "start"])).toMatchObject({ code: 0 });
  const member = (name, more) => requestMember(lead, box.env, { name, host: "pi", cwd: box.cwd, ...more });
  const env = { SHOP_TOKEN: "made-up-shop-token" };
  await member("api", { cwd: await worktree("api"), permissions: "edit", system: "Keep it small.", env });
  await member("critic", { role: "reviewer" });

  const write = (content) => ["write_file", { path: "orders.txt", content }];
  const look = ["read_file", { path: "orders.txt" }];
  const steps = {
    api: [write("BROKEN"), ["run_check"], write("draft"), ["run_check"], "Built.", write("better"), "Mended."],
    critic: [look, "It is only a draft.\nREJECTED", look, "Good.\n\nAPPROVED"],
  };
  const heard = { api: [], critic: [] };
  model.script = (request) => {
    const name = request.text.includes('You are "critic"') ? "critic" : "api";
    heard[name].push(request.fresh);
    const step = steps[name].shift() ?? "Unexpected.";
    return typeof step === "string" ? step : callBridge(request, ...step);
  };
  const { id } = await board.add({ title: "Add orders" });
  const task = await board.wait(id, { signal: AbortSignal.timeout(120_000) });
  expect(task.state, task.result).toBe("done");

  expect([landed(), git("show", `${into}:orders.txt`), git("status", "--short")]).toEqual([[id], "better", ""]);
  expect(model.requests[0].text).toContain("Keep it small.");
  expect(heard.api[2]).toMatch(/failed.*that file is broken/s);
  expect(heard.api[4]).toContain("passed");
  expect(heard.api[5]).toContain("It is only a draft.");
  expect([heard.critic[1], heard.critic[3]]).toEqual(["draft", "better"]);
  expect(heard.api[5]).not.toContain("task tool");
  expect((await run(["worker", "list", "--json"])).stdout).not.toContain(env.SHOP_TOKEN);
}, 180_000);
