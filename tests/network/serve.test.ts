import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { createSandbox, type Sandbox } from "@bridge-harness/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { makeCertificate } from "./certificates.ts";
import { cli, serve } from "./machines.ts";

const token = "made-up-s3cret";
const authorization = `Bearer ${token}`;
const sandboxes: Sandbox[] = [];
afterAll(() => Promise.all(sandboxes.map((sandbox) => sandbox.close())));

async function openSandbox(env = {}) {
  const sandbox = await createSandbox({ env });
  sandboxes.push(sandbox);
  return sandbox;
}

describe("a listener", () => {
  let host: Sandbox;
  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    host = await openSandbox();
    server = await serve(host, [], { BRIDGE_TOKEN: token });
  });

  /** The open socket, or the HTTP status that refused it. */
  function handshake(headers: Record<string, string>, path = "/v2"): Promise<WebSocket | number> {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(`ws://127.0.0.1:${server.port}${path}`, { headers });
      host.defer(() => socket.terminate());
      socket.on("open", () => resolve(socket)).on("error", reject);
      socket.on("unexpected-response", (_, response) => resolve(response.resume().statusCode));
    });
  }

  async function expectServed(socket: WebSocket) {
    const limits = { unreadMessages: 10, historyDays: 1, historyBytes: 2 ** 30 };
    socket.send(
      JSON.stringify([
        { n: 1, op: "hello", session: crypto.randomUUID().slice(0, 8), limits, retention: { own: limits } },
      ]),
    );
    expect(JSON.parse((await once(socket, "message"))[0])).toEqual([{ n: 1 }]);
  }

  async function openSilent() {
    const socket = connect(server.port, "127.0.0.1").resume();
    socket.on("error", () => socket.destroy());
    await once(socket, "connect");
    return socket;
  }

  test("takes only the whole token, and only from its header", async () => {
    for (const wrong of ["Bearer ", authorization.slice(0, -1), `${authorization}x`, token]) {
      expect(await handshake({ authorization: wrong }), wrong).toBe(401);
    }
    expect(await handshake({}, `/v2?token=${token}`)).toBe(401);
    await expectServed(await handshake({ authorization }));
  });

  test("refuses a web page, even one that has the token", async () => {
    for (const origin of ["https://example.com", `http://127.0.0.1:${server.port}`, "null"]) {
      expect(await handshake({ authorization, origin }), origin).toBe(403);
    }
  });

  test("offers neither status nor stop to the network", async () => {
    for (const [method, path] of [
      ["GET", "/"],
      ["POST", "/stop"],
    ]) {
      const sent = request({ host: "127.0.0.1", port: server.port, method, path, headers: { authorization } }).end();
      expect((await once(sent, "response"))[0].resume().statusCode).toBe(426);
    }
    await expectServed(await handshake({ authorization }));
  });

  test.for([
    ["over 16 MiB", "x".repeat(16 * 1024 ** 2 + 1), 1009],
    ["that is not a list of requests", '{"op":"hello"}', 1001],
  ])("ends a connection for a frame %s, and serves the others", async ([, frame, code]) => {
    const [bad, good] = [await handshake({ authorization }), await handshake({ authorization })];
    bad.send(frame);
    // A client that is still sending may see the reset before the close frame.
    expect([code, 1006]).toContain((await once(bad, "close"))[0]);
    await expectServed(good);
  });

  test("keeps only 64 connections that have not authenticated, and those briefly", async () => {
    const client = await handshake({ authorization });
    const silent = [];
    for (let count = 0; count < 100; count++) silent.push(await openSilent());
    const latecomer = await handshake({ authorization });
    await expectServed(latecomer);
    expect(silent.slice(0, 36).filter((socket) => !socket.readableEnded && !socket.destroyed)).toEqual([]);

    const slow = await openSilent();
    slow.write("GET /v2 HTTP/1.1\r\n");
    const drip = setInterval(() => slow.destroyed || slow.write("x-more: 1\r\n"), 200);
    await expect.poll(() => [...silent, slow].every((socket) => socket.destroyed)).toBe(true);
    clearInterval(drip);
    await expectServed(client);
  });

  test("is shared by this machine's agents and remote ones", async () => {
    const remote = await openSandbox({ BRIDGE_URL: `ws://127.0.0.1:${server.port}`, BRIDGE_TOKEN: token });
    const read = [...cli, "read", "--json"];
    await host.run(read, { env: { BRIDGE_AGENT_ID: "local" } });
    expect(await remote.run([...cli, "send", "--to", "local", "from afar"])).toMatchObject({ code: 0 });
    const { stdout } = await host.run(read, { env: { BRIDGE_AGENT_ID: "local" } });
    expect(JSON.parse(stdout)).toMatchObject([{ content: "from afar" }]);
  });

  test("never prints a token that it was given, or puts it in its arguments", () => {
    const { stdout, stderr, process } = server.child;
    expect(stdout + stderr + process.spawnargs.join()).not.toContain(token);
  });
});

test("with no token given, it makes one, and what it prints is enough for another machine", async () => {
  const host = await openSandbox();
  const { child, port } = await serve(host);
  await child.printed(/BRIDGE_TOKEN=\S{20,}/);
  const env = Object.fromEntries([...child.stdout.matchAll(/(BRIDGE_\w+)=(\S+)/g)].map((match) => match.slice(1)));
  const remote = await openSandbox(env);
  expect(env.BRIDGE_URL).toBe(`ws://127.0.0.1:${port}`);
  expect(await remote.run([...cli, "agents"])).toMatchObject({ code: 0 });
  expect((await remote.run([...cli, "agents"], { env: { BRIDGE_TOKEN: "" } })).stderr).toContain("needs a token");
});

test("it refuses to start, with the cause, on a bad address or half of TLS", async () => {
  const host = await openSandbox({ BRIDGE_TOKEN: token });
  const [one, other] = [await makeCertificate(host, "one"), await makeCertificate(host, "other")];
  const listen = ["--listen", "127.0.0.1:0"];
  for (const [flags, cause] of [
    [["--listen", "127.0.0.1:99999"], /HOST:PORT|port/i],
    [[...listen, "--tls-cert", one.cert], /--tls-key/],
    [[...listen, "--tls-key", one.key], /--tls-cert/],
    [[...listen, "--tls-cert", one.cert, "--tls-key", `${one.key}.missing`], /one\.key\.missing/],
    [[...listen, "--tls-cert", one.cert, "--tls-key", other.key], /certificate and key/],
  ] as const) {
    const { code, stderr } = await host.run([...cli, "broker", "serve", ...flags]);
    expect(stderr).toMatch(cause);
    expect(code).toBeGreaterThan(0);
    expect(stderr).not.toContain(readFileSync(other.key, "utf8").split("\n")[1]);
  }
});
