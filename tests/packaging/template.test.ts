import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { provideProgram } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli } from "../setup/account.ts";
import { checkout, freshMachine, must } from "./machine.ts";

let machine: Awaited<ReturnType<typeof freshMachine>>;
let copy: string;

// These are the steps of "An adapter" in CONTRIBUTING.md.
beforeAll(async () => {
  machine = await freshMachine();
  await machine.addCommand("tmux", [await provideProgram("tmux")]);
  const packed = join(machine.root, "packed");
  const { packageManager } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  const filters = ["--filter-prod", "@bridge-harness/cli...", "--filter", "@bridge-harness/testing"];
  await must(machine, ["npx", "--yes", packageManager, ...filters, "pack", "--pack-destination", packed], {
    cwd: checkout,
  });

  copy = join(machine.root, "my-adapter");
  cpSync(join(checkout, "templates", "adapter"), copy, { recursive: true });
  await must(machine, ["npm", "install", ...readdirSync(packed).map((file) => join(packed, file))], { cwd: copy });
  await must(machine, ["npm", "run", "build"], { cwd: copy });
});
afterAll(() => machine?.close());

test("the template, built outside the repository against the tarballs, passes the adapter suite", async () => {
  const report = join(machine.root, "report.json");
  await must(machine, ["npx", "vitest", "run", "--reporter=default", "--reporter=json", `--outputFile=${report}`], {
    cwd: copy,
  });
  const { numPassedTests, numTotalTests } = JSON.parse(readFileSync(report, "utf8"));
  expect(numTotalTests).toBeGreaterThanOrEqual(17);
  expect(numPassedTests).toBe(numTotalTests);
});

test("it is set up by its package's name, and then known by its host's", async () => {
  await machine.write(join(machine.cwd, "package.json"), {});
  await must(machine, ["npm", "install", "--offline", copy]);
  const plugin = join(machine.home, ".tiny", "plugins", "bridge-harness.mjs");

  await must(machine, [...cli, "setup", "bridge-harness-tiny"]);
  expect(readFileSync(plugin, "utf8")).toContain(machine.bridgeHome);
  await must(machine, ["node", plugin]);

  await must(machine, [...cli, "uninstall", "tiny"], { cwd: machine.home });
  expect(existsSync(plugin)).toBe(false);
});
