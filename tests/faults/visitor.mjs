// A client that comes and goes, each time with other limits or a wrong clock. It sends, sweeps and leaves odd mail.
import { setTimeout as sleep } from "node:timers/promises";
import { selectBroker } from "@bridge-harness/connect/internal";
import { connect } from "@bridge-harness/kit";
import { attempt, obey, random, record, recordAccepted, replacing, script } from "./life.mjs";
import { oddBodies, staysStored } from "./odd-mail.mjs";

const { readers, askers, hosts } = script;
const dayMs = 24 * 60 * 60 * 1000;
const oneSecond = 1000 / dayMs;
const guises = [
  { limits: { unreadDays: oneSecond } },
  { skewDays: 40 },
  { skewDays: -40 },
  { limits: { historyDays: oneSecond, historyBytes: 1024 ** 2 } },
  { limits: { unreadMessages: 1, hops: 1 } },
  { skewDays: 9, limits: { unreadDays: oneSecond, historyDays: oneSecond } },
  { skewDays: -9, limits: { unreadDays: oneSecond } },
];

const TrueDate = Date;
let skewMs = 0;
globalThis.Date = class extends TrueDate {
  constructor(...given) {
    super(...(given.length > 0 ? given : [Date.now()]));
  }
  static now() {
    return TrueDate.now() + skewMs;
  }
};

let connection;
let written = 0;
let finishing = false;
let visiting;

async function broker(options) {
  const real = await selectBroker(process.env)(options);
  async function claim(key, note) {
    const won = await real.claims.claim(key, note);
    if (won && key[0] === "sweeping") record("swept");
    return won;
  }
  connection = real;
  return { ...real, claims: replacing(real.claims, { claim }) };
}

async function send(agent, mayExpire) {
  const key = `${script.id}/${written++}`;
  const to = random.pick([...readers, "room:all"]);
  const data = JSON.parse("[".repeat(100) + "]".repeat(100));
  record("sending", { key, to, mayExpire });
  const sent = await attempt(agent.send(to, key, { data }), { key });
  if (sent) recordAccepted(key, sent);
}

async function leaveOddMail({ id: me, name, host, project }, kind) {
  const [id, to] = [`odd-${written++}`, random.pick([...readers, ...askers, ...hosts])];
  const body = oddBodies[kind]({
    v: 1,
    kind: "message",
    id,
    from: { id: me, name, host, project },
    to: { type: "agent", id: to, name: to },
    content: staysStored,
    timestamp: TrueDate.now(),
    expiresAt: TrueDate.now() + 10_000,
    wake: true,
    hops: 1,
  });
  await connection.mail.append({ id, body, tags: [], text: "" }, [to]);
  record("odd", { kind });
}

async function visit(number) {
  const { skewDays = 0, limits } = guises[number % guises.length];
  skewMs = skewDays * dayMs;
  const agent = await attempt(connect({ id: `${script.id}-${number % guises.length}`, limits, broker }));
  if (!agent) return;
  record("visit", { skewDays, ...limits });
  for (const kind of random.shuffled(Object.keys(oddBodies)).slice(0, 4)) {
    await attempt(leaveOddMail(agent.self, kind));
    await send(agent, limits?.unreadDays !== undefined);
  }
  await sleep(random.between(0, 600));
  await attempt(agent.read());
  await agent.close();
}

/** However short the run, it comes in every guise. */
async function keepVisiting() {
  for (let number = 0; !finishing || number < guises.length; number++) {
    await visit(number);
    if (!finishing) await sleep(random.between(200, 1500));
  }
}

await obey({
  start() {
    visiting = keepVisiting();
  },
  async finish() {
    finishing = true;
    await visiting;
    console.log("finished");
  },
});
