import { once } from "node:events";
import { connect, createServer } from "node:net";
import { selectBroker } from "@bridge-harness/connect/internal";
import { defaultLimits } from "@bridge-harness/core/internal";
import { expect, onTestFinished, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { joinAs, serveDashboard } from "./stage.mjs";
import { shows, stage, useBrowser, useDashboard } from "./visit.ts";

const visit = useBrowser();
const shared = useDashboard();
const open = (address = "", options?) => visit(`${shared.url}#${address}`, options);
const nats = brokers.find(({ name }) => name === "nats");
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n));

let pairs = 0;
/** Two agents that no other test writes to. `view` is the address of their conversation. */
async function pair() {
  const [writer, reader] = [await shared.join(`writer-${++pairs}`), await shared.join(`reader-${pairs}`)];
  const say = async (text, options?) => (await writer.send(reader.self.name, text, options)).message.id;
  return { writer, reader, say, view: `agent=${writer.self.id}` };
}

const top = async (locator) => Math.round((await locator.boundingBox()).y);
async function isInSight(locator, log) {
  const [box, list] = [await locator.boundingBox(), await log.boundingBox()];
  return box.y >= list.y && box.y + box.height <= list.y + list.height;
}
const painted = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** A way to the shared dashboard that can be cut. The server takes only its own port as a request's host. */
async function cuttableRoute() {
  const sockets = new Set();
  let isCut = false;
  const { port } = new URL(shared.url);
  const proxy = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => socket.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  function cut(state) {
    isCut = state;
    if (isCut) for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => void proxy.close() || cut(true));
  return { cut, proxy: { server: `http://127.0.0.1:${proxy.address().port}`, bypass: "<-loopback>" } };
}

test("the view holds through a message, a receipt, Back, a change of tab, a reconnect and Show less", async () => {
  const { say, reader, view } = await pair();
  for (const text of lines(30, (n) => `Earlier ${n}`)) await say(text);
  await say(lines(200, (n) => `Paragraph ${n} of a long review.`).join("\n\n"));
  const { cut, proxy } = await cuttableRoute();
  const { page, log, button, member, heading, message } = await open(view, {
    viewport: { width: 900, height: 700 },
    proxy,
  });
  await page.getByRole("button", { name: "Show all" }).click();
  const line = log.getByText("Paragraph 100 of");
  await line.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await painted(page);
  const place = await top(line);
  const holds = async () => {
    await painted(page);
    expect(Math.abs((await top(line)) - place)).toBeLessThan(2);
  };

  await say("Meanwhile");
  await button("1 new ↓").waitFor();
  await holds();
  await reader.read();
  await shows(message("Paragraph 100"), "delivered");
  await holds();

  await member(reader.self.name).click();
  await shows(heading, reader.self.name);
  await page.goBack();
  await shows(heading, "writer");
  await holds();
  await button("Activity").click();
  await painted(page);
  await button("Messages").click();
  await holds();

  cut(true);
  await shows(page.getByRole("alert"), "not answering");
  await say("Missed");
  cut(false);
  await button("2 new ↓").waitFor();
  await holds();

  await button("Show less").scrollIntoViewIfNeeded();
  await painted(page);
  const pressed = await top(button("Show less"));
  await button("Show less").click();
  await painted(page);
  expect(Math.abs((await top(page.getByRole("button", { name: "Show all" }))) - pressed)).toBeLessThan(2);
});

test("a hit is marked past the fold, opens in its thread and in the address, and leads to the messages around it", async () => {
  const { say, view } = await pair();
  await say("Just before");
  const root = await say("The start");
  const id = await say(`${"Filler.\n\n".repeat(400)}The haystack's needle.`, { replyTo: root });
  await Promise.all(lines(160, (n) => say(`Later ${n}`, { replyTo: root })));
  const { page, log, search, heading, message, texts } = await open(view);
  const mark = log.locator("mark");
  await search.fill("needle");
  await shows(mark, /^needle$/);

  await log.getByRole("link", { name: "Thread" }).click();
  await shows(heading, "Thread");
  expect(page.url()).toContain(`at=${id}`);
  await page.reload();
  await expect.poll(() => isInSight(mark, log)).toBe(true);
  await shows(log.locator("[aria-current=true]"), "haystack");

  await message("haystack").getByRole("link", { name: "Messages around" }).click();
  await shows(heading, "↔");
  await expect.poll(() => isInSight(mark, log)).toBe(true);
  expect((await texts()).slice(0, 2)).toEqual(["Just before", "The start"]);
  await shows(log, "63 newer messages");
  await log.getByRole("link", { name: "Read on" }).click();
  await shows(log, "Later 159");
});

test("a thread whose first message is gone shows what is left", async () => {
  const box = await stage();
  const ann = await joinAs(box, "ann");
  const { id } = (await ann.send("*", "The start")).message;
  await ann.retention({ historyBytes: 1024 * 1024 });
  const filler = () => ann.send("*", "x".repeat(400_000));
  await filler();
  await filler();
  await ann.send("*", "What is left", { replyTo: id });
  await filler();
  await expect
    .poll(() =>
      ann
        .retention({ historyBytes: 1024 * 1024 })
        .then(() => ann.message(id))
        .catch(String),
    )
    .toContain("UNKNOWN_MESSAGE");
  const { log, texts, write } = await visit(`${(await serveDashboard(box)).url}#thread=${id}`);
  await expect.poll(texts).toEqual(["What is left"]);
  await shows(log, "The start of this thread is no longer kept");
  await write("Still here");
  await expect.poll(texts).toEqual(["What is left", "Still here"]);
});

test("a thread that lies far back on NATS offers to look further", async () => {
  const box = await stage();
  await nats.start(box);
  const ann = await joinAs(box, "ann");
  const { id } = (await ann.send("*", "Long ago")).message;
  const broker = await selectBroker(box.env)({ session: "filler", limits: defaultLimits });
  box.defer(() => broker.close());
  for (let round = 0; round < 22; round++) {
    await Promise.all(
      lines(1000, (n) =>
        broker.mail.append({ id: `f-${round}-${n}`, body: "{}", tags: [], text: "", fresh: true }, []),
      ),
    );
  }
  await ann.send("*", "A late reply", { replyTo: id });
  const { texts, button } = await visit(`${(await serveDashboard(box)).url}#thread=${id}`);
  await expect.poll(texts).toEqual(["A late reply"]);
  await button("Look further back").click();
  await expect.poll(texts).toEqual(["Long ago", "A late reply"]);
});

test("globs, names, paths and diffs keep every sign, and any message can be viewed as sent", async () => {
  const { say, view } = await pair();
  const verbatim = [
    "src/**/*.ts and test/**/*.ts",
    "**/node_modules/** or *.js, *.ts",
    "__init__.py and _private_",
    "C:\\Users\\me\\.config\\*",
    "2*3*4 takes ~5 to~6 s",
    "--- a/x.py\n+++ b/x.py\n@@ -1,2 +1,2 @@\n def f():\n-\treturn 1\n+\treturn 2",
    "- old line\n+ new line",
    "| a | b |\n|---|---|\n| x || y | z |",
    "[1]: the footnote",
    "Title\n=====",
  ];
  const formatted = "# Plan\n\n**Bold**, *slanted* and `code`.";
  for (const text of [...verbatim, formatted]) await say(text);
  const { texts, message } = await open(view);
  await expect.poll(texts).toEqual([...verbatim, "PlanBold, slanted and code."]);
  await message("Plan").getByRole("button", { name: "View as sent" }).click();
  await expect.poll(texts).toEqual([...verbatim, formatted]);
});

test("Copy gives the exact code, from inside a list and from a folded block", async () => {
  const { say, view } = await pair();
  const recipe = "all:\n\tcc -o x\tx.c\n\n\t\tdone  ";
  const long = lines(400, (n) => `\tline ${n}`).join("\n");
  await say(`1. Add this:\n\n   \`\`\`make\n${recipe.replace(/^(?=.)/gm, "   ")}\n   \`\`\`\n2. Run it.`);
  await say(`\`\`\`\n${long}\n\`\`\``);
  const { page, message } = await open(view, { permissions: ["clipboard-read", "clipboard-write"] });
  for (const [text, code] of [
    ["Add this", recipe],
    ["line 1", long],
  ]) {
    await message(text).getByRole("button", { name: "Copy" }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  }
  expect(await message("line 1").textContent()).not.toContain("line 399");
});

test("a review of 22,000 characters keeps its table and its diff, and no column is one word wide", async () => {
  const { say, view } = await pair();
  const row = (n) => `| src/file-${n}.ts |${" This cell explains the finding at some length. |".repeat(6)}`;
  const table = [`|${" Column |".repeat(7)}`, `|${"---|".repeat(7)}`, ...lines(20, row)].join("\n");
  const review = `## Review\n\n${table}\n\n${"A **point** worth making.\n\n".repeat(590)}\`\`\`diff\n-old\n+new\n\`\`\``;
  expect(review.length).toBeGreaterThan(22_000);
  await say(review);
  const { page, log } = await open(view);
  await page.getByRole("button", { name: "Show all" }).click();
  await shows(log.locator("pre .hljs-addition"), "+new");
  expect([await log.locator("tbody tr").count(), await log.locator("strong").count()]).toEqual([20, 590]);
  expect((await log.locator("td").nth(1).boundingBox()).width).toBeGreaterThan(150);
});

test("each block runs in its own direction, whatever its first word", async () => {
  const { say, view } = await pair();
  await say("مرحبا API بالعالم\n\nAPI שלום לכולם\n\nPlain English with שלום in it");
  const { log } = await open(view);
  const blocks = log.locator(".body p");
  const startsOnTheRight = (paragraph) => {
    const [first, last] = [0, paragraph.firstChild.length - 1].map((at) => {
      const range = new Range();
      range.setStart(paragraph.firstChild, at);
      range.setEnd(paragraph.firstChild, at + 1);
      return range.getBoundingClientRect().x;
    });
    return first > last;
  };
  await expect.poll(() => blocks.count()).toBe(3);
  expect(await Promise.all((await blocks.all()).map((each) => each.evaluate(startsOnTheRight)))).toEqual([
    true,
    true,
    false,
  ]);
});

test("a search finds words without their accents, phrases and ids, and Back returns to the view before", async () => {
  const { say, view } = await pair();
  const all = ["Meet at the Café", "retry with backoff", "backoff with retry"];
  const ids = [await say(all[0]), await say(all[1]), await say(all[2])];
  const { page, log, search, texts } = await open(view);
  await search.fill("cafe");
  await expect.poll(texts).toEqual([all[0]]);
  await shows(log.locator("mark"), "Café");
  await say("Another CAFÉ");
  await expect.poll(texts).toEqual([all[0], "Another CAFÉ"]);
  await search.fill('"retry with"');
  await expect.poll(texts).toEqual([all[1]]);
  await search.fill(` ${ids[2].toUpperCase()}`);
  await expect.poll(texts).toEqual([all[2]]);

  await page.goBack();
  await expect.poll(texts).toEqual([...all, "Another CAFÉ"]);
  expect([page.url(), await search.inputValue()]).toEqual([`${shared.url}#${view}`, ""]);
});

test("a tab that is opened during an outage claims nothing, and then shows what is so", async () => {
  const box = await stage();
  const server = await nats.start(box);
  await (await joinAs(box, "ann")).send("*", "Before the outage");
  await server.kill("SIGTERM");
  const { page, log, panel, roster, texts } = await visit((await serveDashboard(box)).url);
  for (const part of [log, roster, panel("Who talks to whom"), panel("Needs you")])
    await shows(part, "The broker is away");
  expect(await page.locator("body").textContent()).not.toMatch(/Nobody|None|Nothing|No (agents|messages)/);
  await server.restart();
  await expect.poll(texts).toEqual(["Before the outage"]);
  await shows(panel("Who talks to whom"), "ann");
});

test("a thread that is opened by a reply's id is live", async () => {
  const { say } = await pair();
  const root = await say("Question");
  const { texts } = await open(`thread=${await say("Answer", { replyTo: root })}`);
  await expect.poll(texts).toEqual(["Question", "Answer"]);
  await say("Unrelated");
  await say("Thanks", { replyTo: root });
  await expect.poll(texts).toEqual(["Question", "Answer", "Thanks"]);
});
