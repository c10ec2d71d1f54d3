import { join } from "node:path";
import { requestWorker } from "@bridge-harness/headless";
import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { callBridge, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { entryOf } from "../core/world.ts";
import { stage } from "../workers/stage.ts";

test("a worker in an endless turn is stopped by its budget, everything says why, and a raise lets it finish", async () => {
  const { box, model, run, ok, json } = await stage();
  const add = ["worker", "add", "rev", "--host", "model", "--model", "scripted", "--budget", "$1"];
  expect((await run(add)).stderr).toContain("NO_PRICE");
  await box.write(join(box.bridgeHome, "settings.json"), { prices: { scripted: { input: 3000, output: 0 } } });
  await ok(add);
  const peer = await connect({ env: box.env, name: "peer", cwd: box.cwd, team: "shop" });
  box.defer(() => peer.close());
  const board = peer.feature(tasks);
  model.script = (request) => callBridge(request, "list_agents");
  await board.add({ title: "Look around", to: "rev" });
  await until("rev to be stopped", async () => {
    const { status, reason } = await entryOf(peer, "rev");
    return status === "idle" && reason?.includes("budget of $1.00 is spent");
  });
  expect(await ok(["task", "add", "--to", "rev", "One more"])).toContain('It waits for "rev": its budget of $1.00');
  expect(await ok(["status"])).toMatch(/The budget of rev is spent.*\n.*`bridge-harness budget rev [\d.]+ dollars`/);

  model.script = () => "Done.";
  await ok(["budget", "rev", "1000"]);
  await model.requested(({ fresh }) => /Look around.*You began on this before/s.test(fresh));
  for (const id of ["t1", "t2"]) expect(await board.wait(id)).toMatchObject({ state: "done", attempts: 1 });
  expect(await json("worker", "list")).toMatchObject([{ budgetDollars: 1000 }]);

  await peer.ask(`id:${await requestWorker(peer, box.env, { name: "scout", host: "model" })}`, "Hello.");
  await ok(["budget", "team:shop", "1 token"]);
  await peer.ask("scout", "Again.");
  expect(await json("budget", "team:shop")).toMatchObject([{ spent: { tokens: 110 } }]);
});
