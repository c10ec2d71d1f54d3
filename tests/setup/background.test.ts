import { join } from "node:path";
import { provideProgram, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { newAccount } from "./account.ts";

test("uninstall with no name stops what runs in the background, and a name or a dry run stops nothing", async () => {
  const box = await newAccount();
  const running = () => box.processes().map(({ pid }) => pid);
  await box.write(join(box.bridgeHome, "settings.json"), { notify: { command: "true" } });
  const model = await startModel(() => "Done.");
  box.defer(() => model.close());
  box.env.OPENAI_BASE_URL = `${model.url}/v1`;
  expect(await box.bridge("setup", "cursor")).toMatchObject({ code: 0 });
  expect(await box.bridge("worker", "add", "clerk", "--host", "model", "--model", "scripted")).toMatchObject({
    code: 0,
  });
  const before = running();

  expect((await box.bridge("uninstall", "cursor")).stdout).not.toContain("Stopped");
  expect((await box.bridge("uninstall", "--dry-run")).stdout).toContain("Would stop the embedded broker.");
  expect(running()).toEqual(before);

  const { code, stdout } = await box.bridge("uninstall");
  expect(code).toBe(0);
  expect(stdout.match(/^Stopped .*/gm).sort()).toEqual([
    "Stopped the embedded broker.",
    "Stopped the keeper.",
    "Stopped the supervisor of workers.",
  ]);
  await expect.poll(() => box.processes()).toEqual([]);
});

test("uninstall stops the nats-server that the bridge started", async () => {
  const box = await newAccount();
  await box.addCommand("nats-server", [await provideProgram("nats-server")]);
  box.env.BRIDGE_BROKER = "nats";
  expect(await box.bridge("agents")).toMatchObject({ code: 0 });
  expect((await box.bridge("uninstall")).stdout).toContain("Stopped the local nats-server.");
  await expect.poll(() => box.processes()).toEqual([]);
});
