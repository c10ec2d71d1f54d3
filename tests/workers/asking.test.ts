import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { until } from "@bridge-harness/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { runTurn } from "../../packages/workers/src/turn.ts";
import { scriptCalls, stage } from "./stage.ts";

test("a worker that asks runs the command that its person allows, and is told why another was refused", async () => {
  const { box, model, ok, json } = await stage();
  const commands = ["echo allowed >> ran.txt", "echo denied >> ran.txt"];
  const results = scriptCalls(
    model,
    commands.map((command) => ["run_command", { command }]),
  );
  await ok(["worker", "add", "api", "--host", "model", "--permissions", "edit", "--ask"]);
  const asked = ok(["ask", "--to", "api", "--timeout", "200", "Go."]);
  const needOf = (command) =>
    until(command, async () => (await json("status")).needs.find(({ dialog }) => dialog?.request.command === command));
  await ok(["approve", "api", "--id", (await needOf(commands[0])).id]);
  await needOf(commands[1]);
  await ok(["deny", "api", "Not today."]);
  expect(await asked).toContain("Done.");
  expect(results).toEqual([expect.stringContaining("succeeded"), expect.stringContaining("Not today.")]);
  expect(await readFile(join(box.cwd, "ran.txt"), "utf8")).toBe("allowed\n");
});

test("the time that a turn waits for its person is added to its timeout", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let signal: AbortSignal;
  const run = (turn) => {
    ({ signal } = turn);
    return new Promise((_, reject) => signal.addEventListener("abort", reject));
  };
  const options = { prompt: "Go.", env: {}, timeoutSeconds: 10, waitedMs: () => 60_000 };
  const ended = expect(runTurn({ name: "slow", run }, options)).rejects.toThrow("TIMEOUT");
  await vi.advanceTimersByTimeAsync(69_000);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(2000);
  await ended;
});
