import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { drop, isKept, keep, keptStatus } from "@bridge-harness/keeper";
import { reach } from "@bridge-harness/system/background";
import { until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { askKeeper } from "../../packages/keeper/src/contact.ts";
import { homeWith, keepers } from "./home.ts";

test("runs one process for a row, with only its own keys, through its own death and the keeper's", async () => {
  const { box, job, start, starts } = await homeWith();
  const env = { ...box.env, ITS_KEY: "s3cret", OTHER_KEY: "other", BRIDGE_AGENT_ID: "ann" };
  const options = { ...job, args: ["a b"], cwd: box.cwd, keys: ["ITS_KEY", "UNSET_KEY"] };
  await Promise.all([1, 2, 3].map(() => keep(env, options)));
  const first = await start(1);
  expect(first).toMatchObject({ args: ["a b"], cwd: box.cwd, env: { ITS_KEY: "s3cret" } });
  expect(Object.keys(first.env).filter((name) => ["OTHER_KEY", "BRIDGE_AGENT_ID"].includes(name))).toEqual([]);

  process.kill(first.pid, "SIGKILL");
  const second = await start(2);
  const [{ pid }] = keepers(box);
  process.kill(pid, "SIGKILL");
  await until("its process to start another keeper", () => keepers(box).some((each) => each.pid !== pid));
  await expect.poll(() => keptStatus(box.env, "job")).toMatchObject({ pid: second.pid, missingKeys: [] });
  expect(starts()).toHaveLength(2);
  process.kill(second.pid, "SIGTERM");
  expect((await start(3)).env.ITS_KEY).toBe("s3cret");

  const files = readdirSync(box.bridgeHome, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(files.filter((each) => readFileSync(join(each.parentPath, each.name)).includes("s3cret"))).toEqual([]);
  expect([await drop(box.env, "job"), await drop(box.env, "job")]).toEqual([true, false]);
  expect(box.processes().filter(({ command }) => command.includes("job.mjs"))).toEqual([]);
  await expect.poll(() => keepers(box)).toEqual([]);
});

test("one that finishes leaves the table, after one more run if it was asked for meanwhile", async () => {
  const { box, job, start, starts } = await homeWith('setInterval(() => existsSync("enough") && finish(), 20);');
  await keep(box.env, { ...job, cwd: box.cwd });
  await start(1);
  await keep(box.env, { ...job, cwd: box.cwd });
  await box.write(join(box.cwd, "enough"), "");
  await until("it to leave the table", () => !isKept(box.env, "job"));
  expect(starts()).toHaveLength(2);
});

test("a newer version replaces an older process only once that is idle, and an older one changes nothing", async () => {
  const { box, job, start, starts } = await homeWith('busyWhile(() => !existsSync("idle"));');
  await keep(box.env, { ...job, cwd: box.cwd });
  await start(1);
  const row = JSON.parse(readFileSync(join(box.bridgeHome, "keeper", "table", "job.json"), "utf8"));
  const keepAs = async (change) => {
    const request = { op: "keep", watch: row.variables, env: row.variables, row: { ...row, ...change } };
    const { status, contact } = await askKeeper(box.env, request);
    contact.close();
    return status.processes[0];
  };
  expect(await keepAs({ release: "99.0.0" })).toMatchObject({ pid: starts()[0].pid, version: row.release });
  await box.write(join(box.cwd, "idle"), "");
  expect(await keepAs({ module: "/gone.js" })).toMatchObject({ state: "running", version: "99.0.0" });
  await start(2);
});

test("runs nothing for a caller that can reach its socket but not write to the home", async () => {
  const { box, job } = await homeWith();
  await keep(box.env, job);
  const [contact] = await reach(box.bridgeHome, ({ name }) => name === "keeper");
  box.defer(() => contact.close());
  await expect(contact.ask({ op: "drop", name: "job", ticket: "guess" })).rejects.toThrow("can write to its home");
  expect(isKept(box.env, "job")).toBe(true);
});

test("a command replaces an older keeper, and what that kept runs on", async () => {
  const { box, job, run } = await homeWith();
  const { pid } = await keep(box.env, job);
  const [older] = keepers(box);
  const folder = join(box.bridgeHome, "background");
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".json"))) {
    const record = JSON.parse(readFileSync(join(folder, name), "utf8"));
    if (record.name === "keeper") await box.write(join(folder, name), { ...record, version: "0.0.9" });
  }
  expect(await run(["agents"])).toMatchObject({ code: 0 });
  await expect.poll(() => keepers(box).map((each) => each.pid === older.pid)).toEqual([false]);
  expect(await keptStatus(box.env, "job")).toMatchObject({ state: "running", pid });
});
