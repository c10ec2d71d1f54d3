import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keep } from "@bridge-harness/keeper";
import { expect, test } from "vitest";
import { newAccount } from "./account.ts";

test("the keeper restarts a process with its key, outlives its own death, and stops it", async () => {
  const { box, attempt, bridge } = await newAccount();
  const file = join(box.root, "starts");
  const module = await box.write(
    join(box.root, "job.cjs"),
    `require("node:fs").appendFileSync(${JSON.stringify(file)}, process.env.ITS_KEY + "\\n"); setInterval(() => {}, 1000);`,
  );
  const starts = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
  const status = async () => JSON.parse((await attempt("keeper", "status", "--json")).stdout);
  const { pid } = await keep(
    { ...box.env, ITS_KEY: "k" },
    { name: "job", title: "the job", module, keys: ["ITS_KEY"] },
  );
  await expect.poll(starts).toBe("k\n");

  const first = await status();
  process.kill(first.pid, "SIGKILL");
  await expect.poll(async () => [undefined, first.pid].includes((await status()).pid)).toBe(false);
  await expect.poll(async () => (await status()).processes).toMatchObject([{ pid, missingKeys: [] }]);
  process.kill(pid, "SIGKILL");
  await expect.poll(starts).toBe("k\nk\n");

  expect(await bridge("keeper", "stop")).toMatch(/Stopped the job\.\s+Stopped the keeper\./);
  expect(await status()).toMatchObject({ running: false, processes: [{ state: "stopped" }] });
  expect((await attempt("keeper", "install")).stderr).toContain("Task Scheduler");
});
