import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSocketServer } from "node:net";
import { join as path } from "node:path";
import { text } from "node:stream/consumers";
import { until } from "@bridge-harness/testing";
import { describe, expect, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost, scriptedHost } from "../core/turns.ts";
import { createWorld } from "../core/world.ts";
import { keepers } from "../keeper/home.ts";

/** `answer` gives the status for the nth request, or nothing to hang. */
async function listener(box, answer = (_nth) => 200) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const status = answer(posts.push({ headers: request.headers, body: await text(request) }));
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => server.close().closeAllConnections());
  return { posts, host: `127.0.0.1:${server.address().port}` };
}

/** Resolves with the file that gets the arguments of the system's own command. */
async function fakeDesktop(box) {
  const shown = path(box.root, "shown");
  for (const program of ["notify-send", "osascript"]) {
    await box.write(path(box.root, "bin", program), `#!/bin/sh\nprintf '%s\\n' "$@" > ${shown}\n`);
    chmodSync(path(box.root, "bin", program), 0o755);
  }
  return shown;
}

const configure = (box, notify) => box.write(path(box.bridgeHome, "settings.json"), { notify });
const contentOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
const eventsIn = (bodies) =>
  bodies.flatMap((body) => JSON.parse(body).events.map(({ kind, agent }) => `${kind} ${agent.name}`)).sort();
const logOf = (box) => contentOf(path(box.bridgeHome, "keeper", "logs", "keeper.log"));

describe.each(brokers)("on $name", ({ start }) => {
  test("a URL and a command each get each kind of event once, from two sets of targets, with no text", async () => {
    const { box, join } = await createWorld();
    await start(box);
    const { posts, host } = await listener(box);
    const file = path(box.root, "events");
    await configure(box, { url: `http://${host}/hook`, command: `cat >> ${file}` });
    const ann = await join("ann");
    // One more target makes it another set, which shares the first two.
    await fakeDesktop(box);
    await join("other", { env: { ...box.env, BRIDGE_NOTIFY_DESKTOP: "on" } });

    await ann.send("user", "private words");
    await ann.send("user", "private question", { expectReply: true });
    manualHost(await join("asker")).waker.status("waiting");
    scriptedHost(await join("broke"), () => Promise.reject(new Error("private error")));
    await ann.ask("broke", "private");
    const limits = { hops: 3 };
    const [ping, pong] = [await join("ping", { limits }), await join("pong", { limits })];
    for (const agent of [ping, pong]) agent.listen((message) => agent.reply(message, "private"));
    await ping.send("pong", "private");
    await (await join("dead")).close();
    const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 120_000);
    await ann.send("dead", "private").finally(() => earlier.mockRestore());

    const heard = () => [posts.map(({ body }) => body), contentOf(file).split("\n").slice(0, -1)];
    const all = ["dialog asker", "failed-request broke", "failed-turn broke", "loop-limit ping", "mail ann"];
    all.push("request ann", "stuck-mail dead");
    await expect.poll(() => heard().map(eventsIn), { timeout: 60_000 }).toEqual([all, all]);

    // A repeat would come no later than this does.
    await ping.send("user", "private");
    const more = [...all, "mail ping"].sort();
    await expect.poll(() => heard().map(eventsIn), { timeout: 60_000 }).toEqual([more, more]);
    expect(heard().join()).not.toContain("private");
  });
});

test("sums up a burst after its sender has gone, tries a failed target again, and logs no secret", async () => {
  const { box, join } = await createWorld();
  const { posts, host } = await listener(box, (nth) => (nth === 1 ? 500 : 200));
  const ann = await join("ann");
  await Promise.all(Array.from({ length: 30 }, () => ann.send("user", "Done")));
  expect(keepers(box)).toEqual([]);

  await configure(box, { format: "ntfy", text: true });
  await (await join("bob", { env: { ...box.env, BRIDGE_NOTIFY_URL: `http://me:s3cret@${host}/s3cret` } })).close();
  await ann.close();
  await expect.poll(() => posts.length, { timeout: 60_000 }).toBe(2);
  expect(posts[1]).toMatchObject({
    body: "ann wrote to you: Done (30 times)",
    headers: { title: "bridge-harness: 30 things need you", authorization: `Basic ${btoa("me:s3cret")}` },
  });
  expect(logOf(box)).toMatch(/^\S+ url [\d.:]+: it answered HTTP 500\n$/);
});

test("tells of a request that was in hand when the last agent died", async () => {
  const { box, run } = await createWorld();
  const { posts, host } = await listener(box);
  await configure(box, { url: `http://${host}/` });
  const kit = new URL("../../packages/kit/dist/index.js", import.meta.url);
  const program = `const agent = await (await import("${kit}")).connect({ id: "bob" });
    agent.listen(() => new Promise(() => console.log("working")));
    console.log("ready");`;
  const bob = box.spawn([process.execPath, "--input-type=module", "-e", program]);
  await bob.printed(/ready/);
  await run(["send", "--to", "bob", "--expect-reply", "Do it"]);
  await bob.printed(/working/);
  await run(["status"]);
  await bob.kill("SIGKILL");
  await expect.poll(() => eventsIn(posts.map(({ body }) => body)), { timeout: 60_000 }).toEqual(["failed-request bob"]);
});

test.each([
  ["slack", { text: expect.stringContaining("&lt;!channel&gt;"), mrkdwn: false, parse: "none" }],
  ["discord", { content: expect.stringContaining("\\@everyone \\*x\\*"), allowed_mentions: { parse: [] } }],
])("a peer's text cannot ping or format in %s, or reach a shell", async (format, expected) => {
  const { box, join } = await createWorld();
  const { posts, host } = await listener(box);
  const [shown, ran] = [await fakeDesktop(box), path(box.root, "ran")];
  await configure(box, { url: `http://${host}/`, format, text: true });
  const ann = await join("ann", { env: { ...box.env, DISPLAY: ":unused", BRIDGE_NOTIFY_DESKTOP: "" } });
  await ann.send("user", `<!channel> @everyone *x* $(touch ${ran})`);
  await until("both targets", () => posts[0] && contentOf(shown).includes("$(touch"));
  expect(JSON.parse(posts[0].body)).toMatchObject(expected);
  expect(existsSync(ran)).toBe(false);
});

test("notify test says what happened at each target, and gives up on one that hangs", async () => {
  const { box, run } = await createWorld();
  expect(await run(["notify", "test"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nowhere to go") });
  const { host } = await listener(box, (nth) => (nth === 1 ? 204 : undefined));
  await configure(box, { url: `http://${host}/s3cret`, command: ["true"] });
  expect(await run(["notify", "test"])).toMatchObject({ code: 0, stdout: `url ${host}: sent\ncommand: sent\n` });

  await configure(box, { url: "htp:/s3cret", command: ["no-such-program"] });
  const bad = await run(["notify", "test"]);
  expect(bad).toMatchObject({ code: 1, stdout: expect.stringMatching(/no http.*\n.*no-such-program was not found/) });
  expect(bad.stdout + bad.stderr).not.toContain("s3cret");

  await configure(box, { url: `http://${host}/s3cret`, command: "sleep 987; true" });
  const problem = "it did not finish in 10 s";
  expect(JSON.parse((await run(["notify", "test", "--json"])).stdout)).toEqual([
    { target: `url ${host}`, ok: false, problem },
    { target: "command", ok: false, problem },
  ]);
  await until("the script's child to end", () => !box.processes().some(({ command }) => command.includes("987")));
});

test("waits as long as a target asks, and keeps what a hanging one never took", async () => {
  const { box, join } = await createWorld();
  const times = [];
  const server = createServer((_, response) => {
    const isFirst = times.push(performance.now()) === 1;
    response.writeHead(isFirst ? 429 : 200, isFirst ? { "retry-after": "9" } : {}).end();
  });
  // It takes the connection, and never answers the handshake.
  const attempts = [];
  const mute = createSocketServer((socket) => attempts.push(socket.on("error", () => socket.destroy())));
  await Promise.all([server, mute].map((each) => once(each.listen(0, "127.0.0.1"), "listening")));
  box.defer(() => [server, mute].map((each) => each.close()));
  const urls = [`http://127.0.0.1:${server.address().port}/`, `https://127.0.0.1:${mute.address().port}/`];
  const agents = await Promise.all(
    urls.map((url, nth) => join(`a${nth}`, { env: { ...box.env, BRIDGE_NOTIFY_URL: url } })),
  );
  await agents[0].send("user", "Done");
  await Promise.all(agents.map((agent) => agent.close()));

  await expect.poll(() => [times.length, attempts.length], { timeout: 70_000 }).toEqual([2, 2]);
  expect(times[1] - times[0]).toBeGreaterThan(9000);
});

test("a test and a real notification both go through the proxy", async () => {
  const { box, join, run } = await createWorld();
  const { posts, host } = await listener(box);
  // Nothing listens there, so only the proxy can take it.
  await configure(box, { url: "http://127.0.0.1:1/hook" });
  const env = { ...box.env, http_proxy: `http://me:s3cret@${host}` };
  expect(await run(["notify", "test"], { env })).toMatchObject({ code: 0 });
  await (await join("ann", { env })).send("user", "Done");
  await expect.poll(() => eventsIn(posts.map(({ body }) => body))).toEqual(["mail ann", "test bridge-harness"]);
  expect(posts[1].headers).toMatchObject({ host: "127.0.0.1:1", "proxy-authorization": `Basic ${btoa("me:s3cret")}` });
  expect(await run(["notify", "test"], { env: { ...box.env, HTTP_PROXY: host } })).toMatchObject({ code: 0 });
  expect(await run(["notify", "test"], { env: { ...env, NO_PROXY: "127.0.0.1" } })).toMatchObject({ code: 1 });
});
