import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { stage } from "../workers/stage.ts";

async function watchLoading() {
  const { box, ok } = await stage();
  const log = join(box.root, "loaded.txt");
  await box.write(
    "hooks.mjs",
    `import { appendFileSync } from "node:fs";
    export function load(url, context, next) {
      appendFileSync(${JSON.stringify(log)}, url + "\\n");
      return next(url, context);
    }`,
  );
  const register = await box.write(
    "register.mjs",
    'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  );
  async function urlsLoadedBy(...args) {
    await rm(log, { force: true });
    await ok(args, { env: { NODE_OPTIONS: `--import=${pathToFileURL(register)}` }, input: "" });
    const loaded = await readFile(log, "utf8");
    expect(loaded).toContain("/packages/cli/dist/main.js");
    return loaded.split("\n");
  }
  return urlsLoadedBy;
}

test("the MCP server loads only what lists its tools until a client has it join", async () => {
  const urlsLoadedBy = await watchLoading();
  const urls = await urlsLoadedBy("mcp");
  const packages = new Set(urls.flatMap((url) => /packages\/([^/]+)\/dist\//.exec(url)?.[1] ?? []));
  expect([...packages].sort()).toEqual(["cli", "core", "kit", "mcp", "shell", "system"]);
});

test("an agent that counts nothing and has no budget loads neither the counting nor the price list", async () => {
  const urls = (await (await watchLoading())("read")).join("\n");
  expect(urls).toContain("/packages/usage/dist/feature");
  expect(urls).not.toMatch(/genai-prices|usage\/dist\/(meter|internal)/);
});

test("no other command loads the agent, and only a terminal loads its interface", async () => {
  const urlsLoadedBy = await watchLoading();
  /** The code of the agent's package that a command loads. */
  async function loadedBy(...args) {
    const files = (await urlsLoadedBy(...args)).filter((url) => url.includes("/packages/agent/"));
    return (await Promise.all(files.map((url) => readFile(new URL(url), "utf8")))).join("");
  }

  for (const args of [["--help"], ["mcp"], ["agents"]]) expect(await loadedBy(...args)).toBe("");
  // These few lines name the backend, and import nothing until its first turn.
  expect((await loadedBy("worker", "list")).length).toBeLessThan(1000);
  const once = await loadedBy("agent", "-p", "Hi.");
  expect([once.includes("function answerOnce"), once.includes("react-reconciler")]).toEqual([true, false]);
});
