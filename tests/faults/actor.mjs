// One life of a sender or a reader. It records all that it does, and takes orders on standard input.
import { setTimeout as sleep } from "node:timers/promises";
import { selectBroker } from "@bridge-harness/connect/internal";
import { clockOrders } from "./clocks.mjs";
import { now } from "./history.mjs";
import { attempt, forever, obey, random, record, recordAccepted, script, takeId } from "./life.mjs";

const { id, life, role, readers, perSecond, flaw } = script;
const mostInFlight = 128;
const inFlight = new Set();
let connectedAt;
let sent = 0;
let doomed = false;
let finishing = false;

async function broker(options) {
  connectedAt = now();
  const real = await selectBroker(process.env)(options);
  function append(entry, mailboxes) {
    if (mailboxes.length > 0 && !entry.fresh) record("retried");
    if (flaw !== "the broker confirms before it stores") return real.mail.append(entry, mailboxes);
    void sleep(200).then(() => Promise.allSettled([real.mail.append(entry, mailboxes)]));
    return Promise.resolve({ full: [] });
  }
  return { ...real, mail: { ...real.mail, append } };
}

function crashIfDoomed() {
  if (doomed) process.kill(process.pid, "SIGKILL");
}

function send(count) {
  for (let left = count; left > 0 && inFlight.size < mostInFlight && !finishing; left--) {
    const reader = random.pick(readers);
    const to = random.pick([
      ...Array(4)
        .fill([reader, `id:${reader}`])
        .flat(),
      "room:all",
      "room:some",
    ]);
    const key = `${id}/${life}/${sent++}`;
    const padding = "x".repeat(random.between(0, 200) === 0 ? 5000 : 40);
    record("sending", { key, to });
    const sending = agent.send(to, `${key} ${padding}`).then(
      (result) => {
        recordAccepted(key, result);
        process.stdout.write(".");
        crashIfDoomed();
      },
      (error) => record("refused", { key, code: error.code, detail: error.message }),
    );
    inFlight.add(sending);
    void sending.then(() => inFlight.delete(sending));
  }
}

async function keepSending() {
  const count = random.between(1, 24);
  send(count);
  await sleep((1000 * count) / perSecond);
}

function handOver(messages) {
  const keys = messages.map(({ content }) => content.split(" ")[0]);
  if (agent.self.id === id) record("got", { keys, ids: messages.map((message) => message.id), connectedAt });
}

async function takeBatch() {
  const batch = await agent.take({ waitMs: 60_000 });
  if (!batch) return;
  const acknowledge = async () => {
    await batch.confirm();
    record("acknowledged", { ids: batch.messages.map((message) => message.id) });
  };
  if (flaw === "a reader acknowledges before it has the message") {
    await acknowledge();
    crashIfDoomed();
    handOver(batch.messages);
  } else {
    handOver(batch.messages);
    crashIfDoomed();
    await acknowledge();
  }
}

async function changeRooms() {
  await sleep(random.between(200, 2000));
  if (agent.self.id !== id) return;
  await (agent.self.rooms.includes("some") ? agent.leaveRoom("some") : agent.joinRoom("some"));
}

// Whoever is cut off may lose what it holds without knowing. So a hold is recorded only up to a moment after which
// the broker still confirmed it.
async function holdName() {
  await sleep(random.between(100, 1000));
  const name = random.pick(["gold", "silver"]);
  await agent.setName(name);
  const [from, connection, won] = [now(), connectedAt, agent.self.name === name];
  await sleep(random.between(20, 400));
  const to = now();
  await agent.setName(name);
  if (won && connection === connectedAt) record("held", { kind: "name", what: name, from, to });
  await agent.setName(agent.self.id);
}

async function holdFiles() {
  await sleep(random.between(200, 2000));
  await agent.release();
  const folder = random.pick(["src", "lib"]);
  await agent.reserve([`${folder}/${random.pick(["**", "*.ts", "main.ts"])}`]);
  const from = now();
  await sleep(random.between(20, 400));
  const to = now();
  const kept = (await agent.reservations()).some(({ holder, path }) => holder.id === id && path.startsWith(folder));
  if (kept) record("held", { kind: "reservation", what: folder, from, to });
  await agent.release();
}

/** Its successor has the id. Under its new one it must not stay in the rooms. */
async function watchId() {
  await sleep(100);
  if (agent.self.id === id) return;
  for (const room of agent.self.rooms) await agent.leaveRoom(room);
  process.exit(0);
}

const orders = {
  ...clockOrders(random),
  start() {
    if (role === "sender") void forever(keepSending);
    else if (role === "taker" || flaw) void forever(takeBatch);
    else {
      agent.listen((message) => {
        handOver([message]);
        crashIfDoomed();
      });
    }
    for (const step of [holdName, holdFiles, watchId, ...(role === "sender" ? [] : [changeRooms])]) void forever(step);
  },
  burst: () => send(48),
  crash() {
    doomed = true;
  },
  async finish() {
    finishing = true;
    await Promise.all(inFlight);
    console.log("finished");
  },
};

const agent = await takeId({ broker });
while (role !== "sender" && !agent.self.rooms.includes("all")) await attempt(agent.joinRoom("all"));
await obey(orders);
