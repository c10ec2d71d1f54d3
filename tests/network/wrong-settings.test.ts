import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, type Sandbox } from "@bridge-harness/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freePort, startNats } from "../brokers/servers.ts";
import { makeCertificate } from "./certificates.ts";
import { cli, type SecureServer, secureBrokers, variablesFor } from "./machines.ts";
import { startNetwork } from "./proxy.ts";

let servers: Sandbox;
let user: Sandbox;
beforeAll(async () => {
  [servers, user] = [await createSandbox(), await createSandbox()];
});
afterAll(() => Promise.all([servers.close(), user.close()]));

/** Every secret here holds "s3cret". The command must end by itself, and not fall back to a local broker. */
async function errorWith(env: Record<string, string | undefined>): Promise<string> {
  const { code, stdout, stderr } = await user.run([...cli, "send", "--room", "lobby", "hello"], { env });
  expect(code).toBeGreaterThan(0);
  expect(stdout).toBe("");
  expect(stderr).not.toContain("s3cret");
  expect(stderr.trim().split("\n"), "one line, and no stack").toHaveLength(1);
  expect(existsSync(join(user.bridgeHome, "broker.db"))).toBe(false);
  return stderr;
}

// REFUSED is final, so the client does not wait and try again: that is what makes these errors quick.
describe.concurrent.each(secureBrokers)("$name names the cause of", ({ name, start }) => {
  let server: SecureServer;
  beforeAll(async () => {
    server = await start(servers);
  });
  const errorAfter = (change: object) => errorWith({ ...variablesFor(server), ...change });

  test("a wrong secret", async () => {
    expect(await errorAfter({ BRIDGE_TOKEN: "wrong-s3cret" })).toMatch(/BROKER_REFUSED.*refused the.*BRIDGE_TOKEN/);
  });

  test("a wrong secret in the URL", async () => {
    const BRIDGE_URL = `${server.scheme}://bridge:100%-s3cret@127.0.0.1:${server.port}`;
    expect(await errorAfter({ BRIDGE_URL, BRIDGE_TOKEN: undefined })).toMatch(/BROKER_REFUSED.*refused the/);
  });

  test("a missing secret", async () => {
    expect(await errorAfter({ BRIDGE_TOKEN: undefined })).toMatch(/BROKER_REFUSED.*(needs|wants).*BRIDGE_TOKEN/);
  });

  test("a certificate from no known authority, or from another one", async () => {
    for (const BRIDGE_TLS_CA of [undefined, (await makeCertificate(user, `other-${name}`)).cert]) {
      expect(await errorAfter({ BRIDGE_TLS_CA })).toMatch(/BROKER_REFUSED.*certificate.*BRIDGE_TLS_CA/);
    }
  });

  test("a certificate for another host name", async () => {
    const BRIDGE_URL = `${server.scheme}://localhost:${server.port}`;
    expect(await errorAfter({ BRIDGE_URL })).toMatch(/BROKER_REFUSED.*certificate/);
  });

  test("an authority's file that is missing, or pasted in place of its path", async () => {
    for (const BRIDGE_TLS_CA of [join(user.home, "missing.pem"), "-----BEGIN PRIVATE KEY----- s3cret"]) {
      expect(await errorAfter({ BRIDGE_TLS_CA })).toContain("BRIDGE_TLS_CA");
    }
  });

  test("a dead server", async () => {
    const port = await freePort();
    const error = await errorAfter({ BRIDGE_URL: `${server.scheme}://me:s3cret@127.0.0.1:${port}` });
    expect(error).toMatch(new RegExp(`BROKER_UNREACHABLE.*127.0.0.1:${port}.*refused`, "i"));
  });

  test("a server that accepts and never answers", async () => {
    const network = await startNetwork(servers, server.port);
    network.stall();
    const error = await errorAfter({ BRIDGE_URL: `${server.scheme}://127.0.0.1:${network.port}` });
    expect(error).toMatch(/BROKER_UNREACHABLE.*(timeout|timed out)/i);
  });
});

test("JetStream that is switched off is named", async () => {
  const { env } = await startNats(servers, { jetstream: false });
  expect(await errorWith(env)).toMatch(/BROKER_REFUSED.*JetStream/);
});

test.for([
  ["an unknown scheme", (at: string) => ({ BRIDGE_URL: `amqp://${at}` }), /unknown scheme "amqp".*mqtts/],
  ["a URL with no scheme", (at: string) => ({ BRIDGE_URL: at }), /no scheme/],
  [
    "a URL of another broker",
    (at: string) => ({ BRIDGE_BROKER: "nats", BRIDGE_URL: `mqtt://${at}` }),
    /BRIDGE_BROKER.*BRIDGE_URL/,
  ],
  [
    "a second URL",
    (at: string) => ({ BRIDGE_URL: `ws://${at}`, BRIDGE_NATS_URL: `nats://${at}` }),
    /BRIDGE_URL and BRIDGE_NATS_URL/,
  ],
  ["an unknown broker", () => ({ BRIDGE_BROKER: "kafka" }), /"kafka".*ws, nats, mqtt/],
] as const)("%s is named", async ([, variables, cause]) => {
  expect(await errorWith(variables(`me:s3cret@127.0.0.1:${await freePort()}`))).toMatch(cause);
});
