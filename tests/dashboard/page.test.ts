import { expect, test, vi } from "vitest";
import { playScene } from "./scene.mjs";
import { joinAs, serveDashboard } from "./stage.mjs";
import { shows, stage, useBrowser } from "./visit.ts";

const visit = useBrowser();
const open = async (box, options?) => visit((await serveDashboard(box)).url, options);

test("a newcomer is told what to do, and only watching puts nobody on the roster", async () => {
  const box = await stage();
  const { log, roster } = await open(box);
  await shows(log, "bridge-harness setup");
  await shows(roster, "No agents yet");
  expect((await box.run(["bridge-harness", "agents", "--json"])).stdout).toBe("[]\n");
});

test("rooms, conversations, threads and search each show their own messages, old and live", async () => {
  const box = await stage();
  await playScene(box);
  const { page, roster, texts, message, member, panel, write } = await open(box);
  const starts = async () => (await texts()).map((text) => text.split(" ").slice(0, 2).join(" "));
  const other = await joinAs(box, "other", { project: "WebShop" });
  await shows(member("backend"), /codex · busy.*API/);
  await shows(member("other"), "No wakes: it only gets mail when it reads");
  await expect.poll(() => message("A retry").locator("li strong").allTextContents()).toEqual(["backend", "frontend"]);
  expect(await message("Please review").locator("pre .hljs-keyword").first().textContent()).toBe("const");

  await roster.getByRole("link", { name: "# checkout" }).click();
  await expect.poll(starts).toEqual(["A retry"]);
  await other.send("lead", "Elsewhere entirely");
  await other.send("room:checkout", "Room news");
  await expect.poll(starts).toEqual(["A retry", "Room news"]);
  await shows(message("Room news"), "stored · 2 of 3");

  await panel("Who talks to whom").getByRole("link", { name: "docs ↔ lead" }).click();
  await expect.poll(starts).toEqual(["Is POST", "Yes. Wait"]);
  await member("reviewer").click();
  await message("Please review").getByTitle("Their conversation").click();
  await expect.poll(starts).toEqual(["Please review", "Two retries"]);
  await message("Two retries").getByRole("link", { name: "Thread" }).click();
  await shows(page.getByRole("main").getByRole("heading", { level: 2 }), "Thread");
  await expect.poll(starts).toEqual(["Please review", "Two retries"]);
  await write("Agreed, thanks");
  await expect.poll(starts).toEqual(["Please review", "Two retries", "Agreed, thanks"]);

  await roster.getByRole("link", { name: "All messages" }).click();
  await page.getByPlaceholder("Search all messages").fill(" HEADER  key ");
  await expect.poll(starts).toEqual(["Header or", "Header: Idempotency-Key."]);
  await other.send("lead", "Only a header");
  await other.send("lead", "Key header");
  await expect.poll(starts).toEqual(["Header or", "Header: Idempotency-Key.", "Key header"]);
});

test("the person writes to another project's room, releases a reservation and pauses everyone", async () => {
  const box = await stage();
  const bob = await joinAs(box, "bob", { project: "far away" });
  const heard = [];
  bob.listen((message) => heard.push(message));
  await bob.reserve(["src/**", "docs/a.md"], { reason: "refactoring" });
  const { page, panel, button, write, composer, outcomes } = await open(box);

  await shows(panel("Reserved files"), /src\/\*\*bob · far away · 30 min leftrefactoring/);
  await button("Release src/**").click();
  await expect.poll(() => bob.reservations()).toMatchObject([{ path: "docs/a.md" }]);
  await expect.poll(() => heard.splice(0)).toMatchObject([{ content: expect.stringContaining("released your") }]);

  await button("Pause all").click();
  await shows(page.getByRole("status"), "Wakes are paused");
  await write("Stand-up");
  await shows(outcomes, "Choose whom to write to");
  await page.getByRole("combobox").selectOption("#lobby (far away)");
  await composer.press("Enter");
  await shows(outcomes, "Did not wake 1 of 1");
  expect(heard).toEqual([]);
  await button("Resume all").click();
  await expect.poll(() => heard).toMatchObject([{ content: "Stand-up", from: { name: "sam", project: "project" } }]);
});

test("agents that wait on their human, are held by the loop limit or have stuck mail stand out", async () => {
  const box = await stage();
  const limits = { hops: 3 };
  const [ping, pong] = [await joinAs(box, "ping", { limits }), await joinAs(box, "pong", { limits })];
  let rallies = 0;
  for (const agent of [ping, pong]) agent.listen((message) => agent.reply(message, `Thanks ${++rallies}`));
  await ping.send("pong", "Thanks");
  (await joinAs(box, "asker")).wakeWith({ deliver() {} }).status("waiting");
  const sender = await joinAs(box, "sender");
  for (const name of ["deaf", "recent", "quiet"]) await joinAs(box, name);
  await sender.send("recent", "Just now");
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 5 * 60_000);
  await sender.send("deaf", "Hello?");
  await sender.send("quiet", "No hurry", { wake: false });
  earlier.mockRestore();

  const { page, panel } = await open(box);
  const items = () => panel("Needs you").locator(".need").allTextContents();
  await expect
    .poll(items)
    .toEqual([
      expect.stringMatching(/^Mail is stuck for deaf, .* unread\d minit only gets mail when it readsPrompt it/),
      expect.stringMatching(/^The loop limit holds 1 message for ping.*Resume wakes/),
      expect.stringMatching(/^asker is waiting at a dialog/),
    ]);
  await expect.poll(() => page.title()).toBe("(3) bridge-harness");
  await panel("Needs you").getByRole("button", { name: "Resume wakes" }).click();
  await expect.poll(() => rallies).toBeGreaterThan(3);
});

test("scrolling pages through history with a bounded window, and new messages do not move the reader", async () => {
  const box = await stage();
  const alice = await joinAs(box, "alice");
  const all = Array.from({ length: 420 }, (_, index) => `Number ${index}.`);
  await Promise.all(all.map((text) => alice.send("*", text)));
  const { page, log, texts, message, requests, button } = await open(box);
  await expect.poll(texts).toEqual(all.slice(-50));
  expect(requests.filter((url) => url.endsWith("history"))).toHaveLength(1);

  async function scrollUntil(text, pixels) {
    const seen = new Set();
    const step = async () => {
      await log.evaluate((list, by) => list.scrollBy(0, by), pixels);
      const drawn = await texts();
      const first = all.indexOf(drawn[0]);
      expect(drawn).toEqual(all.slice(first, first + Math.min(drawn.length, 150)));
      for (const each of drawn) seen.add(each);
      return drawn;
    };
    await expect.poll(step, { interval: 20 }).toContain(text);
    return seen;
  }
  expect((await scrollUntil("Number 0.", -2000)).size).toBe(all.length);
  await shows(log, "Nothing older");

  const before = await message("Number 20.").boundingBox();
  all.push("Number 420.");
  await alice.send("*", "Number 420.");
  await button("1 new ↓").waitFor();
  expect(await message("Number 20.").boundingBox()).toEqual(before);

  await scrollUntil("Number 420.", 2000);
  await log.evaluate((list) => list.scrollBy(0, -1500));
  await page.getByRole("button", { name: "↓" }).click();
  await alice.send("*", "The last.");
  await expect.poll(async () => (await message("The last.").boundingBox()).y).toBeLessThan(750);
});

test("it works by keyboard alone, in a narrow dark window", async () => {
  const box = await stage();
  const bob = await joinAs(box, "bob");
  await bob.send("*", `${"wide".repeat(200)}\n\n\`\`\`\n${"code ".repeat(200)}\n\`\`\``);
  const { page, log, member, message } = await open(box, {
    viewport: { width: 360, height: 640 },
    colorScheme: "dark",
  });
  const tabTo = async (target) => {
    const focused = async () => {
      await page.keyboard.press("Tab");
      return target.evaluate((element) => element === document.activeElement);
    };
    await expect.poll(focused, { interval: 1 }).toBe(true);
  };
  await message("widewide").waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)).toBe("rgb(21, 23, 28)");

  await tabTo(page.getByRole("button", { name: "Agents" }));
  await page.keyboard.press("Enter");
  await tabTo(member("bob"));
  await page.keyboard.press("Enter");
  await page.getByPlaceholder("Write to bob").waitFor();
  for (const key of ["w", "a", "Shift+Enter", "b", "Enter"]) await page.keyboard.press(key);
  expect(await bob.read({ waitMs: 60_000 })).toMatchObject([{ content: "a\nb" }]);
  for (const key of ["Escape", "/", "z"]) await page.keyboard.press(key);
  await shows(log, "No message holds all of these words");
});
