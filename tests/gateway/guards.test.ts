import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { makeCertificate } from "../network/certificates.ts";
import { authorization, initialize, post, runGateway, startPost } from "./scene.ts";

test("a missing or wrong token, a foreign Host or Origin, an unexposed agent and an oversized body are refused", async () => {
  const { box, join } = await createWorld();
  const [reviewer, secret] = [await join("reviewer"), await join("secret")];
  const { url } = await runGateway(box, "--expose", "Reviewer", "--allow-host", "https://Bridge.test:8443");
  const message = { messageId: "1", role: "ROLE_USER", parts: [{ text: "Let me in." }] };
  const send = { jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } };
  const version = { "a2a-version": "1.0" };

  for (const [path, body, mebibytes] of [
    ["/mcp", initialize, 4],
    ["/agents/reviewer/", send, 36],
  ] as const) {
    const attempt = (headers) => post(`${url}${path}`, body, { ...version, ...headers });
    const missing = await attempt({ authorization: undefined });
    expect(missing).toMatchObject({ status: 401, headers: { "www-authenticate": expect.stringMatching(/^Bearer/) } });
    for (const wrong of ["Bearer ", "Bearer wrong", `${authorization}x`, authorization.replace("Bearer", "Basic")]) {
      expect((await attempt({ authorization: wrong })).status).toBe(401);
    }
    for (const origin of ["https://other.test", "null", "http://127.0.0.1:1"]) {
      expect(await attempt({ origin })).toMatchObject({ status: 403, text: expect.stringContaining("Origin") });
    }
    expect(await attempt({ host: "other.test" })).toMatchObject({ status: 403, text: expect.stringContaining("Host") });

    // Refused on its stated length, with the body yet to come.
    const stated = startPost(`${url}${path}`, "{", { "content-length": mebibytes * 1024 ** 2 + 1 });
    const [tooLarge] = await once(stated, "response");
    expect([tooLarge.statusCode, (await json(tooLarge)).error.message]).toEqual([
      413,
      expect.stringContaining(`${mebibytes} MiB`),
    ]);
    stated.destroy();
    expect(JSON.parse((await post(`${url}${path}`, "{", version)).text).error.code).toBe(-32700);
  }
  const chunked = await post(`${url}/mcp`, " ".repeat(4 * 1024 ** 2 + 1), {
    "transfer-encoding": "chunked",
    connection: "keep-alive",
  });
  expect(chunked.status).toBe(413);
  expect((await post(`${url}/mcp`, initialize, { host: "bridge.test:8443" })).status).toBe(200);

  const card = (name: string, headers = { authorization }) =>
    fetch(`${url}/agents/${name}/.well-known/agent-card.json`, { headers });
  expect((await card("reviewer", {})).status).toBe(401);
  for (const name of ["secret", "id:secret", "nobody", "user", "program"]) {
    expect((await card(name)).status).toBe(404);
    expect((await post(`${url}/agents/${name}/`, send, version)).status).toBe(404);
  }
  expect([await reviewer.read(), await secret.read()]).toEqual([[], []]);
});

test("the rate is limited, and requests without the token use none of it", async () => {
  const { box } = await createWorld();
  const { url } = await runGateway(box, "--rate", "2");
  for (let count = 0; count < 5; count++) await post(`${url}/mcp`, initialize, { authorization: "Bearer wrong" });
  const replies = await Promise.all([1, 2, 3].map(() => post(`${url}/mcp`, initialize)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 429]);
  expect(Number(replies.find(({ status }) => status === 429)?.headers["retry-after"])).toBeGreaterThan(0);
});

test("it serves TLS with a token of its own that only this user can read, and holds its name against a second", async () => {
  const { box, run } = await createWorld();
  const { cert, key } = await makeCertificate(box, "gateway");
  const flags = ["--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key, "--expose", "reviewer"];
  const child = box.spawn([...cli, "gateway", ...flags]);
  await child.printed("Ctrl-C");
  const file = join(box.bridgeHome, "gateway.token");
  const token = readFileSync(file, "utf8").trim();
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(child.stdout + child.stderr).not.toContain(token);
  expect(child.stderr).toContain('No agent is "reviewer" yet');

  const url = /^A2A +(https:\S+)/m.exec(child.stdout)?.[1];
  const options = { ca: readFileSync(cert), headers: { authorization: `Bearer ${token}` } };
  const [response] = await once(get(`${url}.well-known/agent-card.json`, options), "response");
  expect(await json(response)).toMatchObject({
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true, pushNotifications: false },
  });
  expect((await run(["gateway", "--listen", "127.0.0.1:0"])).stderr).toMatch(/NAME_TAKEN.*--name/);
  expect(await child.kill()).toMatchObject({ code: 0 });
});
