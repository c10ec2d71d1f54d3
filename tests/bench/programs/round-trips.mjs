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

if (self === "b") console.log("ready");
else {
  await pump(8, 1500);
  const single = await pump(1, 1500);
  const times = single
    .slice(1)
    .map((end, n) => end - single[n])
    .sort((a, b) => a - b);
  const many = await pump(64, 2000);
  const perSecond = ((many.length - 1) * 1000) / (many.at(-1) - many[0]);
  console.log(JSON.stringify({ p50: times[times.length >> 1], perSecond }));
  process.exit();
}
