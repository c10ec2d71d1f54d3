import { connectPerson } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import axe from "axe-core";
import { expect, test } from "vitest";
import { cli } from "../core/world.ts";
import { createStage, into } from "../landing/stage.ts";
import { joinAs, serveDashboard } from "./stage.mjs";
import { phone, shows, stage, useBrowser } from "./visit.ts";

const visit = useBrowser();

test("a task can be added before any agent has joined, and its card has its people and two lists of files", async () => {
  const box = await stage();
  const { page, button } = await visit(`${(await serveDashboard(box)).url}#show=tasks`);
  const card = (id) => page.getByRole("article", { name: `Task ${id}` });
  await page.getByLabel("New task").fill("Early");
  await page.keyboard.press("Enter");
  await shows(card("t1"), "by sam");
  const [lead, ann] = [await joinAs(box, "lead"), await joinAs(box, "ann")];
  await button("Cancel t1").click();
  await shows(card("t1"), "cancelled by sam");

  await lead.feature(tasks).add({ title: "Migrate", attach: [{ name: "plan.txt", content: "in" }] });
  await ann.feature(tasks).take();
  await ann.feature(tasks).fail({ result: "Locked", attach: [{ name: "log.txt", content: "out" }] });
  await shows(card("t2").getByRole("list", { name: "Result files" }), /^log.txt 1 kB$/);
  await shows(card("t2").getByRole("list", { name: "Input files" }), /^plan.txt 1 kB$/);
  await card("t2").getByRole("button", { name: "Retry t2" }).press("Enter");
  await shows(card("t2"), /^t2open/);
  expect(await page.locator(".board:focus").count()).toBe(1);
});

test("on a full board, problems come first, results are one entry, and every task is found and reached", async () => {
  const box = await stage();
  const person = await connectPerson({ env: box.env, cwd: box.cwd, sendOnly: true });
  box.defer(() => person.close());
  const [lead, ann] = [await joinAs(box, "lead"), await joinAs(box, "ann")];
  const [other, dee] = await Promise.all(["other", "dee"].map((id) => joinAs(box, id, { project: "zoo" })));
  async function run(author, holder, title, end) {
    const { id } = await author.feature(tasks).add({ title });
    await holder.feature(tasks).take(id);
    await holder.feature(tasks)[end]({ result: `About ${title}` });
  }
  await run(other, dee, "Feed the lions", "fail");
  await run(lead, ann, "Migrate", "fail");
  for (let n = 0; n < 5; n++) await run(person, ann, `Chore ${n}`, "done");
  for (let n = 0; n < 100; n++) await run(other, dee, `Cage ${n}`, "fail");
  for (let n = 0; n < 101; n++) await lead.feature(tasks).add({ title: n < 100 ? `Later ${n}` : "Rotate the keys" });
  await lead.feature(tasks).add({ title: "Deploy", after: ["t1"] });

  const { page, panel, need, button, search } = await visit((await serveDashboard(box)).url);
  const titles = (column) => panel(column).getByRole("heading", { level: 4 });
  await shows(panel("Needs you").locator(".need").last(), /^5 results and messages/);
  await button("List them").click();
  await need("Chore 0").getByRole("link").click();
  await button("Hide them").click();
  await shows(need("results"), /^4 results/);
  await button("Dismiss all").click();
  await need("results").waitFor({ state: "detached" });

  await shows(need("Feed the lions"), /^Task t1 failedzoo.*Retry/);
  await need("Feed the lions").getByRole("link").click();
  await shows(page.locator(".card[aria-current=true]"), "Feed the lions");
  await need("About Migrate").getByRole("link").click();
  await shows(page.locator(".card[aria-current=true]"), "Migrate");

  await shows(titles("To do").first(), "Deploy");
  await panel("To do").getByRole("button", { name: "And 2 more" }).click();
  await shows(titles("To do").last(), "Rotate the keys");
  await page.getByLabel("Search tasks").fill("stuck");
  await shows(titles("To do"), /^Deploy$/);
  await page.getByRole("link", { name: "Search all messages" }).click();
  await search.fill("ROTATE");
  await page.getByRole("link", { name: "1 task in project" }).and(page.locator("[href*=ROTATE]")).click();
  await shows(titles("To do"), /^Rotate the keys$/);
});

test("the person rejects a change with a comment on a line, and approves only the commit that they were shown", async () => {
  const work = await createStage({ check: "sh check.sh", review: "user" });
  const ann = await work.builder("ann");
  await work.board.add({ title: "Count better", to: "ann" });
  await ann.told();
  await ann.done({ "shared.txt": "one\n2\nthree\n", "new file.txt": "hello\n" });
  // The dashboard is started outside the repository, and under another name.
  const env = { BRIDGE_DISPLAY_NAME: "Boss" };
  const child = work.box.spawn([...cli, "dashboard", "--port", "0", "--no-open"], { cwd: work.box.home, env });
  await child.printed("Ctrl-C");
  const { page, need, button } = await visit(child.stdout.split("\n")[0]);
  await need("waits for your review").getByRole("link", { name: "Review t1" }).click();
  await shows(page.locator("summary"), /^new file.txt \+1 −0 · new file.*\nshared.txt \+1 −1$/);
  expect((await page.getByRole("main").boundingBox()).width).toBe(1300);

  const late = await visit(page.url(), phone);
  await late.button("Approve t1").waitFor();
  await late.page.route("**/api/boards", () => {});
  await button("Comment on shared.txt:1").focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByLabel("Your comment on shared.txt:2").and(page.locator(":focus")).waitFor();
  await page.keyboard.type("Spell it out");
  await page.reload();
  await shows(page.locator(".answering"), "1 comment");
  expect(await button("Approve t1").getAttribute("aria-disabled")).toBe("true");
  for (const each of [page, late.page]) {
    await each.evaluate(axe.source);
    for (const colorScheme of ["light", "dark"]) {
      await each.emulateMedia({ colorScheme });
      const { violations } = await each.evaluate(() => window.axe.run());
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    }
  }
  expect(await late.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await button("Reject t1").click();
  expect(await ann.told()).toContain("> shared.txt:2\n>     +2\n> Spell it out");

  await ann.done({ "shared.txt": "one\nTwo\nthree\n" });
  const { commit } = await work.reaches("t1", { waiting: "for your review", rounds: 1 });
  const card = page.getByRole("article", { name: "Task t1" });
  await shows(card, `waits for your review · 1 round of rework · commit ${commit.slice(0, 10)}`);
  await late.button("Approve t1").click();
  await shows(late.outcomes, "STALE_REVIEW");

  await card.getByRole("link", { name: "Review t1" }).click();
  await shows(page.locator(".added"), "+Two");
  await button("Approve t1").click();
  await shows(card, /done.*landed as/);
  expect(work.git("show", `${into}:shared.txt`)).toBe("one\nTwo\nthree");
  await card.getByRole("link", { name: "Its change" }).click();
  await shows(page.locator(".added"), "+Two");
  expect(await button("Approve t1").count()).toBe(0);
});
