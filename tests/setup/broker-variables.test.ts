import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { chooseBroker } from "@bridge-harness/connect/internal";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

const declared = { BRIDGE_ACME_S3_ZONE: "text", BRIDGE_ACME_PIN: "secret", BRIDGE_ACME_RING: "file" };
const env = { BRIDGE_ACME_S3_ZONE: "north", BRIDGE_ACME_PIN: "made-up", BRIDGE_ACME_RING: "ring.pem" };

/** Somebody else's broker, which borrows its storage from the embedded one. */
async function withAcme(variables: object = declared) {
  const world = await createWorld();
  const folder = join(world.box.bridgeHome, "node_modules", "acme-broker");
  await world.box.write(join(folder, "package.json"), { name: "acme-broker", type: "module", exports: "./index.js" });
  await world.box.write(
    join(folder, "index.js"),
    `export { brokerFromEnvironment } from ${JSON.stringify(import.meta.resolve("@bridge-harness/broker-ws"))};
export const brokerVariables = ${JSON.stringify(variables)};`,
  );
  return world;
}

test("`broker use` saves an outside broker's variables, with a file's whole path", async () => {
  const { box, run } = await withAcme();
  expect(await run(["broker", "use", "acme-broker"], { env: { ...env, BRIDGE_ROLE: "mine" } })).toMatchObject({
    code: 0,
  });
  const saved = chooseBroker(box.env).env;
  expect(saved).toMatchObject({ ...env, BRIDGE_ACME_RING: join(box.cwd, "ring.pem") });
  expect(saved.BRIDGE_ROLE).toBeUndefined();
});

test("Codex and Gemini CLI are told to pass them on, and a command to paste leaves out the secret", async () => {
  const { box, run } = await withAcme();
  Object.assign(box.env, env, { BRIDGE_BROKER: "acme-broker" });
  expect(await run(["setup", "codex", "gemini"])).toMatchObject({ code: 0 });
  const codex = await readFile(join(box.home, ".codex", "config.toml"), "utf8");
  for (const name of [...Object.keys(declared), "BRIDGE_URL", "BRIDGE_TOKEN", "BRIDGE_NATS_CREDS", "BRIDGE_SYNC"]) {
    expect(codex).toContain(`"${name}"`);
  }
  const gemini = await readFile(join(box.home, ".gemini/extensions/bridge-harness/gemini-extension.json"), "utf8");
  for (const name of ["ACME_PIN", "URL", "NATS_URL", "NATS_CREDS", "TOKEN", "PASSWORD", "TLS_CERT", "TLS_KEY"]) {
    expect(gemini).toContain(`"BRIDGE_${name}"`);
  }
  for (const file of [codex, gemini]) expect(file).toMatch(/"BRIDGE_NOTIFY_URL".*"DBUS_SESSION_BUS_ADDRESS"/s);

  const { stdout } = await run(["spawn", "codex", "helper"]);
  expect(stdout).toContain("BRIDGE_ACME_S3_ZONE=north");
  expect(stdout).not.toContain("made-up");
});

test("a declaration in another form is refused with the right one", async () => {
  const { run } = await withAcme(["ACME_PIN"]);
  expect((await run(["broker", "use", "acme-broker"])).stderr).toMatch(/brokerVariables.*acme-broker.*BRIDGE_/);
});
