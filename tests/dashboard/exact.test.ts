import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shows, useBrowser, useDashboard } from "./visit.ts";

const visit = useBrowser();
const shared = useDashboard();
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n));

/** An agent that writes to itself, and its view. */
async function writer(name, options?) {
  const agent = await shared.join(name);
  const say = async (text, how?) => (await agent.send(name, text, how)).message;
  return { agent, say, ...(await visit(`${shared.url}#agent=${name}`, options)) };
}

test("git applies a copied diff, whether it was fenced, bare or attached", async () => {
  const { say, page, message } = await writer("ann", { permissions: ["clipboard-read", "clipboard-write"] });
  const patchTo = (word) => `--- a/x.txt\n+++ b/x.txt\n@@ -1,2 +1,2 @@\n-\told\n+\t${word}\n \n`;
  await say(`\`\`\`diff\n${patchTo("fenced")}\`\`\``);
  await say(`Try this:\n${patchTo("bare")}- It is small\n- It is tested`);
  await say("It is attached", { attach: [{ name: "x.diff", content: patchTo("attached") }] });
  const { cwd, env } = shared.box;
  for (const word of ["fenced", "bare", "attached"]) {
    await writeFile(join(cwd, "x.txt"), "\told\n\n");
    await message(word).getByRole("button", { name: "Copy" }).click();
    await message(word).getByRole("button", { name: "Copied" }).waitFor();
    execFileSync("git", ["apply"], { cwd, env, input: await page.evaluate(() => navigator.clipboard.readText()) });
    expect(await readFile(join(cwd, "x.txt"), "utf8")).toBe(`\t${word}\n\n`);
  }
  expect(await message("bare").locator("li").allTextContents()).toEqual(["It is small", "It is tested"]);
});

test("blocks are those of CommonMark, a fold breaks no link, and a long diff scrolls sideways from its start", async () => {
  const { say, log, message } = await writer("ben");
  const address = `https://example.com/${"path/".repeat(20)}end`;
  await say("```md\nNested:\n    ```\n    x\n    ```\n```");
  await say("1.  Run:\n\n    ```sh\n    make\n    ```\n\n    Then **wait**.");
  await say("<script> tags are refused.\n\nUse **text**.");
  await say(`${"Filler. ".repeat(308)}${address} ${"More. ".repeat(50)}`);
  await say(`\`\`\`diff\n+${"wide ".repeat(99)}\n${"+x\n".repeat(300)}\`\`\``);
  await shows(message("Nested").locator("pre"), /^Nested:\n {4}```\n {4}x\n {4}```$/);
  await shows(message("Run:").locator("li strong"), "wait");
  await shows(message("refused").locator("strong"), "text");
  expect(await message("Filler").locator(".body a").getAttribute("href")).toBe(address);
  expect(await message("Filler").textContent()).not.toContain("More.");
  expect((await message("wide").locator("pre").boundingBox()).height).toBeLessThan((await log.boundingBox()).height);
});

test("a diff's preview hides no mark, a picture opens at full size, and a file that is gone says so", async () => {
  const { agent, say, page, log, outcomes } = await writer("cat");
  const content = await readFile(new URL("../../docs/dashboard.png", import.meta.url));
  const diff = { name: "fix.diff", content: "@@ -1 +1 @@\n-a\n+safe\u202eevil\n" };
  await say("Two files", { attach: [diff, { name: "page.png", content }] });
  await shows(log.locator(".hljs-addition"), "+safe\ufffdevil");
  await log.getByRole("img").click();
  await expect.poll(async () => (await page.getByRole("dialog").getByRole("img").boundingBox()).width).toBe(1360);
  await page.keyboard.press("Escape");

  // A file that nothing holds makes room for the next.
  await agent.retention({ historyBytes: 1024 ** 2 });
  const big = (letter) => [{ name: "log.txt", content: letter.repeat(400_000) }];
  const { id, attachments } = await say("One more", { attach: big("a") });
  await agent.attachments.release(attachments, id);
  await agent.attachments.store(big("b"));
  await log.getByRole("link", { name: "log.txt" }).click();
  await shows(outcomes, "Download log.txt: ATTACHMENT_GONE");
});

test("a search finds and marks words as they are typed, can be widened, and keeps the place that it left", async () => {
  const { say, page, log, search, texts, heading } = await writer("dee");
  for (const text of ["Use **exponential** backoff", "Don’t panic", "שָׁלוֹם"]) await say(text);
  for (const text of lines(40, (n) => `Line ${n}`)) await say(text);
  await shows(log, "Line 39");
  const line = log.getByText("Line 10", { exact: true });
  await line.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await page.getByRole("button", { name: "Latest" }).waitFor();
  const { y } = await line.boundingBox();

  for (const typed of lines(12, (n) => "z".repeat(n + 1))) {
    await search.fill(typed);
    await shows(page.getByRole("main"), `“${typed}”`);
  }
  for (const [typed, marks] of [
    ['"exponential backoff"', ["exponential", "backoff"]],
    ["don't", ["Don’t"]],
    ["שלום", ["שָׁלוֹם"]],
  ]) {
    await search.fill(typed);
    await expect.poll(() => log.locator("mark").allTextContents()).toEqual(marks);
  }
  await page.goBack();
  await line.waitFor();
  expect(Math.abs((await line.boundingBox()).y - y)).toBeLessThan(2);

  await (await shared.join("eve")).send("eve", "Far from dee");
  await search.fill("far from");
  await page.getByRole("link", { name: "Search all messages" }).click();
  await shows(heading, "All messages");
  await expect.poll(texts).toEqual(["Far from dee"]);
});

test("history that could not be read is read once it can be", async () => {
  const { say, page, log } = await writer("fay");
  await say("Still here");
  await page.clock.install();
  await page.route("**/api/history", (route) => route.abort(), { times: 1 });
  await page.reload();
  await shows(log, "History could not be read");
  await page.clock.fastForward(10_000);
  await shows(log, "Still here");
});
