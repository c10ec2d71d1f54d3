// One life of an agent that sends requests, and records all that comes back about them.
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, forever, obey, random, record, script, takeId } from "./life.mjs";
import { broker } from "./request-writes.mjs";

const { id, life, hosts } = script;
const ways = ["reply", "reply", "words", "words", "silence", "failure", "esc"];
const mostInFlight = 16;
const inFlight = new Set();
let sent = 0;
let doomed = false;
let finishing = false;

function hear({ id, replyTo, ending, late, timestamp }) {
  if (!replyTo) return;
  record("heard", { requestId: replyTo, id, ending, late, timestamp });
  if (doomed) process.kill(process.pid, "SIGKILL");
}

async function request(name, isQuestion) {
  const [to, content] = [`id:${random.pick(hosts)}`, `${name} ${random.pick(ways)}`];
  record("requesting", { request: name, isQuestion });
  const { message, batch } = isQuestion
    ? await agent.takeAnswer(to, content, { alone: true, timeoutMs: random.pick([20, 10_000, 10_000]) })
    : await agent.send(to, content, { expectReply: true });
  record("requested", { request: name, requestId: message.id });
  for (const answer of batch?.messages ?? []) hear(answer);
  await batch?.confirm();
}

async function keepAsking() {
  const count = random.between(1, 3);
  for (let left = count; left > 0 && inFlight.size < mostInFlight && !finishing; left--) {
    const name = `${id}/${life}/${sent++}`;
    const asking = attempt(request(name, random.between(0, 2) === 0), { request: name });
    inFlight.add(asking);
    void asking.then(() => inFlight.delete(asking));
  }
  await sleep(250 * count);
}

const agent = await takeId({ broker });
await obey({
  start() {
    agent.listen(hear);
    void forever(keepAsking);
  },
  crash() {
    doomed = true;
  },
  async finish() {
    finishing = true;
    await Promise.all(inFlight);
    console.log("finished");
  },
});
