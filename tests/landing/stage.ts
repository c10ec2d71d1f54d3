import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { personOf } from "@bridge-harness/connect/internal";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { manualHost } from "../core/turns.ts";
import { createWorld } from "../core/world.ts";

export const into = "team/shop";
/** It fails if a file says BROKEN, or if both of two files exist. Each run adds a line to `$RUNS`. */
const checkScript = `echo run >> "$RUNS"
if grep -rl BROKEN --include='*.txt' . ; then echo "that file is broken"; exit 1; fi
if [ -e left.txt ] && [ -e right.txt ]; then echo "left and right clash"; exit 1; fi
`;

export function write(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A repository with one commit, a lead, and work started on it. */
export async function createStage(work = {}, { files = {}, prepare = (_stage) => {} } = {}) {
  const world = await createWorld();
  const { box } = world;
  const runs = join(box.root, "runs");
  const env = { ...box.env, RUNS: runs, SOME_API_KEY: "made-up-key-for-a-model" };
  const gitIn = (cwd: string, ...args: string[]) =>
    execFileSync("git", args, { cwd, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  const git = (...args: string[]) => gitIn(box.cwd, ...args);
  git("init", "-b", "main");
  git("config", "user.name", "The Person");
  git("config", "user.email", "person@example.com");
  write(box.cwd, { "check.sh": checkScript, "shared.txt": "one\ntwo\nthree\n", ...files });
  write(box.root, { runs: "" });
  git("add", "--all");
  git("commit", "-m", "Start");
  await prepare({ box, git, gitIn });
  const start = (declared = work) => startWork({ cwd: box.cwd, into, work: declared }, env);
  await start();

  async function host(id: string, options = {}, route = {}) {
    const agent = await world.join(id, options);
    return { agent, board: agent.feature(tasks), ...manualHost(agent, route) };
  }
  async function worktree(name: string) {
    const { root } = await worktreeFor({ name, cwd: box.cwd, into }, env);
    await enrolWorktree({ root, into }, env);
    return root;
  }
  async function builder(name: string, options = {}) {
    const root = await worktree(name);
    const self = await host(name, { cwd: root, duty: "work", ...options });
    return {
      ...self,
      root,
      read: (path: string) => readFileSync(join(root, path), "utf8"),
      told: async () => (await self.woken()).messages.map(({ content }) => content).join("\n"),
      async done(changed = {}, result = "All tests pass.") {
        write(root, changed);
        const task = await self.board.done({ result });
        self.end({});
        return task;
      },
    };
  }
  const lead = await world.join("lead", { limits: { taskGraceSeconds: 1 } });
  const board = lead.feature(tasks);
  const bridge = world.observe();
  return {
    ...{ ...world, env, git, gitIn, start, host, worktree, builder, lead, board },
    reaches: (id: string, wanted: object) =>
      until(
        async () => `${id} to be ${JSON.stringify(wanted)}: ${JSON.stringify(await board.get(id))}`,
        async () => {
          const task = await board.get(id);
          return Object.entries(wanted).every(([key, value]) => task[key] === value) && task;
        },
      ),
    need: (pattern: RegExp) =>
      until(`a need like ${pattern}`, async () => (await needs()).find(({ summary }) => pattern.test(summary))),
    needs,
    checks: () => readFileSync(runs, "utf8").split("\n").length - 1,
    landed: () =>
      git("log", "--reverse", "--format=%(trailers:key=Task,valueonly,separator=)", into).split(/\s+/).filter(Boolean),
  };

  async function needs() {
    return (await bridge.attention(personOf(box.env).id)).needs;
  }
}
