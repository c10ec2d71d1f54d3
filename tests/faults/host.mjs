// One life of an agent that reports its turns. Each request names the way in which its turn is to end.
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, obey, random, record, takeId } from "./life.mjs";
import { broker } from "./request-writes.mjs";

let waker;
/** The signal that it sends itself once it has a request in hand. */
let doom;

const wayOf = ({ content }) => content.split(" ")[1];

const endTurn = {
  words: () => waker.turnEnded({ words: "Done." }),
  silence: () => waker.turnEnded({ words: "NO_REPLY" }),
  failure: () => waker.turnEnded({ failure: "HTTP 400" }),
  /** Unread mail wakes nobody after Esc, until the person's next prompt. */
  esc() {
    waker.interrupted();
    waker.prompted();
    waker.turnEnded({ words: "Carrying on." });
  },
};

async function meetDoom(acknowledged) {
  const signal = doom;
  doom = undefined;
  if (random.between(0, 3) > 0) await acknowledged;
  process.stdout.write("stopping\n", () => process.kill(process.pid, signal));
  await sleep(100);
}

async function runTurn(batch) {
  const requests = batch.messages.filter(({ expectsReply }) => expectsReply);
  waker.status("busy");
  for (const { id, content } of requests) record("took", { request: content.split(" ")[0], requestId: id });
  const acknowledged = attempt(batch.confirm());
  if (doom && requests.length > 0) await meetDoom(acknowledged);
  await sleep(random.between(0, 60));
  const unanswered = [];
  for (const request of requests) {
    const replied = wayOf(request) === "reply" && (await attempt(agent.reply(request, "Here it is.")));
    if (!replied) unanswered.push(request);
  }
  const way = unanswered.map(wayOf).find((each) => each in endTurn) ?? "words";
  record("turn", { way, unanswered: unanswered.map(({ id }) => id) });
  endTurn[way]();
  waker.status("idle");
}

const agent = await takeId({ broker });
await obey({
  start() {
    waker = agent.wakeWith({ reportsTurns: true, deliver: (batch) => void runTurn(batch) });
  },
  crash() {
    doom = "SIGKILL";
  },
  freeze() {
    doom = "SIGSTOP";
  },
});
