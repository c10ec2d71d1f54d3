import { type Broker, defaultLimits } from "@bridge-harness/core";
import { selectBroker } from "@bridge-harness/kit";
import { until } from "@bridge-harness/testing";
import { staysStored } from "./odd-mail.mjs";

/** Once nobody sends: waits until all mail is read and no request is in hand. Resolves with the requests still open. */
export async function settle(env, { readers, askers, hosts }): Promise<string[]> {
  const broker = await selectBroker(env)({ session: "settle", limits: defaultLimits });
  const allRead = (ids: string[]) =>
    Promise.all(ids.map((id) => until(`${id} to read its mail`, () => hasReadAll(broker, id))));
  const open = async () => (await broker.records.list(["request"])).map((text) => JSON.parse(text));
  try {
    await allRead([...readers, ...hosts]);
    // A request that never ends is for the checker to name, or to excuse.
    const deadline = performance.now() + 60_000;
    const noneInHand = async () => !(await open()).some(({ takenBy }) => takenBy);
    await until("the requests to end", async () => (await noneInHand()) || performance.now() > deadline);
    await allRead(askers);
    return (await open()).map(({ id }) => id);
  } finally {
    await broker.close();
  }
}

async function hasReadAll(broker: Broker, mailbox: string): Promise<boolean> {
  let [left] = await broker.mail.count([mailbox]);
  if (left === 0) return true;
  for await (const entries of broker.mail.consume(mailbox, AbortSignal.timeout(2000))) {
    if (!entries.every(({ body }) => body.includes(staysStored))) return false;
    left -= entries.length;
    if (left <= 0) return true;
  }
  return false;
}
