import { existsSync, readFileSync, statSync } from "node:fs";
import { join as path } from "node:path";
import { drop, keep, logOf } from "@bridge-harness/keeper";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { expect, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { createWorld } from "../core/world.ts";
import { key, stage } from "../workers/stage.ts";
import { homeWith, keepers } from "./home.ts";

const kit = new URL("../../packages/kit/dist/index.js", import.meta.url);
const needsOf = async (run, options?) => JSON.parse((await run(["status", "--json"], options)).stdout).needs;

test.for(brokers)(
  "on $name, the death of the last agent in mid-task is told, listed and frees the task",
  async ({ start }) => {
    const { box, run } = await createWorld();
    await start(box);
    const file = path(box.root, "told");
    await box.write(path(box.bridgeHome, "settings.json"), {
      notify: { command: `cat >> ${file}` },
      limits: { taskGraceSeconds: 3 },
    });
    const program = `const agent = await (await import("${kit}")).connect({ id: "bob", role: "builder" });
    const waker = agent.wakeWith({ deliver: (batch) => { waker.status("busy"); console.log("working"); } });
    console.log("ready");`;
    const bob = box.spawn([process.execPath, "--input-type=module", "-e", program]);
    await bob.printed(/ready/);
    expect(await run(["task", "add", "--to", "role:builder", "Build it"])).toMatchObject({ code: 0 });
    await bob.printed(/working/);
    await bob.kill("SIGKILL");

    const told = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
    const stuck = () => told().flatMap((line) => JSON.parse(line).events.filter(({ kind }) => kind === "stuck-task"));
    await expect.poll(stuck, { timeout: 60_000 }).toMatchObject([{ about: "t1", agent: { name: "bob" } }]);
    const status = async () => JSON.parse((await run(["status", "--json"])).stdout);
    await expect
      .poll(async () => (await status()).tasks)
      .toMatchObject([{ state: "open", note: expect.stringContaining("died") }]);
    expect((await status()).needs).toContainEqual(expect.objectContaining({ id: stuck()[0].id }));
  },
);

test("a task that nothing will move is a need with no keeper running, and one that will move is not", async () => {
  const { box, join, observe } = await createWorld();
  const [lead, gone, builder] = [await join("lead"), await join("gone"), await join("builder", { role: "builder" })];
  await gone.close();
  const board = lead.feature(tasks);
  await board.add({ id: "held", title: "a", to: "role:builder" });
  await board.add({ id: "behind", title: "b", to: "role:builder" });
  await builder.feature(tasks).take();
  await board.add({ id: "unfit", title: "c", to: "role:painter" });
  await board.add({ id: "named", title: "d", to: "gone" });
  const summaries = async (laterMs) => {
    const roster = await observe().agents({ all: true });
    const bridge = observe();
    const records = (name, schema) => bridge.recordsOf(tasks, name, schema);
    return (await tasks.inspect({ now: Date.now() + laterMs, roster, records })).map(({ summary }) => summary).sort();
  };
  expect(await summaries(0)).toEqual([]);
  expect(await summaries(31_000)).toEqual(["Task named is for gone, which is offline", "Task unfit fits no agent"]);

  for (const id of ["behind", "unfit"]) await board.cancel(id);
  await board.add({ id: "blocked", title: "e", after: ["unfit"] });
  for (const id of ["held", "named"]) await board.cancel(id);
  expect(await summaries(31_000)).toEqual(["Task blocked cannot begin: it comes after unfit, which was cancelled"]);
  expect(keepers(box)).toEqual([]);
});

test("a process that keeps failing is a need until it is dropped, and its log is capped", async () => {
  const { box, job, run } = await homeWith('console.error("x".repeat(600_000), "no luck"); process.exit(3);');
  await keep(box.env, job);
  const need = { kind: "stopped", summary: "The job keeps failing", detail: "it exited with code 3" };
  await expect
    .poll(() => needsOf(run))
    .toMatchObject([{ ...need, remedy: expect.stringContaining("keeper logs job") }]);
  expect((await run(["keeper", "logs", "job"])).stdout).toMatch(/no luck\n$/);
  expect(statSync(logOf(box.env, "job")).size).toBeLessThan(1_700_000);
  expect(existsSync(`${logOf(box.env, "job")}.old`)).toBe(true);
  expect(await run(["keeper", "logs", "jbo"])).toMatchObject({ stderr: expect.stringContaining("keeper, job") });
  await drop(box.env, "job");
  expect(await needsOf(run)).toEqual([]);
});

test("a killed supervisor comes back; after a reboot its key is a need; once stopped, the remedy names it", async () => {
  const { box, run, ok, json } = await stage();
  await ok(["worker", "add", "rev", "--host", "model"]);
  const { pid } = await json("supervisor", "status");
  process.kill(pid, "SIGKILL");
  await until(
    "another supervisor",
    async () => (JSON.parse((await run(["supervisor", "status", "--json"])).stdout).pid ?? pid) !== pid,
  );

  // As after a reboot, the table is all that is left. Another account's key is not taken for the one that it had.
  await ok(["keeper", "stop"]);
  expect(await run(["keeper", "status"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/supervisor +stopped/),
  });
  const remedy = expect.stringMatching(/OPENAI_API_KEY.*keeper start/);
  expect(await needsOf(run, { env: { OPENAI_API_KEY: "another" } })).toMatchObject([{ kind: "stopped", remedy }]);
  expect(box.env.OPENAI_API_KEY).toBe(key);
  expect(await ok(["keeper", "start"])).toMatch(/supervisor +running/);
  expect(await needsOf(run)).toEqual([]);
  await expect.poll(() => json("worker", "list")).toMatchObject([{ status: "idle" }]);

  await ok(["supervisor", "stop"]);
  const ann = await (await import("@bridge-harness/kit")).connect({ env: box.env, id: "ann" });
  box.defer(() => ann.close());
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 120_000);
  await ann.send("rev", "Anyone?").finally(() => earlier.mockRestore());
  const stuck = { kind: "stuck-mail", remedy: expect.stringContaining("bridge-harness supervisor start") };
  await expect.poll(() => needsOf(run)).toMatchObject([stuck]);
});
