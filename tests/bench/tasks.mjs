// A board of BENCH_TASKS tasks against one of 100, on one broker and measured in turns. Then the bytes that an agent's
// connection carries in ten seconds beside a waiting board, against beside none.
import { subscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { atMost, brokers, inSandbox, median, timed } from "./measuring.mjs";

const sizes = [100, Number(process.env.BENCH_TASKS ?? 10_000)];
const against = `${sizes[1].toLocaleString("en")} tasks against ${sizes[0]}`;
const sockets = new Set();
subscribe("net.client.socket", ({ socket }) => sockets.add(socket));
const bytesOf = (own) => own.reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, 0);

async function measureOn({ name, start }, box) {
  await start(box);
  async function join(project, role) {
    const before = new Set(sockets);
    const agent = await connect({ env: box.env, cwd: box.cwd, project, role });
    box.defer(() => agent.close());
    return { agent, board: agent.feature(tasks), sockets: [...sockets].filter((socket) => !before.has(socket)) };
  }
  const sides = [];
  for (const size of sizes) {
    const [author, taker] = [await join(`p${size}`), await join(`p${size}`, "builder")];
    const add = () => author.board.add({ title: "Build it", details: "x".repeat(256), to: "role:builder" });
    for (let n = 0; n < size; n++) await add();
    sides.push({ add, board: taker.board, Take: [], Finish: [], Add: [], List: [] });
  }
  for (let run = 0; run < 60; run++) {
    for (const { add, board, Take, Finish, Add } of sides) {
      Take.push(await timed(() => board.take()));
      Finish.push(await timed(() => board.done({ result: "Built." })));
      Add.push(await timed(add));
    }
  }
  for (const { board, List } of sides) for (let run = 0; run < 3; run++) List.push(await timed(() => board.list()));

  const idlers = [await join("empty"), await join(`p${sizes[1]}`)];
  for (const { agent } of idlers) agent.wakeWith({ deliver() {} });
  await sleep(10_000);
  const before = idlers.map(({ sockets }) => bytesOf(sockets));
  await sleep(10_000);
  const [bare, beside] = idlers.map(({ sockets }, index) => bytesOf(sockets) - before[index]);

  const row = (what) => {
    const [baseline, ours] = sides.map((side) => median(side[what]));
    return { figure: `${what}, ${against}, ${name}`, unit: "ms", baseline, ours };
  };
  const take = row("Take");
  return [
    atMost(2, take.figure, "ms", take.baseline, take.ours),
    ...["Finish", "Add", "List"].map(row),
    atMost(1.3, `An idle agent's traffic in 10 s beside a waiting board, against none, ${name}`, "bytes", bare, beside),
  ];
}

export async function measure() {
  const rows = [];
  const chosen = brokers.filter(({ name }) => (process.env.BENCH_BROKER ?? name) === name);
  for (const broker of chosen) rows.push(...(await inSandbox((box) => measureOn(broker, box))));
  return rows;
}
