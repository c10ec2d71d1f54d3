import { mkdir, readFile, realpath, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createSandbox, type Sandbox } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { mcpAgent } from "./mcp-agent.ts";
import { startNats } from "./servers.ts";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// Somebody else's broker. What is under test is how it is found and checked, so it borrows its storage from ours.
const source = `
import { createNatsBroker } from "@bridge-harness/broker-nats";

export function createAcmeBroker(url) {
  return async (options) => {
    const broker = await createNatsBroker({ url: url.replace("acme:", "nats:") })(options);
    const records = process.env.ACME_FAULT ? { ...broker.records, list: async () => [] } : broker.records;
    return { ...broker, records, description: "Acme" };
  };
}

export const brokerFromEnvironment = ({ url }) => createAcmeBroker(url);
`;

const serverSource = `
import { createSandbox } from "@bridge-harness/testing";
import { startNats } from ${JSON.stringify(inRepository("tests/brokers/servers.ts"))};

export async function startServer() {
  const sandbox = await createSandbox();
  return { ...(await startNats(sandbox)), stop: sandbox.close };
}
`;

let sandbox: Sandbox;
let folder: string;

async function link(target, path) {
  await mkdir(dirname(path), { recursive: true });
  await symlink(await realpath(target), path);
}

beforeAll(async () => {
  sandbox = await createSandbox();
  folder = join(sandbox.root, "acme-broker");
  const page = await readFile(inRepository("CONTRIBUTING.md"), "utf8");
  await sandbox.write(join(folder, "package.json"), { name: "acme-broker", type: "module", exports: "./index.js" });
  await sandbox.write(join(folder, "index.js"), source);
  await sandbox.write(join(folder, "server.js"), serverSource);
  await sandbox.write(join(folder, "acme.test.js"), /```js\n(import \{ describeBroker.*?)```/s.exec(page)[1]);
  await link(inRepository("node_modules/vitest"), join(folder, "node_modules/vitest"));
  await link(inRepository("packages/testing"), join(folder, "node_modules/@bridge-harness/testing"));
  await link(inRepository("brokers/nats"), join(folder, "node_modules/@bridge-harness/broker-nats"));
  await link(folder, join(sandbox.bridgeHome, "node_modules/acme-broker"));
});

afterAll(() => sandbox.close());

test("a broker from another package is selected by its name", async () => {
  const { port } = await startNats(sandbox);
  const env = { BRIDGE_BROKER: "acme-broker", BRIDGE_URL: `acme://127.0.0.1:${port}` };
  const [alice, bob] = await Promise.all(
    ["alice", "bob"].map((id) => mcpAgent(sandbox, { ...env, BRIDGE_AGENT_ID: id })),
  );
  expect(await bob.json("whoami")).toMatchObject({ broker: "Acme" });
  await alice.call("send", { to: "bob", message: "over Acme" });
  expect(await bob.call("read")).toContain("over Acme");
});

test("its author runs the suite with the lines in the docs, and the suite catches a fault", async () => {
  const argv = ["node", "node_modules/vitest/vitest.mjs", "run", "--reporter=json", "-t", "Acme records"];
  const failures = async (env) => {
    const { stdout, stderr } = await sandbox.run(argv, { cwd: folder, env });
    const { numPassedTests, numFailedTests } = JSON.parse(stdout);
    expect(numPassedTests, stdout + stderr).toBeGreaterThan(0);
    return numFailedTests;
  };
  expect(await failures({})).toBe(0);
  expect(await failures({ ACME_FAULT: "1" })).toBeGreaterThan(0);
});
