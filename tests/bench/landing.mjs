// A task's way against the git commands that a person would type for it, in one repository and measured in turns.
// The check is `true` on both sides, so what is measured is all that surrounds it. BENCH_FILES=1000 chooses one size.
import { exec, execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { connect } from "@bridge-harness/kit";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { atMost, inSandbox, median, timed } from "./measuring.mjs";

const sizes = process.env.BENCH_FILES ? [Number(process.env.BENCH_FILES)] : [1000, 50_000];
const into = "team/bench";

async function createProject(box, files, work) {
  const git = (cwd, ...args) => promisify(execFile)("git", args, { cwd, env: box.env });
  for (let n = 0; n < files; n++) {
    const folder = join(box.cwd, `part-${Math.floor(n / 100)}`);
    if (n % 100 === 0) mkdirSync(folder);
    writeFileSync(join(folder, `file-${n}.js`), `export const value = ${n};\n`.repeat(20));
  }
  await git(box.cwd, "init", "-b", "main");
  await git(box.cwd, "config", "user.name", "The Person");
  await git(box.cwd, "config", "user.email", "person@example.com");
  await git(box.cwd, "config", "gc.auto", "0");
  await git(box.cwd, "add", "--all");
  await git(box.cwd, "commit", "--quiet", "-m", "Start");
  await git(box.cwd, "gc", "--quiet");
  await startWork({ cwd: box.cwd, into, work }, box.env);

  /** An agent whose model is `turn`. */
  async function host(id, turn, options = {}) {
    const agent = await connect({ env: box.env, cwd: box.cwd, id, ...options });
    box.defer(() => agent.close());
    const board = agent.feature(tasks);
    const waker = agent.wakeWith({
      reportsTurns: true,
      async deliver(batch) {
        waker.status("busy");
        await batch.confirm();
        for (const { parts } of batch.messages) await turn(board, parts.tasks);
        waker.turnEnded({});
        waker.status("idle");
      },
    });
    return board;
  }
  async function builder(name) {
    const { root } = await worktreeFor({ name, cwd: box.cwd, into }, box.env);
    await enrolWorktree({ root, into }, box.env);
    await host(
      name,
      async (board, { id }) => {
        writeFileSync(join(root, `${id}.js`), id);
        await board.done();
      },
      { cwd: root, role: "builder" },
    );
  }
  return { git, host, builder };
}

async function measureTime(box, files) {
  const { git, builder } = await createProject(box, files, { check: "true" });
  await builder("ann");
  const lead = await connect({ env: box.env, cwd: box.cwd, id: "lead" });
  box.defer(() => lead.close());
  const board = lead.feature(tasks);
  const [holder, checker] = ["holder", "checker"].map((name) => join(box.root, name));
  await git(box.cwd, "branch", "plain");
  await git(box.cwd, "worktree", "add", "--quiet", "-b", "holder", holder);
  await git(box.cwd, "worktree", "add", "--quiet", "--detach", checker);

  async function byHand(n) {
    await git(holder, "status", "--porcelain");
    await git(holder, "checkout", "--quiet", "--force", "-B", "holder", "plain");
    writeFileSync(join(holder, `plain-${n}.js`), `${n}`);
    await git(holder, "add", "--all");
    await git(holder, "commit", "--quiet", "-m", `Task ${n}`);
    await git(holder, "branch", `plain-task/${n}`);
    await git(checker, "clean", "--quiet", "-dx", "--force");
    await git(checker, "merge", "--quiet", "--squash", "holder");
    await git(checker, "commit", "--quiet", "-m", `Task ${n}`);
    await promisify(exec)("true", { cwd: checker, env: box.env });
    await git(checker, "branch", "--force", "plain", "HEAD");
  }
  async function asTask() {
    const { landed } = await board.wait((await board.add({ title: "Build it", to: "ann" })).id);
    if (!landed) throw new Error("The task did not land.");
  }
  const [plain, ours] = [[], []];
  for (let n = 0; n < 18; n++) {
    plain.push(await timed(() => byHand(n)));
    ours.push(await timed(asTask));
  }
  const figure = `A task from added to landed, against plain git, ${files.toLocaleString("en")} files`;
  return atMost(3, figure, "ms", median(plain.slice(3)), median(ours.slice(3)));
}

/** Three builders and a reviewer, so that the branch moves while tasks are in review. */
async function measureCounts(box) {
  const runs = join(box.root, "runs");
  const check = `git log -1 --format='%(trailers:key=Task,valueonly)' >> '${runs}'`;
  const { host, builder } = await createProject(box, 100, { check, review: "critic" });
  for (const name of ["ann", "bob", "cat"]) await builder(name);
  await host("critic", (board, { id }) => board.approve({ id }));

  const lead = await connect({ env: box.env, cwd: box.cwd, id: "lead", duty: "lead" });
  box.defer(() => lead.close());
  const news = new EventEmitter();
  let [wakes, results] = [0, 0];
  lead.wakeWith({
    async deliver(batch) {
      wakes++;
      results += batch.messages.length;
      await batch.confirm();
      news.emit("wake");
    },
  });
  for (let n = 0; n < 10; n++) await lead.feature(tasks).add({ title: "Build it", to: "role:builder" });
  while (results < 10) await once(news, "wake");

  const checked = readFileSync(runs, "utf8").split("\n").filter(Boolean);
  const most = Math.max(...checked.map((id) => checked.filter((each) => each === id).length));
  return [
    {
      figure: "Most checks of one task that passes, of ten",
      unit: "",
      ours: most,
      target: "at most 2",
      met: most <= 2,
    },
    { figure: "Wakes of the lead for ten tasks that land", unit: "", ours: wakes, target: "1", met: wakes === 1 },
  ];
}

export async function measure() {
  const rows = [];
  for (const files of sizes) rows.push(await inSandbox((box) => measureTime(box, files)));
  return [...rows, ...(await inSandbox(measureCounts))];
}
