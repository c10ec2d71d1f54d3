import { expect, onTestFinished, test, vi } from "vitest";
import { bodies, contents, entry, history, ids } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";
import { forgotten } from "./log.ts";

/** The members that a broker may lack. The core then does without them, so only those that are there are checked. */
export function optionalTests(fixture: Fixture): void {
  test("gives the bridge's time, or none, whatever the client's clock says", async () => {
    const server = await fixture.ownServer();
    const now = Date.now();
    vi.useFakeTimers({ toFake: ["Date"], now: now + 365 * 86_400_000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const broker = await fixture.connect({ server });
    for (const time of [await broker.time?.(), await broker.time?.()]) {
      expect(Math.abs((time ?? now) - now)).toBeLessThan(60_000);
    }
  });

  test("keeps the first client's retention until it is set, if it has one", async () => {
    const server = await fixture.ownServer();
    const first = { historyDays: 90, historyBytes: 50_000_000 };
    const [broker, kept] = [await fixture.connect({ server, limits: first }), entry()];
    await broker.mail.append(kept, []);
    if (!broker.retention) return;
    for (const limits of [{}, { historyDays: 1e-8, historyBytes: 1 }, { historyDays: 400 }]) {
      const later = await fixture.connect({ server, limits });
      await later.mail.append(entry(), []);
      expect(await later.retention?.get()).toEqual(first);
    }
    expect(ids(await history(broker))).toContain(kept.id);

    const changed = { historyDays: 0.5, historyBytes: 2_000_000 };
    await broker.retention.set(changed);
    expect(await (await fixture.connect({ server, limits: first })).retention?.get()).toEqual(changed);
  });

  test("says about how much history it holds, if it can", async () => {
    const broker = await fixture.connect({ server: await fixture.ownServer() });
    await broker.mail.append(entry("x".repeat(100_000)), []);
    const hundreds = async () => Math.floor(((await broker.log.size?.()) ?? 100_000) / 100_000);
    await expect.poll(hundreds, { timeout: 30_000 }).toBe(1);
  });

  test("forgets history that is past a retention that was set, but not unread mail", async () => {
    const server = await fixture.ownServer();
    const [broker, box, old] = [await fixture.connect({ server }), unique(), entry()];
    await broker.mail.append(old, [box]);
    if (!broker.retention) return;
    await broker.retention.set({ historyDays: 1 / 86_400, historyBytes: 2_000_000 });
    await forgotten(fixture, { server }, old);
    expect(ids(await contents(broker, box))).toEqual([old.id]);
  });

  test("swaps a record only if it is as expected, for one of those that race, if it can", async () => {
    const [brokers, key] = [[await fixture.connect(), await fixture.connect()], [unique()]];
    const won = await Promise.all(brokers.map(({ records }, index) => records.swap?.(key, undefined, `${index}`)));
    if (won.includes(undefined)) return;
    expect(won.toSorted()).toEqual([false, true]);
    expect(await brokers[0]?.records.swap?.(key, "stale", "late")).toBe(false);
    expect(await brokers[0]?.records.get(key)).toBe(`${won.indexOf(true)}`);
  });

  test("stores a brief body in the mailboxes named for it if it copies bodies, once and in order", async () => {
    const [broker, present, away] = [await fixture.connect(), unique(), unique()];
    const { copiesBodies } = broker.mail;
    const sent = entry("whole", copiesBodies ? { brief: { body: "brief", mailboxes: [away] } } : {});
    const all = [entry("before"), sent, entry("after"), sent];
    await Promise.all(all.map((each) => broker.mail.append(each, [present, away])));

    expect(bodies(await contents(broker, present))).toEqual(["before", "whole", "after"]);
    const found = await contents(broker, away);
    expect(bodies(found)).toEqual(["before", copiesBodies ? "brief" : "whole", "after"]);
    expect(ids(found)).toEqual(ids(all.slice(0, 3)));
    expect(bodies((await history(broker)).filter(({ id }) => id === sent.id))).toEqual(["whole"]);
  });
}
