import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { usageLimit } from "@bridge-harness/testing";
import axe from "axe-core";
import { expect, test } from "vitest";
import { stage } from "../workers/stage.ts";
import { serveDashboard } from "./stage.mjs";
import { phone, shows, useBrowser } from "./visit.ts";

const visit = useBrowser();
const markup = "<img src=x onerror=alert(1)>";

/** Its first try fails the check, and its second is rejected. Each request costs $1.10. */
function builder(request) {
  const { text, fresh } = request;
  if (fresh.includes("One more thing")) return usageLimit(request, Date.now() + 7_200_000);
  if (fresh.includes("Wrote")) return `Built. ${markup}`;
  const content = text.includes("Spell it out") ? "two\n" : text.includes("is broken") ? "2\n" : "BROKEN\n";
  return { call: { name: "edit_file", input: { path: "count.txt", new: content } } };
}

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
  expect(await page.locator("main img").count()).toBe(0);
  const overflows = (all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className);
  expect(await page.locator("html, main, .report, .steps section").evaluateAll(overflows)).toEqual([]);
}

test("the person follows a real team's task past its budget, its check and their review, and finds it on the branch", async () => {
  const { box, model, ok, json } = await stage();
  model.script = builder;
  const git = (...args) => execFileSync("git", args, { cwd: box.cwd, env: box.env, encoding: "utf8" }).trim();
  const api = { name: "api", cli: "model", worker: true, worktree: true, permissions: "edit", tasks: ["Count better"] };
  const team = { name: "shop", budget: { dollars: 1 }, work: { check: "sh check.sh", review: "user" }, agents: [api] };
  const teamFile = join(box.cwd, "bridge-team.json");
  await box.write(teamFile, team);
  await box.write(join(box.cwd, "check.sh"), `! grep -qs BROKEN count.txt || { echo '${markup} is broken'; exit 1; }`);
  await box.write(join(box.bridgeHome, "settings.json"), { prices: { scripted: { input: 10_000, output: 10_000 } } });
  git("init", "-b", "main");
  git("config", "user.name", "The Person");
  git("config", "user.email", "person@example.com");
  git("add", "--all");
  git("commit", "-m", "Start");
  const [{ url }] = await Promise.all([serveDashboard(box), ok(["team", "up"])]);

  const { page, heading, panel, need, button, roster, member, outcomes, write } = await visit(url);
  page.on("dialog", (dialog) => dialog.accept());
  await shows(heading, "Report");
  await shows(panel("Team shop"), "1 of 1 member up · lands on team/shop");
  await shows(panel("Cost"), /Budget of team shop: \$\d\.\d0 of \$1\.00/);
  const limit = need("budget of team shop is spent").getByLabel("New limit");
  await limit.fill("lots");
  await limit.press("Enter");
  await shows(outcomes, '"lots" is no budget');
  await limit.fill("50");
  await limit.press("Enter");
  await shows(panel("Cost"), "of $50.00");

  await shows(panel("Not landed"), "waits for your review");
  await panel("Not landed").getByRole("link", { name: "Count better" }).click();
  const card = page.getByRole("article", { name: "Task t1" });
  await shows(card, /1 round of rework · commit \w+ · \$\d\.\d0 · /);
  await shows(
    card.locator("pre"),
    new RegExp(`The check failed.*sh check.sh.*${markup.slice(0, 10)}.* is broken`, "s"),
  );
  await card.getByRole("link", { name: "Review t1" }).click();
  await shows(page.locator(".added code"), /^\+2$/);
  await button("Comment on count.txt:1").click();
  await page.getByLabel("Your comment on count.txt:1").fill("Spell it out");
  await button("Reject t1").click();
  await shows(card, /waits for your review · 2 rounds of rework/);
  await card.getByRole("link", { name: "Review t1" }).click();
  await shows(page.locator(".added code"), /^\+two$/);
  await button("Approve t1").click();
  await shows(card, /done.*landed as/);
  expect(git("show", "team/shop:count.txt")).toBe("two");

  // A phone opens on what the desk has not seen in the report.
  const away = await visit(url, phone);
  await shows(away.panel("Landed"), /Count better.*1 file, \+1 −0 · 2 rounds of rework · \$.*git merge team\/shop/);
  await away.page.getByRole("img", { name: /^Spending by hour\..*\$\d/ }).waitFor();
  await expectAccessible(away.page);
  const looked = () => away.page.waitForResponse(/api\/looked$/);
  await Promise.all([looked(), away.page.reload()]);
  await shows(away.panel("Landed"), "Count better");
  await away.page.evaluate(() => sessionStorage.clear());
  await away.page.goto(url);
  await shows(away.panel("Landed"), "Nothing has landed in this time");
  await away.page.getByLabel("Period").selectOption("Last 7 days");
  await shows(away.panel("Landed"), "Count better");
  await away.page.getByRole("img", { name: /^Spending by day\..*\$\d/ }).waitFor();

  await roster.getByRole("link", { name: "Report" }).click();
  await button("Stop team shop").click();
  await shows(outcomes, "Team shop is down");
  expect(await json("team", "status")).toMatchObject([{ status: "offline" }]);
  await ok(["supervisor", "stop"]);
  await box.write(teamFile, { ...team, agents: [{ ...api, permissions: "full" }] });
  await button("Start team shop").click();
  await shows(outcomes, "the team's file has changed");
  await box.write(teamFile, team);
  await button("Start team shop").click();
  await shows(outcomes, "Team shop is up");
  await shows(panel("Team shop"), "1 of 1 member up");
  await expectAccessible(page);

  await member("api").click();
  await shows(panel("Latest steps"), /calls edit_file.*count\.txt.*saysBuilt\. <img/s);
  await write("One more thing");
  await shows(panel("Latest steps"), "One more thing");
  await shows(page.locator(".limit"), /^Limited until .*\d:\d\d/);
  await away.page.goto(page.url());
  await shows(away.panel("Latest steps"), "One more thing");
  await expectAccessible(away.page);
}, 300_000);
