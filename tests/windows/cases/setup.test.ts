import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, newAccount, startServer } from "./account.ts";

test("setup runs twice, also as an upgrade under a running agent, and uninstall leaves nothing", async () => {
  const { box, attempt, bridge } = await newAccount();
  const mine = '{\r\n  // mine\r\n  "mcpServers": {}\r\n}\r\n';
  const settings = await box.write(".cursor/mcp.json", mine);
  await bridge("setup", "cursor");
  const written = readFileSync(settings, "utf8");
  const { command, args, env } = JSON.parse(written.replace("// mine", "")).mcpServers.bridge;
  const start = (name) => startServer(box, [command, ...args], { ...env, BRIDGE_AGENT_ID: name });
  const bob = await start("bob");
  await bob.call("whoami");

  // The copy is made to look like another version's, while the broker has its native library loaded.
  const shelves = join(box.bridgeHome, "adapters");
  const current = join(shelves, readdirSync(shelves)[0], "current");
  await box.write(join(current, ".mirror-of"), "0.0.1-older");
  await box.write(args[0], "throw new Error('older');");
  await bridge("setup", "cursor");
  expect(readFileSync(settings, "utf8")).toBe(written);
  const alice = await start("alice");
  await alice.call("send", { to: "bob", message: "after the upgrade" });
  expect(await bob.call("read", { wait: 20 })).toContain("after the upgrade");

  for (const { server } of [alice, bob]) await server.kill();
  expect(await bridge("uninstall")).toContain("Stopped the embedded broker");
  expect(readFileSync(settings, "utf8")).toBe(mine);
  expect(existsSync(shelves) ? readdirSync(shelves) : []).toEqual([]);
  expect((await attempt("broker", "status")).stdout).toContain("Not running");
});

test("Gemini CLI gets the tools and no hooks, and the roster says why mail does not wake it", async () => {
  const { box, bridge } = await newAccount();
  await bridge("setup", "gemini");
  const extension = join(box.home, ".gemini", "extensions", "bridge-harness");
  expect(existsSync(join(extension, "hooks"))).toBe(false);
  const { command, args } = json(join(extension, "gemini-extension.json")).mcpServers["bridge-harness"];
  const gemini = await startServer(box, [command, ...args], { BRIDGE_AGENT_ID: "gem" });
  await gemini.call("whoami");
  expect(await bridge("send", "--to", "gem", "for Gemini")).toContain("Windows");
  expect(await gemini.call("read")).toContain("for Gemini");
});

test("what needs a Unix terminal is refused, with the reason", async () => {
  const { attempt } = await newAccount();
  expect(await attempt("wrap", "node")).toMatchObject({ code: 1, stderr: expect.stringMatching(/Windows.*WSL/) });
});
