import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInAdapters } from "../../packages/cli/src/hosts.ts";
import { released } from "../compatibility/released.ts";
import { cli, newAccount, snapshot } from "./account.ts";

const movable = (await builtInAdapters()).filter(({ accountVariables }) => accountVariables);

async function twoAccounts() {
  const box = await newAccount();
  const folder = join(box.home, "at work");
  const env = { CLAUDE_CONFIG_DIR: folder };
  const has = (config) => existsSync(join(config, "skills", "bridge-harness", ".mcp.json"));
  return {
    box,
    folder,
    env,
    atWork: (...args) => box.run([...cli, ...args], { env }),
    connected: () => [has(join(box.home, ".claude")), has(folder)],
  };
}

test("a second account of any host leaves the first as it was, and doctor and uninstall know both", async () => {
  const box = await newAccount();
  const names = movable.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["claude-code", "codex", "gemini", "opencode", "pi", "omp", "copilot", "qwen", "cline"]),
  );
  const untouched = snapshot(box);
  await box.bridge("setup", ...names);
  const first = snapshot(box);

  // Pi and omp read one variable, and so share that folder.
  const variables = movable.map(({ accountVariables }) => accountVariables[0]);
  const env = Object.fromEntries(variables.map((name) => [name, join(box.home, `second ${name}`)]));
  expect(await box.run([...cli, "setup", ...names], { env })).toMatchObject({ code: 0 });
  expect(snapshot(box)).toMatchObject(first);
  for (const folder of Object.values(env)) expect(readdirSync(folder)).not.toEqual([]);

  const rows = JSON.parse((await box.bridge("doctor", "--json")).stdout);
  expect(rows.filter(({ message }) => /missing|not what setup|out of date/.test(message))).toEqual([]);
  for (const name of names) {
    const own = rows.filter(({ section, message }) => section.split(" ")[0] === name && message.endsWith("and loads"));
    expect(own.map(({ section }) => section)).toEqual([name, expect.stringContaining("second ")]);
  }

  expect((await box.bridge("uninstall")).code).toBe(0);
  expect(snapshot(box)).toEqual(untouched);
  expect(readdirSync(join(box.bridgeHome, "adapters"))).toEqual([]);
});

test("the variable chooses the account for uninstall, for the skill and in doctor's remedy", async () => {
  const { box, folder, atWork, connected } = await twoAccounts();
  await atWork("setup", "claude");
  await box.bridge("setup", "claude");
  const again = await box.run([...cli, "setup", "claude"], { env: { CLAUDE_CONFIG_DIR: `${folder}/` } });
  expect(again.stdout).toContain("is up to date");

  await box.write(join(folder, "settings.json"), {});
  expect((await box.bridge("doctor")).stdout).toContain(
    `CLAUDE_CONFIG_DIR='${folder}/' bridge-harness setup claude-code`,
  );

  expect((await atWork("uninstall", "claude")).stdout).toContain(`still set up in ${join(box.home, ".claude")}`);
  expect((await atWork("uninstall", "claude")).stdout).toContain(`is not set up in ${folder}`);
  expect(connected()).toEqual([true, false]);

  await box.bridge("skills", "claude");
  await atWork("skills", "claude");
  await atWork("skills", "claude", "--remove");
  expect([join(box.home, ".claude"), folder].map((each) => existsSync(join(each, "skills/agent-bridge")))).toEqual([
    true,
    false,
  ]);
});

test("an account that the first release set up stays beside a new one, is updated in place, and is taken back", async () => {
  const { box, env, atWork, connected } = await twoAccounts();
  await (await released()).run(box, ["setup", "claude"], { env });
  await box.bridge("setup", "claude");
  expect(connected()).toEqual([true, true]);
  expect((await box.bridge("doctor")).stdout).toContain("it was set up in another folder");

  expect(await atWork("setup", "claude")).toMatchObject({ code: 0, stdout: expect.stringContaining("updated") });
  expect(readdirSync(join(box.bridgeHome, "installs"))).toHaveLength(2);
  await box.bridge("uninstall", "claude");
  expect(snapshot(box)).toEqual({});
});
