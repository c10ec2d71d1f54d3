import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { createWorld } from "../core/world.ts";
import { checkout, provideRelease, releases } from "./releases.mjs";

test("a shallow clone is told how to get a release, and nothing half built is kept", async () => {
  const { box } = await createWorld();
  const [clone, tools] = [join(box.root, "clone"), join(box.root, "tools")];
  await box.write(".gitconfig", "[safe]\ndirectory = *\n");
  const cloned = await box.run(["git", "clone", "--bare", "--depth=1", pathToFileURL(checkout).href, clone]);
  expect(cloned.code, cloned.stderr).toBe(0);
  vi.stubEnv("BRIDGE_TEST_TOOLS", tools);
  onTestFinished(() => vi.unstubAllEnvs());

  await expect(provideRelease(releases[0], clone)).rejects.toThrow(/release 0\.1\.0 .*`git fetch --unshallow`/s);
  expect(readdirSync(tools)).toEqual([]);
});
