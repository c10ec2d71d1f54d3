// In a browser: a board of BENCH_TASKS tasks against one of 100, and the review of a change of 5,000 lines.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { createStage, joinAs, launchBrowser, serveDashboard } from "../dashboard/stage.mjs";
import { atMost, median, timed } from "./measuring.mjs";

const sizes = [100, Number(process.env.BENCH_TASKS ?? 10_000)];
const lines = 5000;
const runs = 5;

export async function measure() {
  const boxes = await Promise.all([createStage(), createStage(), createStage()]);
  try {
    const browser = await launchBrowser(boxes[0]);
    /** In a browser context with nothing cached, until a frame with `selector` has been painted. */
    async function open(url, selector) {
      const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
      const ms = await timed(async () => {
        await page.goto(url);
        await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { timeout: 120_000 });
        await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
      });
      await page.close();
      return ms;
    }

    const change = await changeInReview(boxes[2]);
    const reviews = [];
    for (let run = 0; run < runs; run++) reviews.push(await open(change, `[aria-label$=":${lines}"]`));

    const sides = await Promise.all(sizes.map((size, index) => boardOf(boxes[index], size)));
    for (let run = 0; run < runs; run++) {
      for (const { url, times, add } of sides) {
        times.push(await open(url, ".card"));
        // A board at work has changed since it was last read.
        await add();
      }
    }
    const [small, large] = sides.map(({ times }) => times);
    const against = `a board of ${sizes[1].toLocaleString("en")} tasks against ${sizes[0]}`;
    const review = median(reviews);
    return [
      atMost(1.5, `Open ${against}`, "ms", median(small), median(large)),
      {
        figure: `First opening after the dashboard starts, ${against}`,
        unit: "ms",
        baseline: small[0],
        ours: large[0],
      },
      {
        figure: "Open a change of 5,000 lines for review",
        unit: "ms",
        ours: review,
        target: "within 2 s",
        met: review <= 2000,
      },
    ];
  } finally {
    for (const box of boxes) await box.close();
  }
}

async function boardOf(box, size) {
  const board = (await joinAs(box, "lead", { limits: { unfinishedTasks: size + runs } })).feature(tasks);
  const add = () => board.add({ title: "Build it", details: "x ".repeat(128), to: "role:builder" });
  for (let n = 0; n < size; n++) await add();
  return { url: `${(await serveDashboard(box)).url}#show=tasks`, times: [], add };
}

/** Resolves with its address. */
async function changeInReview(box) {
  const { cwd, env } = box;
  const into = "team/shop";
  const git = (...args) => box.run(["git", ...args]);
  await git("init", "-b", "main");
  await git("config", "user.name", "The Person");
  await git("config", "user.email", "person@example.com");
  await git("commit", "--allow-empty", "-m", "Start");
  await startWork({ cwd, into, work: { review: "user" } }, env);
  const { root } = await worktreeFor({ name: "ann", cwd, into }, env);
  await enrolWorktree({ root, into }, env);
  const board = (await joinAs(box, "lead")).feature(tasks);
  const ann = (await joinAs(box, "ann", { cwd: root, duty: "work" })).feature(tasks);
  const { id, repository } = await board.add({ title: "Add the rates", to: "ann" });
  await until("ann to hold the task", () => ann.take());
  const rates = Array.from({ length: lines }, (_, n) => `export const rate${n} = convert("EUR", ${n}, table);\n`);
  await writeFile(join(root, "rates.ts"), rates.join(""));
  await ann.done({ result: "Added." });
  await until("the review", async () => (await board.get(id)).waiting);
  return `${(await serveDashboard(box)).url}#${new URLSearchParams({ show: "tasks", repository, change: id })}`;
}
