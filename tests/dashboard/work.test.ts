import { readFile } from "node:fs/promises";
import { tasks } from "@bridge-harness/tasks";
import axe from "axe-core";
import { expect, test, vi } from "vitest";
import { brokers, startNats } from "../brokers/servers.ts";
import { manualHost } from "../core/turns.ts";
import { contents } from "../core/world.ts";
import { cli, createPerson, listed, receive, shareAmong } from "../share/people.ts";
import { playScene } from "./scene.mjs";
import { joinAs, serveDashboard } from "./stage.mjs";
import { phone, shows, stage, useBrowser, useDashboard } from "./visit.ts";

const visit = useBrowser();
const inFirefox = useBrowser("Firefox");
const shared = useDashboard();
const { join } = shared;
const open = (address = "", options?) => visit(`${shared.url}#${address}`, options);

test.each([
  { ...brokers[1], browser: "Chromium", open: visit },
  { ...brokers[2], browser: "Chromium", open: visit },
  { ...brokers[0], browser: "Firefox", open: inFirefox },
])("on $name in $browser, the person adds, retries and cancels tasks on another repository's board", async (row) => {
  const box = await stage();
  await row.start(box);
  const ann = await joinAs(box, "ann", { project: "webshop", duty: "work" });
  const [host, board] = [manualHost(ann), ann.feature(tasks)];
  const { page, roster, panel, button, member, need } = await row.open((await serveDashboard(box)).url);
  const card = (column, id) => panel(column).getByRole("article", { name: `Task ${id}` });
  async function add(title, after = "") {
    await page.getByLabel("New task").fill(title);
    await page.getByLabel("After tasks").fill(after);
    await button("Add task").click();
    await expect.poll(() => page.getByLabel("New task").inputValue()).toBe("");
  }
  await roster.getByRole("link", { name: "Tasks" }).click();
  await shows(page.getByRole("main"), "No tasks yet");

  await add("Add the index\nOn the key column");
  expect((await host.woken()).text).toContain("On the key column");
  await add("Deploy", "t1");
  await shows(card("Working", "t1"), /workingAdd the indexann · 1 attempt/);
  await shows(card("To do", "t2"), /blockedDeploy.*after t1/);
  await shows(member("ann"), /busy.*t1 Add the index/);

  await board.fail({ result: "The table is locked" });
  host.end({});
  await shows(card("Ended", "t1"), /failed.*The table is locked/);
  await shows(card("To do", "t2"), "Stuck: it comes after t1, which failed");
  await button("Cancel t2").click();
  await shows(card("Ended", "t2"), "cancelled");

  await need("Task t1 failed").getByRole("button", { name: "Retry t1" }).click();
  await card("Working", "t1").waitFor();
  await board.done({ result: "Added **orders_key**" });
  await shows(card("Ended", "t1"), /done.*ResultAdded orders_key/);
  await shows(need("is done"), /ann wrote to you.*orders_key/);
  expect(await button("Retry t1").count()).toBe(0);
  expect(await board.list()).toMatchObject([{ author: "sam", state: "done" }, { state: "cancelled" }]);
});

test("the board stays on its repository whatever comes later, and says what a new task waits for", async () => {
  const box = await stage();
  const ann = await joinAs(box, "ann", { project: "webshop" });
  const { page, roster, outcomes, member } = await visit(`${(await serveDashboard(box)).url}#show=tasks`);
  const [draft, tasksLink] = [page.getByLabel("New task"), roster.getByRole("link", { name: "Tasks" })];
  await draft.fill("Add the index");

  const dee = await joinAs(box, "dee", { project: "handbook" });
  await dee.feature(tasks).add({ title: "Write the guide" });
  await ann.close();
  await shows(tasksLink, "Tasks 1");
  await shows(member("ann"), "offline");
  expect(await draft.inputValue()).toBe("Add the index");
  await draft.press("Enter");
  await shows(outcomes, "Added task t1. It waits, as no other agent of this repository is online.");
  await draft.press("Escape");
  expect(await draft.and(page.locator(":focus")).count()).toBe(0);

  const titles = page.getByRole("main").getByRole("heading", { level: 4 });
  await member("dee").click();
  await tasksLink.click();
  await shows(titles, /^Add the index$/);
  await page.getByLabel("Repository").selectOption({ label: "handbook" });
  await shows(titles, /^Write the guide$/);
  await page.goBack();
  await shows(titles, /^Add the index$/);
  await page.goBack();
  await page.getByRole("log").waitFor();
});

test("a long failure leaves its remedies in sight, and can be read across the whole board", async () => {
  const box = await stage();
  const [lead, ann] = [await joinAs(box, "lead"), await joinAs(box, "ann")];
  const content = await readFile(new URL("../../docs/dashboard.png", import.meta.url));
  await lead.feature(tasks).add({ title: "Migrate" });
  await ann.feature(tasks).take();
  const attach = ["a", "b", "c"].map((name) => ({ name: `${name}.png`, content }));
  await ann.feature(tasks).fail({ result: "The table is locked. ".repeat(200), attach });
  const { url } = await serveDashboard(box);
  const { page, button } = await visit(`${url}#show=tasks`, { viewport: { width: 1300, height: 500 } });
  const isInSight = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  await expect.poll(() => button("Retry t1").count()).toBe(2);
  for (const retry of await button("Retry t1").all()) expect(await retry.evaluate(isInSight)).toBe(true);

  const card = page.getByRole("article", { name: "Task t1" });
  const width = async () => (await card.boundingBox()).width;
  const narrow = await width();
  await button("Show all").click();
  await expect.poll(width).toBeGreaterThan(2 * narrow);
  expect(await card.getByText("Result", { exact: true }).evaluate(isInSight)).toBe(true);
  await button("Show less").click();
  await expect.poll(width).toBe(narrow);
  expect(await button("Show all").evaluate(isInSight)).toBe(true);
});

test("what needs the person comes first by keyboard, and mail is answered or dismissed for `status` too", async () => {
  const [ann, ben] = [await join("ann"), await join("ben")];
  await ann.send("user", "The build is green");
  const { message: question } = await ben.ask("user", "Ship it today?");
  const { page, need, button, composer, panel } = await open();
  await need("Ship it today?").waitFor();
  await page.keyboard.press("Tab");
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe("ben is waiting for your answer");

  await button("Dismiss: ann wrote to you").click();
  await need("ann").waitFor({ state: "detached" });
  await button("Answer ben").click();
  await composer.and(page.locator(":focus")).waitFor();
  await page.keyboard.type("Yes\n");
  expect(await ben.read({ waitMs: 60_000 })).toMatchObject([{ content: "Yes", replyTo: question.id }]);
  await shows(panel("Needs you"), "Nothing just now");
  expect(JSON.parse((await shared.box.run(["bridge-harness", "status", "--json"])).stdout).needs).toEqual([]);
  expect((await shared.box.run(["bridge-harness", "read"])).stdout).toContain("The build is green");
});

test("a request is listed until it ends, its ending is shown, and a failed turn is woken again", async () => {
  const [lead, cat] = [await join("lead"), await join("cat")];
  const host = manualHost(cat);
  const { panel, message, need } = await open("agent=cat");
  await lead.send("cat", "Review the login", { expectReply: true });
  await host.woken();
  await shows(panel("Open requests"), /lead waits for cat.*Review the login/);

  host.end({ failure: "401 login has expired" });
  await shows(panel("Open requests"), "Nobody is waiting");
  await shows(message("Review the login"), /request.*unanswered/);
  await shows(need("The last turn of cat failed"), "401 login has expired");
  await need("The last turn").getByRole("button", { name: "Wake cat again" }).click();
  expect((await host.woken()).text).toContain("Review the login");
  await need("A request from lead to cat failed").waitFor({ state: "detached" });
  host.end({ words: "Done" });
  await need("The last turn").waitFor({ state: "detached" });
  await expect.poll(async () => contents(await lead.read())).toContain("Done");

  await message("Review the login").first().getByRole("link", { name: "Thread" }).click();
  await shows(message("401 login has"), "request failed");
});

test("stuck mail offers to interrupt a busy agent, and to forget one that has ended", async () => {
  const [sender, busy, gone] = [await join("sender"), await join("busy"), await join("gone")];
  const host = manualHost(busy, { interrupt: () => host.waker.status("idle") });
  host.waker.status("busy");
  await gone.close();
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 15 * 60_000);
  for (const name of ["busy", "gone"]) await sender.send(name, "Hello?");
  earlier.mockRestore();
  const { page, button, member } = await open();
  page.on("dialog", (dialog) => dialog.accept());

  await button("Interrupt busy").click();
  await button("Interrupt busy").waitFor({ state: "detached" });
  await button("Forget gone").click();
  await member("gone").waitFor({ state: "detached" });
  expect(await sender.read({ waitMs: 60_000 })).toMatchObject([{ content: expect.stringContaining("never be read") }]);
});

test("a colleague's agent is marked with its owner, and its held mail is allowed and answered from the page", async () => {
  const box = await stage();
  const relay = await startNats(box);
  const [sam, kim] = [await createPerson(box, "sam"), await createPerson(box, "kim")];
  await shareAmong([sam, kim], `nats://127.0.0.1:${relay.port}`, {}, { allow: false });
  await kim.share(["allow", "sam"]);
  const [lead, reviewer] = [await sam.join("lead"), await kim.join("reviewer")];
  await listed(reviewer, "lead@sam", () => true);
  await reviewer.send("lead@sam", "May I merge?");
  await sam.box.addCommand("bridge-harness", cli);
  const { page, member, need, button, message, texts, write } = await visit((await serveDashboard(sam.box)).url);
  await shows(member("reviewer@kim"), "kim’s agent");
  await shows(need("held"), "Mail from kim's agents is held");
  expect(await texts()).toEqual([]);

  await button("Dismiss: Mail from kim's agents is held").click();
  await need("held").waitFor({ state: "detached" });
  await kim.run(["send", "--to", "lead@sam", "It is me"]);
  const [{ fingerprint }] = await kim.share(["status"]);
  await shows(need("held"), new RegExp(`${fingerprint}.*AllowRefuse`));

  page.on("dialog", (dialog) => dialog.accept());
  await button("Allow kim").click();
  expect(contents(await receive(lead, 2))).toEqual(["May I merge?", "It is me"]);
  await shows(message("It is me").locator(".badge"), /^person$/);
  await shows(message("May I merge?"), /reviewer@kim→ lead.*kim’s agent/);
  await need("held").waitFor({ state: "detached" });
  expect(await sam.share(["status"])).toMatchObject([{ members: [{ standing: "allowed", closingWords: false }] }]);

  await message("May I merge?").getByRole("button", { name: "Reply" }).click();
  await write("Go ahead");
  await expect.poll(async () => contents(await reviewer.read())).toContain("Go ahead");

  const host = manualHost(lead);
  await reviewer.send("lead@sam", "Is it safe?", { expectReply: true });
  await host.woken();
  host.end({ words: "Between us, no" });
  await shows(message("Between us").locator(".state"), /^withheld/);
  await shows(message("Is it safe?").locator(".state"), "answer withheld");

  await kim.share(["hold", "sam"]);
  await shows(member("reviewer@kim"), "your mail is held");
  await lead.feature(tasks).add({ title: "Check the index", to: "reviewer@kim" });
  await page.getByRole("link", { name: "Tasks" }).click();
  await shows(page.getByRole("article", { name: "Task t1" }), /^t1held.*until kim runs/);
});

test("images and diffs are previewed, and any other attachment is only downloaded", async () => {
  const dee = await join("dee");
  const html = "<script>document.title = 'ran'</script>";
  const attach = [
    { name: "page.png", content: await readFile(new URL("../../docs/dashboard.png", import.meta.url)) },
    { name: "fix.diff", content: "@@ -1 +1 @@\n-old\n+new\n" },
    { name: "report.html", content: html },
    { name: "chart.svg", content: `<svg xmlns="http://www.w3.org/2000/svg">${html}</svg>` },
  ];
  await dee.send("dee", "Four files", { attach });
  const { page, log } = await open("agent=dee");
  await expect.poll(() => log.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(1360);
  await shows(log.locator(".hljs-addition"), "+new");

  for (const { name, content } of attach.slice(2)) {
    const link = log.getByRole("link", { name });
    const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
    expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([name, content]);
    const { headers } = await fetch(new URL(await link.getAttribute("href"), shared.url));
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
      "x-content-type-options": "nosniff",
    });
  }
});

test("the roster has each agent's branch, and axe finds nothing serious in either theme, wide or on a phone", async () => {
  const box = await stage();
  await playScene(box);
  const { url } = await serveDashboard(box);
  async function audit(page) {
    await page.evaluate(axe.source);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations, passes } = await page.evaluate(() => window.axe.run());
      const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain("color-contrast");
    }
  }

  const wide = await visit(url, { viewport: { width: 1360, height: 1400 } });
  await shows(wide.member("backend"), /codex · busy <?\d+ min.*idempotent-orders/);
  await wide.log.locator(".hljs-addition").first().waitFor();
  await audit(wide.page);
  await wide.roster.getByRole("link", { name: "Tasks" }).click();
  await wide.panel("Working").waitFor();
  await audit(wide.page);

  const narrow = await visit(url, phone);
  await narrow.message("How far").waitFor();
  await audit(narrow.page);
  await narrow.page.getByRole("button", { name: "Needs you" }).click();
  await audit(narrow.page);
});
