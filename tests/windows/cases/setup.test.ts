import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, main, newAccount, startServer } from "./account.ts";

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

test("Codex, Gemini CLI and Qwen Code get the tools and no hooks, and a sender is told why mail does not wake them", async () => {
  const { box, bridge } = await newAccount();
  await bridge("setup", "codex", "gemini", "qwen");
  const serverIn = (host) => {
    const extension = join(box.home, `.${host}`, "extensions", "bridge-harness");
    expect(existsSync(join(extension, "hooks"))).toBe(false);
    return Object.values(json(join(extension, `${host}-extension.json`)).mcpServers)[0];
  };
  const toml = readFileSync(join(box.home, ".codex", "config.toml"), "utf8");
  const setting = (key) => JSON.parse(new RegExp(`^${key} = (.*)`, "m").exec(toml)[1]);
  const codex = { command: setting("command"), args: setting("args") };
  // This process stands where a Qwen Code in a terminal would.
  await box.write(`.qwen/sessions/${process.pid}.json`, { sessionId: "on-screen" });
  const sender = await startServer(box, ["node", main, "mcp"], { BRIDGE_AGENT_ID: "sender" });

  for (const [name, { command, args }] of Object.entries({
    codex,
    gemini: serverIn("gemini"),
    qwen: serverIn("qwen"),
  })) {
    const { call } = await startServer(box, [command, ...args], { BRIDGE_AGENT_ID: name });
    await call("whoami");
    expect(await sender.call("send", { to: name, message: `for ${name}` })).toContain("on Windows");
    expect(await call("read")).toContain(`for ${name}`);
  }
});

test("what needs a Unix terminal is refused, with the reason", async () => {
  const { attempt } = await newAccount();
  expect(await attempt("wrap", "node")).toMatchObject({ code: 1, stderr: expect.stringMatching(/Windows.*WSL/) });
});
