// round-trips.mjs CLIENT a|b. B echoes; A measures and prints the result.
import { clients } from "./clients.mjs";

const [client, self] = process.argv.slice(2);
const payload = "x".repeat(256);
let onAnswer;
const send = await clients[client](self, self === "a" ? "b" : "a", (text) =>
  self === "b" ? void send(text) : onAnswer(),
);

/** Keeps `inFlight` round trips going for `ms`, and returns the time at which each ended. */
function pump(inFlight, ms) {
  const ends = [performance.now()];
  let open = inFlight;
  return new Promise((resolve) => {
    onAnswer = () => {
      ends.push(performance.now());
      if (ends.at(-1) - ends[0] < ms) void send(payload);
      else if (--open === 0) resolve(ends);
    };
    for (let n = 0; n < inFlight; n++) void send(payload);
  });
}

async function latency(ms) {
  const ends = await pump(1, ms);
  const times = ends.slice(1).map((end, n) => end - ends[n]);
  return times.sort((a, b) => a - b)[times.length >> 1];
}

if (self === "b") console.log("ready");
else {
  const cold = await latency(1000);
  // Node takes this long to compile the busy paths of all three processes.
  for (const inFlight of [64, 1, 64, 1, 64, 1]) await pump(inFlight, 1000);
  const p50 = await latency(2000);
  const many = await pump(64, 3000);
  const perSecond = ((many.length - 1) * 1000) / (many.at(-1) - many[0]);
  console.log(JSON.stringify({ cold, p50, perSecond }));
  process.exit();
}
