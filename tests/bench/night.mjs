// `node tests/bench/night.mjs [MINUTES] [SEED] [SECONDS_PER_TASK]`. A team of three real hosts gets a steady flow of
// tasks, and every few tasks one member is killed or hits a usage limit. It exits with 1 unless every task landed once.
// It reads /proc, so it runs on Linux.
import { readdirSync, readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { observe } from "@bridge-harness/kit";
import { listTasks } from "@bridge-harness/tasks";
import { spawnedAgents } from "@bridge-harness/teams/internal";
import { callBridge, createSandbox, hosts, prepareHost, startModel, usageLimit } from "@bridge-harness/testing";
import { seeded } from "../faults/random.mjs";

const [minutes = 120, seed = 1, secondsPerTask = 60] = process.argv.slice(2).map(Number);
const beatMs = secondsPerTask * 1000;
const drainMs = 15 * 60_000;
const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];
const members = [
  { name: "ann", cli: "claude", api: "anthropic" },
  { name: "cody", cli: "codex", api: "openai-responses" },
  { name: "pia", cli: "pi", api: "openai-chat" },
];
/** Our processes, by their command lines. Pi's adapter runs inside Pi, which is listed for that reason. */
const parts = {
  broker: /\/brokers\/ws\/dist\/|broker-ws/,
  restarter: /restarter\.js/,
  landing: /queue\.js/,
  keeper: /keeper\.js/,
  "claude adapter": /claude-code.*\/server\.js/,
  "codex adapter": /codex.*\/server\.js/,
  "pi with adapter": /^pi\b|\/\.bin\/pi\b|pi-coding-agent/,
};

const random = seeded(seed);
const box = await createSandbox();
const startedAt = Date.now();
const log = (line) => console.log(`${new Date().toISOString().slice(11, 19)} ${line}`);
const limitedUntil = {};
const faults = { "kill the host": 0, "kill the pane": 0, "usage limit": 0 };
const comingFaults = [];
const samples = [];
let refusals = 0;
let bridge;

async function must(...argv) {
  const { code, stdout, stderr } = await box.run(argv);
  if (code !== 0) throw new Error(`${argv.join(" ")} failed: ${stdout}${stderr}`);
  return stdout.trim();
}

const isInHand = ({ state, step }) => state === "working" && !step;

/** A builder works on the task that it holds, if its conversation has that. */
async function build(request) {
  model.requests.length = 0;
  const { name, cli } = members.find(({ api }) => api === request.api);
  if (request.tools.length === 0) return "A title";
  if (Date.now() < limitedUntil[name]) {
    refusals++;
    return usageLimit(request, limitedUntil[name]);
  }
  const { id } = (await listTasks(bridge)).find((task) => isInHand(task) && task.assignee === name) ?? {};
  if (!id || !request.text.includes(`Task ${id}: `)) return "Finished.";
  if (request.fresh.includes(`ran ${id}: exit 0`)) return callBridge(request, "task", { action: "done", id });
  const work = `sleep ${Math.min(20, secondsPerTask / 3)}; echo ${id} > done/${id}; echo "ran ${id}: exit $?"`;
  return hosts[cli].controls.shell(work, request);
}

/** Two in three strike a member that is at work. */
async function strike() {
  if (comingFaults.length === 0) comingFaults.push(...random.shuffled(Object.keys(faults)));
  const kind = comingFaults.pop();
  const [anyone, isAimed, limitMs] = [
    random.pick(members).name,
    random.between(1, 3) > 1,
    random.between(beatMs, 3 * beatMs),
  ];
  const holder = (await listTasks(bridge)).find(isInHand)?.assignee;
  const name = (isAimed && holder) || anyone;
  const pid = (await spawnedAgents(box.env)).find((each) => each.name === name)?.pane?.pid;
  if (!pid) return log(`${name} has no pane, and is spared`);
  if (kind === "usage limit") limitedUntil[name] = Date.now() + limitMs;
  else if (kind === "kill the pane") process.kill(-pid, "SIGKILL");
  else process.kill(Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"), 10), "SIGKILL");
  faults[kind]++;
  log(`fault: ${kind}, ${name}${name === holder ? ", in mid-task" : ""}`);
}

function sample() {
  const all = box.processes();
  const taken = { processes: all.length };
  for (const { pid, command } of all) {
    const part = Object.keys(parts).find((each) => parts[each].test(command));
    try {
      if (!part) continue;
      const megabytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
      const files = readdirSync(`/proc/${pid}/fd`).length;
      taken[`${part} MB`] = (taken[`${part} MB`] ?? 0) + Math.round(megabytes);
      taken[`${part} files`] = (taken[`${part} files`] ?? 0) + files;
    } catch (error) {
      if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
    }
  }
  samples.push(taken);
  return taken;
}

async function showProgress() {
  const [board, roster] = await Promise.all([listTasks(bridge), bridge.agents()]);
  const team = roster
    .filter(({ team }) => team)
    .map(({ name, status, failure }) => `${name} ${failure?.kind ?? status}`);
  const landed = board.filter((task) => task.landed).length;
  log(
    `${landed}/${board.length} landed; ${team.join(", ")}; load ${loadavg()[0].toFixed(0)}; ${JSON.stringify(sample())}`,
  );
}

function showFigures() {
  const median = (values) =>
    values
      .filter((each) => each !== undefined)
      .sort((a, b) => a - b)
      .at(values.length / 2) ?? "";
  const quarter = (n) => samples.slice((samples.length * n) / 4, (samples.length * (n + 1)) / 4);
  console.log("\n| Median in each quarter | 1 | 2 | 3 | 4 | Most |\n|---|---|---|---|---|---|");
  for (const key of [...new Set(samples.flatMap(Object.keys))].sort()) {
    const medians = [0, 1, 2, 3].map((n) => median(quarter(n).flatMap((each) => each[key] ?? [])));
    console.log(`| ${key} | ${medians.join(" | ")} | ${Math.max(...samples.map((each) => each[key] ?? 0))} |`);
  }
}

async function judge(added) {
  const board = await listTasks(bridge);
  const trailers = (await must("git", "log", "--format=%(trailers:key=Task,valueonly)", "team/night")).split(/\s+/);
  const files = (await must("git", "ls-tree", "--name-only", "team/night:done")).split("\n");
  const wrong = board.filter(
    ({ id, landed }) => !landed || !files.includes(id) || trailers.filter((each) => each === id).length !== 1,
  );
  const restarts = (await bridge.ledger.delays()).filter(({ kind }) => kind === "restart");
  const seconds = restarts.map(({ since, until }) => Math.round((until - since) / 1000)).sort((a, b) => a - b);
  const ids = (await bridge.agents({ all: true })).filter(({ team }) => team).map(({ id }) => id);
  showFigures();
  log(`${Math.round((Date.now() - startedAt) / 60_000)} minutes, seed ${seed}; faults ${JSON.stringify(faults)}`);
  log(`${refusals} requests refused; ${ids.length} ids for ${members.length} members`);
  log(`${restarts.length} restarts, in seconds: ${seconds.join(" ")}`);
  log(`${restarts.filter(({ cause }) => cause.includes("new conversation")).length} began a new conversation`);
  log(`${board.length - wrong.length} of ${added} tasks landed exactly once`);
  for (const task of wrong) log(`wrong: ${JSON.stringify(task)}`);
  return wrong.length === 0 && board.length === added && ids.length === members.length;
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => box.close().finally(() => process.exit(1)));
const model = await startModel(build);
try {
  const agents = members.map(({ name, cli }) => ({ name, cli, worktree: true, permissions: "full" }));
  await box.write(join(box.cwd, "bridge-team.json"), { name: "night", work: { check: "test -d done" }, agents });
  await box.write(join(box.cwd, "done/README"), "A file for each task.\n");
  await box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  for (const args of ["init -b main", "add .", "commit -m Start"]) await must("git", ...args.split(" "));
  for (const { cli } of members) await prepareHost(box, hosts[cli], model);
  await must(...cli, "setup", ...members.map(({ cli }) => cli));
  bridge = observe({ env: box.env });
  log(`in ${box.root}\n${await must(...cli, "team", "up")}`);

  const count = Math.round((minutes * 60_000) / beatMs);
  const from = Date.now();
  for (let added = 0, nextFault = 3; added < count; await sleep(from + added * beatMs - Date.now())) {
    // A task for each member in turn, and in between one for whoever is free.
    const to = added % 2 === 0 ? ["--to", members[(added / 2) % members.length].name] : [];
    await must(...cli, "task", "add", `Job ${++added}`, ...to);
    await sleep(beatMs / 6);
    await showProgress();
    if (added < nextFault) continue;
    nextFault += random.pick([2, 3, 4]);
    await strike().catch((error) => log(`the fault missed: ${error.message}`));
  }
  const isUnfinished = ({ state }) => state === "open" || state === "working";
  for (const end = Date.now() + drainMs; Date.now() < end && (await listTasks(bridge)).some(isUnfinished); ) {
    await sleep(beatMs / 2);
    await showProgress();
  }
  const isGood = await judge(count);
  log(isGood ? "PASSED" : `FAILED\n${(await box.run([...cli, "status"])).stdout}`);
  process.exitCode = isGood ? 0 : 1;
} finally {
  await bridge?.close();
  await box.close();
  await model.close();
}
