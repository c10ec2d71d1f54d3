// `npm run test:faults [-- --seed N --messages N --faults N --broker NAME]`
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { bootstrap, pnpm } from "../../scripts/bootstrap.mjs";

const number = { type: "string" };
const { values } = parseArgs({
  options: { seed: number, messages: number, faults: number, broker: { type: "string", multiple: true } },
});
const { broker: brokers, ...numbers } = values;
const asked = { seed: randomInt(1, 1_000_000), brokers };

function refuse(cause) {
  console.error(cause);
  process.exit(2);
}
for (const [name, text] of Object.entries(numbers)) {
  if (!/^[1-9]\d*$/.test(text)) refuse(`--${name} is "${text}", and must be a whole number above 0.`);
  asked[name] = Number(text);
}
for (const name of brokers ?? []) {
  if (!["embedded", "nats", "mqtt"].includes(name)) refuse(`--broker is "${name}". Use embedded, nats or mqtt.`);
}

process.env.BRIDGE_TEST_FAULTS = JSON.stringify(asked);
// The checker holds the whole history: about 2 GB for a million messages.
process.env.NODE_OPTIONS = `--max-old-space-size=8192 ${process.env.NODE_OPTIONS ?? ""}`;
bootstrap();
pnpm(["exec", "vitest", "run", "--project", "slow", "--reporter", "verbose", "tests/faults/run.test.ts"]);
