import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startWindows } from "./wine.mjs";

test("the cases for Windows and the embedded broker's suite pass under Wine", { timeout: 1_200_000 }, async () => {
  const windows = await startWindows();
  onTestFinished(() => windows.close(), 120_000);
  expect(await windows.bridge("send", "--to", "user", "Into a file.")).toMatchObject({ code: 0 });
  expect(await windows.bridge("read")).toMatchObject({ code: 0, output: expect.stringContaining("Into a file.") });
  await windows.bridge("broker", "stop");
  const { code, output } = await windows.vitest("--reporter=verbose", "--reporter=json", "--outputFile=report.json");
  console.log(output);
  expect(code).toBe(0);
  const report = JSON.parse(readFileSync(join(windows.copy, "report.json"), "utf8"));
  expect(report.testResults.map(({ name }) => name.split("/").at(-1)).sort()).toEqual([
    "broker.test.ts",
    "conformance.test.ts",
    "keeper.test.ts",
    "programs.test.ts",
    "setup.test.ts",
  ]);
  expect(report.numPassedTests).toBe(report.numTotalTests);
});
