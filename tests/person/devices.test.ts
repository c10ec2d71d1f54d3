import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { keepDashboard, Pairings } from "@bridge-harness/dashboard/internal";
import { createSandbox, freePort, type Sandbox, until } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cli } from "../core/world.ts";
import { makeCertificate } from "../network/certificates.ts";

const origin = "https://bridge.example.test";
let box: Sandbox;
let listen = "";

const run = (args: string[], env = {}) => box.run([...cli, ...args], { env });
/** As a tunnel passes it on. */
const ask = (path: string, headers = {}, method = "GET") => fetch(`http://${listen}${path}`, { method, headers });
const redeem = (code: string, headers = {}) => ask("/pair", { origin, "pairing-code": code, ...headers }, "POST");
const invite = (name: string) => new Pairings(box.env).invite(name);
const cookieOf = (response: Response) => ({ cookie: response.headers.getSetCookie()[0].split(";")[0] });

beforeAll(async () => {
  box = await createSandbox();
  listen = `127.0.0.1:${await freePort()}`;
  expect((await run(["dashboard", "keep", origin, "--listen", listen])).stdout).toContain(`http://${listen}`);
});

afterAll(() => box.close());

test("an address that is not https, in the clear on a network, or taken is refused, and the earlier one stays", async () => {
  const { cert, key } = await makeCertificate(box, "own");
  const taken = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void taken.close());
  await once(taken, "listening");
  for (const [wish, cause] of [
    [{ url: "http://bridge.example.test" }, "never served without TLS"],
    [{ url: `${origin}/agents` }, "only a host and a port"],
    [{ listen: { host: "192.0.2.1", port: 3889 } }, "in the clear"],
    [{ tls: { cert, key } }, "not for bridge.example.test"],
    [{ tls: { cert, key: cert } }, "cannot be used"],
    [{ listen: { host: "127.0.0.1", port: taken.address().port } }, "it is in use"],
  ]) {
    const env = { ...box.env, BRIDGE_PRIVATE_NETWORK: "true" };
    await expect(keepDashboard(env, { url: origin, ...wish })).rejects.toThrow(cause);
  }
  expect((await ask("/pair.html")).status).toBe(200);
});

test("an unpaired browser gets nothing, and a code pairs once, in time, over https and from its own page", async () => {
  for (const path of ["/", "/index.html", "/api/events", "/api/attachment", "/assets/..%2Findex.html"]) {
    expect((await ask(path, { cookie: "__Host-bridge-harness-443=guess" })).status, path).toBe(403);
  }
  expect((await ask("/api/history", { origin }, "POST")).status).toBe(403);

  const stale = invite("stale");
  const file = join(box.bridgeHome, "dashboard", "invitation.json");
  const stored = JSON.parse(readFileSync(file, "utf8"));
  expect(stored.until).toBeLessThanOrEqual(Date.now() + 5 * 60_000);
  writeFileSync(file, JSON.stringify({ ...stored, until: Date.now() - 1 }));
  expect((await redeem(stale)).status).toBe(403);

  const code = invite("tablet");
  expect((await redeem("")).status).toBe(403);
  expect((await redeem(code, { origin: "https://other.example.test" })).status).toBe(403);
  expect((await redeem(code, { "x-forwarded-proto": "http" })).status).toBe(403);
  const both = await Promise.all([redeem(code), redeem(code)]);
  expect(both.map(({ status }) => status).sort()).toEqual([204, 403]);
  const paired = both.find(({ ok }) => ok);
  expect(paired.headers.getSetCookie()[0]).toMatch(/^__Host-.*; HttpOnly; Secure; SameSite=Lax/);
  expect((await ask("/", cookieOf(paired))).status).toBe(200);
  for (const from of [{}, { origin: `${origin}:8443` }]) {
    expect((await ask("/api/history", { ...cookieOf(paired), ...from }, "POST")).status).toBe(403);
  }
});

test("a pairing outlasts a restart, is listed, and ends with its open stream when it is revoked", async () => {
  const { url } = JSON.parse((await run(["device", "pair", "My phone", "--json"])).stdout);
  const cookie = cookieOf(await redeem(new URL(url).hash.slice(1)));
  await run(["keeper", "stop"]);
  await run(["keeper", "start"]);
  const stream = await until("the dashboard to be back", () => ask("/api/events", cookie).catch(() => undefined));
  expect(stream.status).toBe(200);
  const cutOff = expect(stream.text()).rejects.toThrow("terminated");
  expect((await run(["device", "list"])).stdout).toMatch(/My phone +browser/);
  expect(await run(["device", "revoke", "my PHONE"])).toMatchObject({ code: 0 });
  await cutOff;
  expect((await ask("/", cookie)).status).toBe(403);
});

test("another machine is trusted by its key, and none of this works from an agent's shell", async () => {
  const key = (await run(["device", "key"], { BRIDGE_HOME: join(box.root, "laptop") })).stdout;
  for (const args of [
    ["device", "trust", "laptop", key],
    ["device", "pair"],
    ["dashboard", "keep", origin],
  ]) {
    expect((await run(args, { BRIDGE_CHECK: "1" })).stderr).toContain("NOT_ALLOWED");
  }
  expect((await run(["device", "trust", "laptop", key.slice(0, 30)])).stderr).toContain("not the key");
  expect(await run(["device", "trust", "laptop", key])).toMatchObject({ code: 0 });
  const machines = async () =>
    JSON.parse((await run(["device", "list", "--json"])).stdout).filter(({ kind }) => kind === "machine");
  expect(await machines()).toMatchObject([{ name: "laptop" }]);
  await run(["device", "revoke", "laptop"]);
  expect(await machines()).toEqual([]);
});

test("a renewed certificate is taken up, and a stop closes the port", async () => {
  const [first, second] = [await makeCertificate(box, "first"), await makeCertificate(box, "second")];
  await run(["dashboard", "keep", `https://${listen}`, "--tls-cert", first.cert, "--tls-key", first.key]);
  async function served() {
    const ca = [readFileSync(second.cert), before];
    const socket = connectTls({ host: "127.0.0.1", port: Number(listen.split(":")[1]), ca });
    await once(socket, "secureConnect");
    const { CN } = socket.getPeerCertificate().subject;
    socket.destroy();
    return CN;
  }
  const before = readFileSync(first.cert);
  expect(await served()).toBe("first");
  for (const part of ["cert", "key"]) copyFileSync(second[part], first[part]);
  await expect.poll(served, { interval: 200 }).toBe("second");
  await run(["dashboard", "stop"]);
  await expect(served()).rejects.toThrow("ECONNREFUSED");
});
