// One life of an agent that adds tasks, or of one that is woken to do them.
import { setTimeout as sleep } from "node:timers/promises";
import { selectBroker } from "@bridge-harness/connect/internal";
import { tasks } from "@bridge-harness/tasks";
import { attempt, obey, random, record, replacing, script, takeId } from "./life.mjs";

/** The signal that it sends itself at its next chance. */
let doom;
let adding = true;

function meetDoom() {
  const signal = doom;
  doom = undefined;
  process.stdout.write("stopping\n");
  process.kill(process.pid, signal);
}

/** The real broker. It freezes just before a write of the board, and dies just after one. */
async function broker(options) {
  const real = await selectBroker(process.env)(options);
  const writing = (method) =>
    real.records[method] &&
    (async (key, ...rest) => {
      const isChange = key[0] === "tasks/board" && rest.at(method === "swap" ? 1 : 0)?.includes('"journal"');
      if (isChange && doom === "SIGSTOP" && script.freezes === "writing") meetDoom();
      const result = await real.records[method](key, ...rest);
      if (isChange && doom === "SIGKILL") meetDoom();
      return result;
    });
  return { ...real, records: replacing(real.records, { put: writing("put"), swap: writing("swap") }) };
}

const agent = await takeId({ broker, role: script.role, limits: { taskGraceSeconds: 1, taskAttempts: 1000 } });
const board = agent.feature(tasks);

async function author() {
  agent.listen(({ id, parts, content }) => record("told", { task: parts.tasks.id, message: id, content }));
  const sound = [];
  for (let n = 0; adding; n++) {
    const fate = random.pick(["done", "done", "done", "done", "fail", "cancel"]);
    const title = `${fate} ${script.id} ${script.life} ${n}`;
    const after = sound.length > 0 && random.between(0, 2) === 0 ? [random.pick(sound.slice(-3))] : [];
    const task = await attempt(board.add({ title, after, to: "role:holder" }));
    if (task) record("added", { task: task.id, title });
    if (task && fate === "done") sound.push(task.id);
    await sleep(random.between(0, 100));
    if (task && fate === "cancel" && (await attempt(board.cancel(task.id))))
      record("ended", { task: task.id, state: "cancelled" });
    // A slow machine gets fewer tasks, and not a backlog that it cannot finish.
    while (
      adding &&
      n % 5 === 4 &&
      ((await attempt(board.list())) ?? []).filter(({ state }) => state === "open").length > 5
    )
      await sleep(300);
  }
  console.log("finished");
}

/** Goes on until the board has said yes or no. */
function end(how, outcome) {
  return board[how](outcome).catch((error) =>
    ["BROKER_UNREACHABLE", "BUSY"].includes(error.code) ? end(how, outcome) : Promise.reject(error),
  );
}

async function runTurn(batch, waker) {
  waker.status("busy");
  await attempt(batch.confirm());
  for (const { parts, content } of batch.messages) {
    const { id, handover } = parts.tasks;
    if (!handover) continue;
    record("took", { task: id, handover, content });
    // A task that its author is about to cancel would never go to a second holder.
    if (doom === "SIGSTOP" && script.freezes === "working" && !/^Task \w+\W+cancel/.test(content)) meetDoom();
    await sleep(random.between(0, 100));
    const result = `result ${script.id} ${script.life} ${handover}`;
    const ended = await attempt(end(/^Task \w+\W+fail/.test(content) ? "fail" : "done", { id, result }), { task: id });
    if (ended) record("ended", { task: id, state: ended.state, result });
  }
  waker.turnEnded({});
  waker.status("idle");
}

await obey({
  start() {
    if (script.role === "author") return author();
    const waker = agent.wakeWith({ reportsTurns: true, deliver: (batch) => void runTurn(batch, waker) });
  },
  crash() {
    doom = "SIGKILL";
  },
  freeze() {
    doom = "SIGSTOP";
  },
  finish() {
    adding = false;
  },
});
