// The bytes for agents to join, change status twice and idle for ten seconds. Four times the agents would give sixteen
// times the bytes if it grew with their square.
import { atMost, brokers, inSandbox, program } from "./measuring.mjs";

function kilobytes({ start }, agents) {
  return inSandbox(async (box) => {
    await start(box);
    const crowd = box.spawn(["node", program("crowd"), `${agents}`]);
    await crowd.printed(/bytes \d+\n/);
    return Number(/bytes (\d+)/.exec(crowd.stdout)[1]) / 1000;
  });
}

export function measure() {
  return Promise.all(
    brokers.map(async (broker) => {
      const sizes = await Promise.all([kilobytes(broker, 10), kilobytes(broker, 40)]);
      return atMost(5, `Presence traffic, 40 agents against 10, ${broker.name}`, "kB", ...sizes);
    }),
  );
}
