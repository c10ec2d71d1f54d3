// An agent on a machine of its own. It takes calls as lines of JSON, and answers in the same way.
import { createInterface } from "node:readline";

const skewMs = Number(process.env.CLOCK_SKEW_MS ?? 0);
const trueNow = Date.now;
globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [new.target.now()]));
  }
  static now() {
    return trueNow() + skewMs;
  }
};

const { createAgent } = await import("@bridge-harness/kit");
const agent = createAgent();
// As in an adapter, a first attempt that times out on a loaded machine is followed by another.
await new Promise((resolve) => agent.onChange(() => agent.connection.connected && resolve()));
const print = (value) => console.log(JSON.stringify(value));
agent.listen(({ content }) => print({ received: content }));
print({ ready: true });

for await (const line of createInterface({ input: process.stdin })) {
  const { n, method, args } = JSON.parse(line);
  Promise.resolve(agent[method](...args)).then(
    (result) => print({ n, result }),
    (error) => print({ n, error: error.message }),
  );
}
await agent.close();
