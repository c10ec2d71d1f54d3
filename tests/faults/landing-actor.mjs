// One life of an agent that builds in a worktree, or of one that reviews.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tasks } from "@bridge-harness/tasks";
import { attempt, obey, random, record, script, takeId } from "./life.mjs";

const agent = await takeId({ role: script.role, cwd: script.cwd });
const board = agent.feature(tasks);
const inWorktree = (...path) => join(script.cwd, ...path);
const read = (...path) => (existsSync(inWorktree(...path)) ? readFileSync(inWorktree(...path), "utf8") : "");
let pieces = 0;

function write(path, content) {
  mkdirSync(join(inWorktree(path), ".."), { recursive: true });
  writeFileSync(inWorktree(path), content);
}

/** Goes on until the board has said yes or no. */
function insist(call) {
  return call().catch((error) =>
    ["BROKER_UNREACHABLE", "BUSY"].includes(error.code) ? insist(call) : Promise.reject(error),
  );
}

async function build(id) {
  const { title, state, step, assignee, rounds } = await insist(() => board.get(id));
  if (state !== "working" || step || assignee !== script.id) return;
  const piece = `work/${id}/${script.id}-${script.life}-${pieces++}`;
  write(piece, piece);
  record("wrote", { piece });
  // The first builder to find this file dies, with work that it has not committed.
  const [doomed] = await Promise.allSettled([unlink(script.doom)]);
  if (doomed.status === "fulfilled") process.kill(process.pid, "SIGKILL");
  await sleep(random.between(0, 150));
  if (title === "lie") write(`work/${id}/state`, rounds > 0 ? "mended" : "BROKEN");
  if (title === "conflict") {
    const lines = read("ledger").split("\n");
    write("ledger", `${[...new Set([...lines.filter((line) => /^t\d+$/.test(line)), id])].join("\n")}\n`);
  }
  // Two that take the same number pass alone and fail together.
  if (title === "clash") {
    const others = readdirSync(inWorktree("numbers")).filter((name) => name !== id);
    write(`numbers/${id}`, `${Math.max(...others.map((name) => Number(read("numbers", name)))) + 1}\n`);
  }
  await insist(() => board[title === "fail" ? "fail" : "done"]({ id, result: "All tests pass." }));
}

async function review(id) {
  const approves = random.between(0, 5) > 0;
  if (approves) record("approved", { task: id });
  await insist(() => board[approves ? "approve" : "reject"]({ id, result: "I have read it." }));
}

async function runTurn(batch, waker) {
  waker.status("busy");
  await attempt(batch.confirm());
  for (const { parts } of batch.messages) {
    if (parts.tasks.handover) await attempt(build(parts.tasks.id));
    if (parts.tasks.review) await attempt(review(parts.tasks.id));
  }
  waker.turnEnded({});
  waker.status("idle");
}

await obey({
  start() {
    const waker = agent.wakeWith({ reportsTurns: true, deliver: (batch) => void runTurn(batch, waker) });
  },
});
