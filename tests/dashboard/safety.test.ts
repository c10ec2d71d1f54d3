import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { until } from "@bridge-harness/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createStage, joinAs, serveDashboard } from "./stage.mjs";
import { shows, stage, useBrowser } from "./visit.ts";

const visit = useBrowser();

// The policy is switched off, so that this shows the page to be safe without it.
test("script tags, javascript: links and remote images in a message or a name stay text", async () => {
  const box = await stage();
  const fetched = [];
  const outside = createServer((incoming, response) => response.end(String(fetched.push(incoming.url))));
  await new Promise((resolve) => outside.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void outside.close());
  const remote = `http://127.0.0.1:${outside.address().port}`;
  const name = "<script>alert(1)</script>";
  const markup = `<img src="${remote}/a" onerror="alert(1)">`;
  const agent = await joinAs(box, "odd", { name, host: name, project: markup, role: markup });
  await agent.joinRoom(name);
  await agent.reserve(["<b>.ts"], { reason: markup });
  const verbatim = [
    name,
    markup,
    `Inline ${markup} and <a href="javascript:alert(1)">this</a>`,
    `<style>@import "${remote}/b"</style><iframe src="${remote}/c"></iframe>`,
    "[click](javascript:alert(1))",
    "[click](JaVaScRiPt&#58;alert(1)) <javascript:alert(1)>",
    "![x](data:text/html,hello) [up](../api/events) [far](//localhost/x)",
    "Array<string> & a < b &amp; c",
  ];
  for (const content of verbatim) await agent.send(`room:${name}`, content);
  await agent.send("*", `![chart](${remote}/d.png)`, { data: { markup } });
  await agent.send("*", `\`\`\`js" onload="alert(1)\n${name}\n\`\`\``);
  await agent.send("*", "safe\u202etxt.exe \u001b[2J");

  const { url } = await serveDashboard(box);
  const { page, log, texts, member, panel, requests } = await visit(url, { bypassCSP: true });
  await expect.poll(texts).toEqual([...verbatim, "[image: chart]", name, "safe\ufffdtxt.exe ␛[2J"]);
  await log.getByText("Data", { exact: true }).click();
  await shows(log.locator("details"), "onerror");
  await shows(member(name).last(), markup);
  await shows(panel("Reserved files"), markup);
  await shows(panel("Who talks to whom"), name);

  const active = page.locator("body :is(script, style, iframe, img, [onerror], [onload])");
  expect(await active.evaluateAll((all) => all.map((each) => each.getAttribute("src")))).toEqual(["icon.svg"]);
  const links = await page.locator("a").evaluateAll((all) => all.map((each) => each.getAttribute("href")));
  expect(links.filter((href) => !href.startsWith("#"))).toEqual([`${remote}/b`, `${remote}/d.png`]);
  expect(await log.getByRole("link", { name: "[image: chart]" }).getAttribute("rel")).toBe("noopener noreferrer");
  expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
  expect(fetched).toEqual([]);
});

test("a huge or deeply nested message is folded, and can be read in full", async () => {
  const box = await stage();
  const agent = await joinAs(box, "alice");
  const huge = `${"*a ".repeat(130_000)}end`;
  for (const content of [`${">".repeat(2400)} deep`, huge]) await agent.send("*", content);
  const { log, texts, button } = await visit((await serveDashboard(box)).url);
  await shows(log, "deep");
  await button("Show all 390,003 characters").click();
  await expect.poll(async () => (await texts())[1] === huge).toBe(true);
});

describe("the server", () => {
  let box: Awaited<ReturnType<typeof createStage>>;
  let bob: Awaited<ReturnType<typeof joinAs>>;
  let url: URL;
  beforeAll(async () => {
    box = await createStage();
    bob = await joinAs(box, "bob");
    url = new URL((await serveDashboard(box)).url);
  });
  afterAll(() => box.close());

  function ask(path, { headers = {}, body } = {}) {
    const options = { host: url.hostname, port: url.port, path, headers, method: body ? "POST" : "GET", agent: false };
    return new Promise((resolve, reject) => {
      const answered = async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, text: await text(response) });
      request(options, answered).on("error", reject).end(body);
    });
  }
  const letter = (content = "hello") =>
    JSON.stringify({ to: { type: "agent", id: "bob", name: "bob" }, text: content });
  async function refusesAll(base, headers = {}) {
    const answers = await Promise.all([
      ...["", "icon.svg", "api/events"].map((path) => ask(base + path, { headers })),
      ask(`${base}api/history`, { headers, body: '{"agents":[]}' }),
      ask(`${base}api/send`, { headers, body: letter() }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    expect(JSON.stringify(answers)).not.toContain(url.pathname.slice(1, -1));
    expect(await bob.read()).toEqual([]);
  }

  test("refuses a request without the whole secret", async () => {
    for (const base of ["/", `/${"0".repeat(32)}/`, `${url.pathname.slice(0, -2)}/`, "//"]) await refusesAll(base);
  });

  test("refuses a foreign Host, even with the secret", async () => {
    for (const host of [`example.test:${url.port}`, `127.0.0.1.example.test:${url.port}`, "127.0.0.1:1"]) {
      await refusesAll(url.pathname, { host });
    }
  });

  test("refuses a foreign Origin, even with the secret", async () => {
    for (const origin of ["http://example.test", "null", "http://127.0.0.1:1"])
      await refusesAll(url.pathname, { origin });
  });

  test("serves its own page under a strict policy, also as localhost, and nothing beside the page", async () => {
    const { status, headers } = await ask(url.pathname, { headers: { host: `localhost:${url.port}` } });
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers["content-security-policy"]).not.toContain("unsafe");
    expect(headers["referrer-policy"]).toBe("no-referrer");
    for (const path of ["../index.js", "..%2findex.js"]) expect((await ask(url.pathname + path)).status).not.toBe(200);
  });

  test("listens on 127.0.0.1 alone", async () => {
    // A listener on every address would leave the port free on none.
    const probe = createServer();
    await new Promise((resolve, reject) => probe.on("error", reject).listen(Number(url.port), "127.0.0.2", resolve));
    expect(probe.address()).toMatchObject({ port: Number(url.port) });
    probe.close();
  });

  test.each(
    [
      ["send", "{", /JSON/],
      ["send", '{"text":1}', /INVALID_INPUT.*text/s],
      ["send", letter(" "), /the message is empty/],
      ["send", letter("x".repeat(520 * 1024)), /limits\.messageBytes/],
      ["stop", '{"name":"bob"}', /NOT_SPAWNED/],
    ].map(([call, body, cause]) => ({ call, body, cause })),
  )("answers a bad $call with $cause", async ({ call, body, cause }) => {
    expect(await ask(`${url.pathname}api/${call}`, { body })).toMatchObject({
      status: 400,
      text: expect.stringMatching(cause),
    });
  });

  test("names the cause when its port is taken or is no port", async () => {
    const run = (port) => box.run(["bridge-harness", "dashboard", "--no-open", "--port", port]);
    expect(await run(url.port)).toMatchObject({ code: 1, stderr: expect.stringMatching(/in use.*--port/) });
    expect((await run("70000")).stderr).toContain("from 0 to 65535");
  });

  test("goes on serving when there is no browser to open", async () => {
    const second = await serveDashboard(box, { flags: ["--port", "0"], env: { PATH: box.bin } });
    await second.child.printed("No browser was opened");
    expect(await fetch(second.url)).toMatchObject({ status: 200 });
  });

  test("opens the browser at an address that works once, so the secret is in no process's arguments", async () => {
    const record = join(box.root, "opened");
    for (const opener of ["xdg-open", "open"]) await box.addCommand(opener, ["sh", "-c", 'echo "$1" > "$0"', record]);
    const second = await serveDashboard(box, { flags: ["--port", "0"] });
    const opened = await until("a browser to be opened", () => readFile(record, "utf8").catch(() => ""));
    expect(new URL(second.url).pathname).not.toBe(url.pathname);
    expect(opened).not.toContain(new URL(second.url).pathname);
    expect(await fetch(opened.trim())).toMatchObject({ status: 200, url: second.url });
    expect(await fetch(opened.trim())).toMatchObject({ status: 403 });
  });
});
