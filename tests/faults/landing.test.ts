import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { logOf } from "@bridge-harness/keeper";
import { connect } from "@bridge-harness/kit";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { createSandbox, until } from "@bridge-harness/testing";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { write } from "../landing/stage.ts";
import { withRepeats } from "../repeats.ts";
import { readHistory, recorder } from "./history.mjs";
import { check, checkLanding } from "./landing-checker.ts";
import { Member } from "./member.ts";
import { seeded } from "./random.mjs";
import { targets } from "./targets.ts";

const {
  seed = 1,
  tasks: taskCount = 12,
  faults: faultCount = 9,
  brokers = withRepeats(["embedded"], ["nats", "mqtt"]),
  homes,
} = JSON.parse(process.env.BRIDGE_TEST_FAULTS ?? "{}");
const runs = homes
  ? brokers.map((broker) => ({ broker, homes }))
  : [...brokers.map((broker) => ({ broker, homes: 1 })), { broker: brokers[0], homes: 2 }];
const branch = "team/faults";
const hasEnded = ({ state }) => ["done", "failed", "cancelled"].includes(state);

async function createHome() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const git = (...args: string[]) => execFileSync("git", args, { cwd: box.cwd, env: box.env, stdio: "pipe" });
  return { box, git };
}

function begin({ box, git }) {
  git("init", "-b", "main");
  git("config", "user.name", "The Person");
  git("config", "user.email", "person@example.com");
  write(box.cwd, { ledger: "", "work/.gitkeep": "", "numbers/first": "0\n" });
  git("add", "--all");
  git("commit", "-m", "Start");
}

test.for(runs)(
  `on $broker with $homes home(s), the branch only has tips that pass and each done task once, with seed ${seed}`,
  { timeout: 300_000 + 10_000 * taskCount },
  async ({ broker, homes: homeCount }) => {
    const homes = await Promise.all(Array.from({ length: homeCount }, createHome));
    const [{ box: first, git }] = homes;
    const history = join(first.root, "history.jsonl");
    const [record, random] = [recorder(history), seeded(seed)];
    const server = await targets[broker](first);

    begin(homes[0]);
    const remote = homeCount > 1 ? join(first.root, "remote.git") : undefined;
    if (remote) {
      git("clone", "--bare", "--config", "core.logAllRefUpdates=true", ".", remote);
      git("remote", "add", "origin", remote);
      for (const other of homes.slice(1)) other.git("clone", remote, ".");
    }
    // At the worst moments: git has locked the branch to move it, or has just moved it.
    const doom = join(first.root, "doom");
    const hook = join(remote ?? join(first.cwd, ".git"), "hooks", "reference-transaction");
    writeFileSync(
      hook,
      `#!/bin/sh\nif grep -q ' refs/heads/${branch}$' && [ -e "${doom}-$1" ]; then kill -9 $(cat "${doom}-$1"); rm "${doom}-$1"; fi\nexit 0\n`,
    );
    chmodSync(hook, 0o755);

    async function enlist(box, id: string, role: string, cwd: string) {
      const script = { seed, history, program: "landing-actor.mjs", id, role, cwd, doom };
      const member = new Member(box, record, script, { network: undefined, env: server.env });
      await member.revive();
      member.order("start");
      return member;
    }
    const builders = [];
    for (const { box } of homes) {
      const env = { ...box.env, ...server.env };
      const mortalCheck = `if rm "${doom}-check" 2>/dev/null; then kill -9 $$; fi; ${check}`;
      const work = { check: mortalCheck, review: "role:reviewer", remote: remote && "origin" };
      await startWork({ cwd: box.cwd, into: branch, work }, env);
      for (let count = 0; count < 4 - homeCount; count++) {
        const name = `builder-${builders.length + 1}`;
        const { root } = await worktreeFor({ name, cwd: box.cwd, into: branch }, env);
        await enrolWorktree({ root, into: branch }, env);
        builders.push(await enlist(box, name, "builder", root));
      }
    }
    const reviewer = await enlist(first, "critic", "reviewer", first.cwd);
    const limits = { taskGraceSeconds: 1, taskAttempts: 1000 };
    const lead = await connect({ env: { ...first.env, ...server.env }, cwd: first.cwd, id: "lead", limits });
    first.defer(() => lead.close());
    const board = lead.feature(tasks);

    onTestFailed(() => console.error(evidence));
    let evidence = "";
    first.defer(async () => {
      const open = (await board.list().catch(() => [])).filter((task) => !hasEnded(task));
      const struck = (await readHistory(history)).filter(({ type }) => type === "fault").slice(-5);
      evidence = [JSON.stringify({ open, struck }), ...logs].join("\n");
    });
    let logs = [];
    onTestFinished(() => {
      const files = homes.flatMap(({ box }) => {
        const folder = dirname(logOf(box.env, "keeper"));
        return readdirSync(folder).flatMap((name) => (name.endsWith(".log") ? join(folder, name) : []));
      });
      logs = files.map((file) => `${file}:\n${readFileSync(file, "utf8").slice(-3000)}`);
    });

    const running = (pattern: RegExp, among = homes) =>
      among.flatMap(({ box }) => box.processes().flatMap(({ pid, command }) => (pattern.test(command) ? pid : [])));
    async function kill(pattern: RegExp) {
      const [pid] = await until(`a process like ${pattern}`, () => {
        const found = random.shuffled(running(pattern, [random.pick(homes)]));
        return found.length > 0 && found;
      });
      try {
        process.kill(pid, "SIGKILL");
      } catch (error) {
        expect(error.code).toBe("ESRCH");
      }
    }
    const queues = /landing[\\/]dist[\\/]queue\.js/;
    async function killQueueAt(moment: string) {
      await until("every queue to run", () => running(queues).length === homeCount);
      writeFileSync(`${doom}-${moment}`, running(queues).join(" "));
      await until("a task to land", () => !existsSync(`${doom}-${moment}`), 120_000);
    }
    async function killMember(member: Member) {
      await member.child.kill("SIGKILL");
      // Sometimes for longer than a holder may be away.
      await sleep(random.pick([0, 1500]));
      await member.revive();
    }
    const faults = {
      queue: () => kill(queues),
      "queue before the branch moves": () => killQueueAt("prepared"),
      "queue after the branch moved": () => killQueueAt("committed"),
      keeper: () => kill(/keeper[\\/]dist[\\/]keeper\.js/).then(() => kill(queues)),
      holder: () => killMember(random.pick(builders)),
      async "holder with work in hand"() {
        writeFileSync(doom, "");
        const dead = await until("a builder to die", () => builders.find(({ child }) => child.process.signalCode));
        await until("its task to be taken from it", async () => {
          const held = await Promise.all([...unfinished].map((id) => insist(() => board.get(id))));
          return !held.some(({ state, assignee, step }) => state === "working" && assignee === dead.id && !step);
        });
        await dead.revive();
      },
      reviewer: () => killMember(reviewer),
      async check() {
        writeFileSync(`${doom}-check`, "");
        await until("a check to run", () => !existsSync(`${doom}-check`), 120_000);
      },
      async broker() {
        // A server that declares that a crash loses what it had confirmed loses tasks with the rest.
        if (lead.connection?.guarantees.survivesServerCrash) return server.kill().then(() => server.restart());
        const pid = await server.pid();
        process.kill(pid, "SIGSTOP");
        await sleep(1500);
        process.kill(pid, "SIGCONT");
      },
    };

    const insist = (call) =>
      call().catch((error) => (["BROKER_UNREACHABLE", "BUSY"].includes(error.code) ? insist(call) : error));
    let [added, struck] = [0, 0];
    const unfinished = new Set<string>();
    async function settle(most: number) {
      const isFew = async () => {
        for (const id of unfinished) {
          const task = await insist(() => board.get(id));
          if (hasEnded(task)) unfinished.delete(id);
          else if (task.state === "blocked" && task.stuck) await insist(() => board.cancel(id));
        }
        return unfinished.size <= most || sleep(100, false);
      };
      await until(() => `${[...unfinished]} to end`, isFew, 120_000);
    }
    async function addTasks() {
      const titles = [];
      while (added < taskCount || struck < faultCount) {
        if (titles.length === 0) {
          titles.push(...random.shuffled(["plain", "plain", "plain", "lie", "fail", "cancel"]));
          titles.splice(random.between(0, 6), 0, "conflict", "conflict");
          titles.splice(random.between(0, 8), 0, "clash", "clash");
        }
        const [id, title] = [`t${++added}`, titles.pop()];
        const after = added > 1 && random.between(0, 4) === 0 ? [`t${added - 1}`] : [];
        await insist(() => board.add({ id, title, after, to: "role:builder" }));
        unfinished.add(id);
        // It may be open, in hand, being checked or being landed by then.
        if (title === "cancel")
          cancelling.push(sleep(random.between(0, 3000)).then(() => insist(() => board.cancel(id))));
        await settle(builders.length);
      }
    }
    const cancelling = [];
    async function strike() {
      const kinds = [];
      for (; struck < faultCount; struck++) {
        if (kinds.length === 0) kinds.push(...random.shuffled(Object.keys(faults)));
        await until("more tasks", () => added >= (struck * taskCount) / faultCount, 300_000);
        await sleep(random.between(0, 400));
        const kind = kinds.pop();
        record("fault", { kind });
        await faults[kind]();
      }
    }
    await Promise.all([addTasks(), strike()]);
    await Promise.all(cancelling);
    await settle(0);

    const all = await board.list();
    const clones = homes.map(({ box }) => box.cwd);
    const place = { record: remote ?? first.cwd, clones, branch, scratch: join(first.root, "scratch"), env: first.env };
    expect(checkLanding(place, all, await readHistory(history)).slice(0, 20)).toEqual([]);
    const count = (wanted) => all.filter(wanted).length;
    const tally = {
      tasks: all.length,
      faults: struck,
      landed: count(({ landed }) => landed),
      sentBack: count(({ rounds }) => rounds > 0),
      takenOver: count(({ attempts }) => attempts > 1),
    };
    console.log(`${broker}, ${homeCount} home(s): ${JSON.stringify(tally)}`);
    expect(tally.landed).toBeGreaterThan(all.length / 3);
    expect(tally.sentBack).toBeGreaterThan(0);
  },
);

test("the checker finds a tip that fails, a task that is there twice, one that should not be, and work that is gone", async () => {
  const home = await createHome();
  const { box, git } = home;
  begin(home);
  git("switch", "-c", branch);
  for (const [id, content] of [
    ["t1", "BROKEN"],
    ["t1", "mended"],
    ["t2", "cancelled"],
  ]) {
    write(box.cwd, { [`work/${id}/state`]: content });
    git("add", "--all");
    git("commit", "-m", `Work\n\nTask: ${id}`);
  }
  rmSync(join(box.cwd, "work"), { recursive: true });
  const place = { record: box.cwd, clones: [box.cwd], branch, scratch: join(box.root, "scratch"), env: box.env };
  const board = ["done", "cancelled", "done"].map((state, index) => ({ id: `t${index + 1}`, state, after: [] }));
  const events = [
    { type: "approved", task: "t3" },
    { type: "wrote", piece: "work/t2/lost" },
  ];
  expect(checkLanding(place, board, events)).toEqual([
    expect.stringMatching(/^the tip \w+ fails the check$/),
    "t1 is done, and is on the branch 2 times",
    "t1 landed with no approval",
    "t2 is cancelled, and is on the branch 1 times",
    "t3 is done, and is on the branch 0 times",
    "work/t2/lost is gone",
  ]);
});
