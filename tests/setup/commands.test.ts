import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyPackage } from "@bridge-harness/install/internal";
import { openTerminal } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { cli, cliFolder, deliverThrough, newAccount, snapshot } from "./account.ts";

const servers = (path) => JSON.parse(readFileSync(path, "utf8")).mcpServers;

describe("setup", () => {
  test("says what it changed, a dry run says the same and changes nothing, and uninstall takes it back", async () => {
    const box = await newAccount();
    const dry = await box.bridge("setup", "Cursor", "--dry-run");
    expect(dry.stdout).toContain("would add ~/.cursor/mcp.json: mcpServers.bridge");
    expect(snapshot(box)).toEqual({});
    expect(existsSync(box.bridgeHome)).toBe(false);

    expect((await box.bridge("setup", "cursor")).stdout).toContain("added ~/.cursor/mcp.json: mcpServers.bridge");
    expect((await box.bridge("setup", "cursor", "--project")).stdout).toContain("added ./.cursor/mcp.json");
    expect((await box.bridge("uninstall")).stdout).toContain(`cursor is still set up in ${box.cwd}`);
    expect((await box.bridge("uninstall", "cursor", "--project")).code).toBe(0);
    expect(snapshot(box)).toEqual({});
  });

  test("an install made through npx, in a home with a space, works once the cache is cleared", async () => {
    const box = await newAccount();
    const cache = join(box.home, ".npm", "_npx");
    await copyPackage(`file://${cliFolder}/package.json`, cache);
    await box.run(["node", join(cache, "node_modules/@bridge-harness/cli/dist/bin/setup.js"), "cursor"]);
    rmSync(cache, { recursive: true });
    await deliverThrough(box, servers(join(box.home, ".cursor/mcp.json")).bridge, cli);
  });

  test("with no name and no terminal it asks for a choice, and one bad host does not stop the others", async () => {
    const box = await newAccount();
    const broken = await box.write(".cursor/mcp.json", "{ oops");
    await box.write(".openharness/mcp.json", "");
    expect(await box.bridge("setup")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cursor, openharness"),
    });
    expect(await box.bridge("setup", "--all")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("OpenHarness is set up"),
      stderr: expect.stringContaining(broken),
    });
  });

  test("in a terminal, the person picks from the hosts that are found", async () => {
    const box = await newAccount();
    await box.write(".cursor/mcp.json", {});
    await box.write(".openharness/mcp.json", {});
    const terminal = await openTerminal(box, ["sh", "-c", '"$@"; read _', "sh", ...cli, "setup"]);
    await terminal.shown("OpenHarness");
    await terminal.keys("Space", "Enter");
    await terminal.shown("OpenHarness is set up");
    expect(servers(join(box.home, ".cursor/mcp.json"))).toBeUndefined();
  });

  test("an unknown name lists the known ones, and nothing is set up", async () => {
    const box = await newAccount();
    expect((await box.bridge("setup", "cursor", "curser")).stderr).toMatch(
      /UNKNOWN_HOST: no host "curser".*cline, cursor/,
    );
    expect(snapshot(box)).toEqual({});
  });

  test("an adapter from another package is set up by name, and outlives that package", async () => {
    const box = await newAccount();
    const folder = join(box.cwd, "node_modules", "acme-bridge");
    await box.write(join(folder, "package.json"), { name: "acme-bridge", type: "module", exports: "./index.js" });
    await box.write(
      join(folder, "index.js"),
      `export const adapters = [{
        name: "acme", title: "Acme", module: import.meta.url, files: ({ root }) => ({ folder: root + "/.acme" }),
        install: ({ files }) => [{ kind: "json", path: files.folder + "/config.json", at: ["bridge"], value: true }],
        check: async () => [{ status: "failure", message: "Acme ignores the entry", remedy: "Enable plugins." }],
      }];`,
    );
    expect((await box.bridge("setup", "./node_modules/acme-bridge", "--dry-run")).stdout).toContain(
      "Acme would be set up",
    );
    expect((await box.bridge("setup", "acme-bridge")).stdout).toContain("added ~/.acme/config.json: bridge");
    rmSync(join(box.cwd, "node_modules"), { recursive: true });
    expect(await box.bridge("doctor")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("✗ Acme ignores the entry\n    Enable plugins."),
    });
    await box.bridge("uninstall", "acme");
    expect(snapshot(box)).toEqual({});
  });
});

test("skills installs for the hosts found, and overwrites an edited copy only with --force", async () => {
  const box = await newAccount();
  await box.addCommand("copilot", ["true"]);
  const skill = join(box.home, ".copilot/skills/agent-bridge/SKILL.md");
  await box.run(["node", join(cliFolder, "dist/bin/skills.js"), "--all"]);
  const original = readFileSync(skill, "utf8");
  expect(original).toMatch(/^---\nname: agent-bridge\ndescription: .{1,1024}\n---\n/);

  appendFileSync(skill, "Mine.\n");
  expect((await box.bridge("skills", "copilot")).stdout).toMatch(/kept .*--force/);
  expect(readFileSync(skill, "utf8")).toBe(`${original}Mine.\n`);
  await box.bridge("skills", "copilot", "--force");
  expect(readFileSync(skill, "utf8")).toBe(original);
  await box.bridge("skills", "--all", "--remove");
  expect(snapshot(box)).toEqual({});
});

test("OpenHarness gets the skill with the command without which it loads none", async () => {
  const box = await newAccount();
  await box.bridge("setup", "openharness");
  expect(readFileSync(join(box.home, ".openharness/skills/agent-bridge.md"), "utf8")).toMatch(
    /^---\nname: agent-bridge\ncommand: \/agent-bridge\ndescription: .+\n---\n/,
  );
});

test("the demo shows each agent woken in turn, ignores the person's broker and leaves nothing behind", async () => {
  const box = await newAccount();
  const { stdout } = await box.run([...cli, "demo"], { env: { BRIDGE_BROKER: "no-such-broker" } });
  expect(stdout.match(/\w+ → \w+|\w+ wakes/g).join()).toBe(
    "alice → bob,bob wakes,bob → alice,alice wakes,".repeat(2).slice(0, -1),
  );
  expect(new Set(stdout.match(/process \d+/g)).size).toBe(2);
  expect(stdout).toMatch(
    /scripted task.*carol is handed.*carol is killed.*dave is handed.*begun before.*is done: Added/s,
  );
  expect(stdout).toMatch(/scripted builder.*check fails.*is 25, not 20.*mends.*lands on team\/demo: \w+ Add 20% tax/s);
  expect(stdout).toContain("No host was found");
  expect(existsSync(box.bridgeHome)).toBe(false);
  await expect.poll(() => box.processes()).toEqual([]);
});
