import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hosts, prepareHost, startHost, startModel } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagesIn } from "../layout/imports.ts";
import { cli } from "../setup/account.ts";
import { checkout, freshMachine, must } from "./machine.ts";
import { startRegistry } from "./registry.mjs";

const { packageManager } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));

let publisher: Awaited<ReturnType<typeof freshMachine>>;
let registry: string;
beforeAll(async () => {
  publisher = await freshMachine();
  registry = await startRegistry(publisher);
  // The registry asks for no account, but pnpm publishes only with a token.
  await publisher.write(".npmrc", `@bridge-harness:registry=${registry}\n${registry.slice(5)}:_authToken=made-up\n`);
  const publish = ["publish", "--recursive", "--access", "public", "--no-git-checks", "--registry", registry];
  await must(publisher, ["npx", "--yes", packageManager, ...publish], { cwd: checkout });
});
afterAll(() => publisher?.close());

test("every package is published, and asks for versions that a registry has", async () => {
  for (const { name, version } of packagesIn(checkout)) {
    const { versions } = await (await fetch(new URL(name, registry))).json();
    expect(Object.keys(versions), name).toEqual([version]);
    expect(JSON.stringify(versions[version].dependencies ?? {}), name).not.toMatch(/workspace:|catalog:/);
  }
});

test.each([
  ["npx", ["npx", "--yes", "@bridge-harness/pi", "setup"]],
  ["pi install", ["pi", "install", "npm:@bridge-harness/pi"]],
])("%s gets one adapter by name into an empty home, and mail wakes its host", async (_, install) => {
  const box = await freshMachine();
  onTestFinished(() => box.close());
  await box.write(".npmrc", `@bridge-harness:registry=${registry}\n`);
  const model = await startModel(() => "Blue.");
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  await must(box, install);
  rmSync(join(box.home, ".npm"), { recursive: true });
  expect(existsSync(join(box.bridgeHome, "broker.json"))).toBe(false);

  await startHost(box, hosts.pi);
  // Nothing else talks to the bridge until the adapter has started the broker from what was installed.
  await expect.poll(() => box.brokerPid()).toBeGreaterThan(0);
  const online = async () => JSON.parse(await must(box, [...cli, "agents", "--json"])).find((agent) => agent.wakeable);
  await expect.poll(online, { interval: 500 }).toBeDefined();
  expect(await must(box, [...cli, "ask", "--to", (await online()).name, "Which colour?"])).toContain("Blue.");
  expect(model.requests.find(({ tools }) => tools.length > 0).text).toMatch(/agent-bridge.SKILL\.md/);
});
