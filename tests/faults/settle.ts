import { selectBroker } from "@bridge-harness/connect/internal";
import { type Broker, defaultLimits } from "@bridge-harness/core/internal";
import { until } from "@bridge-harness/testing";
import { staysStored } from "./odd-mail.mjs";

/** Once nobody sends: waits until all mail is read and no request is in hand. Resolves with the requests still open. */
export async function settle(env, { readers, askers, hosts }): Promise<string[]> {
  const broker = await selectBroker(env)({ session: "settle", limits: defaultLimits });
  const allRead = (ids: string[]) => Promise.all(ids.map((id) => readsAll(broker, id)));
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

async function readsAll(broker: Broker, mailbox: string): Promise<void> {
  let left: string | undefined;
  const failure = async () => {
    const [holder = "nobody"] = await broker.claims.notes([["id", mailbox]]);
    return `${mailbox} to read its mail. Left: ${left}. Its id is held by ${holder}`;
  };
  await until(failure, async () => {
    left = await unreadIn(broker, mailbox);
    return !left;
  });
}

/** Describes what is still to be read, if anything is. */
async function unreadIn(broker: Broker, mailbox: string): Promise<string | undefined> {
  const [count] = await broker.mail.count([mailbox]);
  if (count === 0) return undefined;
  let shown = 0;
  for await (const entries of broker.mail.consume(mailbox, AbortSignal.timeout(2000))) {
    const unread = entries.find(({ body }) => !body.includes(staysStored));
    if (unread) return `${count} entries, such as ${unread.id} ${unread.body.slice(0, 500)}`;
    shown += entries.length;
    if (shown >= count) return undefined;
  }
  return `${count} entries by the broker's count, of which it shows ${shown}`;
}
