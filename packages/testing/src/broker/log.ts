import type { Entry } from "@bridge-harness/core";
import { expect, test } from "vitest";
import { appendAll, bodies, contents, entries, entry, eventually, history, ids, oddBodies } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";

/** Waits for an entry to leave the log. A broker may tidy up when a client connects or writes, so each look does both. */
export function forgotten(fixture: Fixture, options: Parameters<Fixture["connect"]>[0], old: Entry): Promise<void> {
  return eventually(async () => {
    const later = await fixture.connect(options);
    await later.mail.append(entry(), []);
    const logged = ids(await history(later).finally(() => later.close()));
    if (logged.includes(old.id)) await new Promise((resolve) => setTimeout(resolve, 500));
    expect(logged).not.toContain(old.id);
  }, 90_000);
}

export function logTests(fixture: Fixture): void {
  test("pages back through every entry once, newest first, from any connection", async () => {
    const server = await fixture.ownServer();
    const [broker, other] = [await fixture.connect({ server }), await fixture.connect({ server })];
    expect(await history(broker)).toEqual([]);
    const sent = entries(1200);
    await appendAll(broker, sent, []);

    const first = await broker.log.page({ limit: 50 });
    await broker.mail.append(entry("after the first page"), []);
    const rest = first.next === undefined ? [] : await history(other, { before: first.next });
    expect(ids([...first.entries, ...rest])).toEqual(ids(sent).reverse());
  });

  test("logs an entry once for all its mailboxes, and keeps it after the acknowledgement", async () => {
    const [broker, box] = [await fixture.connect(), unique()];
    const sent = oddBodies.map((body) => entry(body));
    await appendAll(broker, sent, [box, unique()]);
    await broker.mail.ack(box, ids(await contents(broker, box)));
    const logged = (await history(await fixture.connect())).filter(({ id }) => ids(sent).includes(id));
    expect(bodies(logged).reverse()).toEqual(oddBodies);
  });

  test("never hides a match behind a hint, and narrows by hints if it declares an index", async () => {
    const [broker, tag, word] = [await fixture.connect(), `room:a.b #${unique()}`, `w${unique()}`];
    const tagged = entry("tagged", { tags: ["other", tag], text: `${word} alone` });
    const worded = entry("worded", { tags: ["other"], text: `\u00c9cole, "100%" and ${word.toUpperCase()}!` });
    await appendAll(broker, [tagged, worded, ...entries(5)], []);
    const cases = [
      { query: { tags: [tag, unique()] }, matches: [tagged] },
      { query: { search: [word] }, matches: [worded, tagged] },
      { query: { search: [word, "\u00e9cole"] }, matches: [worded] },
      { query: { search: [word, '"100%"'] }, matches: [worded] },
      { query: { tags: [tag], search: [word] }, matches: [tagged] },
    ];
    for (const { query, matches } of cases) {
      const found = ids(await history(broker, query));
      const wanted = broker.guarantees.indexedHistory ? found : found.filter((id) => ids(matches).includes(id));
      expect(wanted, JSON.stringify(query)).toEqual(ids(matches));
    }
  });

  test("tells every follower of each later entry, and of no earlier one", async () => {
    const [sender, other] = [await fixture.connect(), await fixture.connect()];
    await sender.mail.append(entry("earlier"), []);
    const followers = [sender, other, other].map((broker) => ({ broker, seen: [] as Entry[] }));
    for (const { broker, seen } of followers) await broker.log.follow((each) => seen.push(each));
    await sender.mail.append(entry("mailed"), [unique(), unique()]);
    await sender.mail.append(entry("only logged"), []);
    for (const { seen } of followers) await eventually(() => expect(bodies(seen)).toEqual(["mailed", "only logged"]));
  });

  test("forgets history that is older than historyDays, but not unread mail", async () => {
    const options = { server: await fixture.ownServer(), limits: { historyDays: 2 / 86_400 } };
    const [broker, box, old] = [await fixture.connect(options), unique(), entry()];
    await broker.mail.append(old, [box]);
    await forgotten(fixture, options, old);
    expect(ids(await contents(broker, box))).toEqual([old.id]);
  });

  test("drops the oldest history to stay under historyBytes, but not unread mail", async () => {
    const historyBytes = 4 * 1024 ** 2;
    const options = { server: await fixture.ownServer(), limits: { historyBytes } };
    const [broker, box, old] = [await fixture.connect(options), unique(), entry()];
    await broker.mail.append(old, [box]);
    const sent = Array.from({ length: 128 }, () => entry(unique().repeat(3200)));
    for (const each of sent) await broker.mail.append(each, []);
    const kept = await eventually(async () => {
      const later = await fixture.connect(options);
      await later.mail.append(entry(), []);
      const logged = await history(later).finally(() => later.close());
      expect(bodies(logged).join("").length).toBeLessThanOrEqual(historyBytes);
      return ids(logged);
    }, 90_000);
    expect(kept).toContain(sent.at(-1)?.id);
    expect(kept).not.toContain(sent[0]?.id);
    expect(ids(await contents(broker, box))).toEqual([old.id]);
  });
}
