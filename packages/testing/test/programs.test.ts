import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../src/index.ts";

const entry = new URL("../dist/index.js", import.meta.url).href;

async function machine() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const cache = join(box.root, "tools");
  const provide = (call, env = {}) =>
    box.run(["node", "--input-type=module", "-e", `console.log(await (await import("${entry}")).${call})`], {
      env: { BRIDGE_TEST_TOOLS: cache, npm_config_offline: "true", ...env },
    });
  return { box, cache, provide };
}

test("a program that cannot be installed is an error that names the commands that would", async () => {
  const { box, provide } = await machine();
  const { code, stderr } = await provide(`provideProgram("zellij")`, { PATH: box.bin });
  expect(code).toBe(1);
  expect(stderr).toMatch(/need zellij.*brew install zellij.*micromamba create/s);
});

test("installers that race end up with one copy, and one that fails leaves nothing", async () => {
  const { box, cache, provide } = await machine();
  const install = () => provide(`provideNpmCommand("hello", "hello", "1.0.0")`);
  // npm is offline, with an empty cache.
  expect(await install()).toMatchObject({ code: 1 });
  expect(await readdir(cache)).toEqual([]);

  // This npm finishes only once all three have begun.
  await box.addCommand("npm", [
    "sh",
    "-c",
    'touch ~/$$; until [ "$(ls ~ | wc -l)" -ge 3 ]; do sleep 0.1; done; touch done',
  ]);
  const outcomes = await Promise.all([install(), install(), install()]);
  const command = join(cache, "hello-1.0.0/node_modules/.bin/hello");
  expect(outcomes.map(({ stdout }) => stdout.trim())).toEqual([command, command, command]);
  expect(await readdir(cache)).toEqual([expect.stringMatching(/^\.hello-1\.0\.0-/), "hello-1.0.0"]);
  expect(await readdir(join(cache, "hello-1.0.0"))).toContain("done");
});
