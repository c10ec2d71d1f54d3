import type { Broker, Entry, NewEntry, PageQuery } from "@bridge-harness/core";
import { onTestFinished, vi } from "vitest";
import { unique } from "./fixture.ts";

/** Names that some broker's subjects, topics, keys or queries would take for syntax, or would confuse. */
export const oddNames: readonly string[] = [
  ...["a", "A", "a.b", "a/b", "a b", "a_b", "a%2Eb", ".env", "a.", " ", "*", ">", "#", "+", "%", "_", "$SYS"],
  ...["a@b", "\u00e9", "e\u0301", "会议 🚀", "a\0b", "a\0c", "a\r\nb", `'";--\\`],
];

export const oddBodies: readonly string[] = [
  "🚀 会议 \u00e9",
  "a\0b",
  "a\r\nb\r\n",
  "\ufeffBOM",
  " ",
  '{"not json',
  "null",
];

export function entry(body = "hello", rest: Partial<NewEntry> = {}): NewEntry {
  return { id: unique(), body, tags: [], text: "", ...rest };
}

export function entries(count: number): NewEntry[] {
  return Array.from({ length: count }, (_, index) => entry(String(index)));
}

export function ids(list: readonly Entry[]): string[] {
  return list.map(({ id }) => id);
}

export function bodies(list: readonly Entry[]): string[] {
  return list.map(({ body }) => body);
}

/** The deadline only ends a test that has already failed. */
export function eventually<T>(check: () => T | Promise<T>, timeout = 30_000): Promise<T> {
  return vi.waitFor(check, { timeout, interval: 20 });
}

/** Appends without waiting for one before the next, a few hundred at a time. */
export async function appendAll(broker: Broker, list: readonly NewEntry[], mailboxes: string[]): Promise<void> {
  for (let start = 0; start < list.length; start += 250) {
    await Promise.all(list.slice(start, start + 250).map((each) => broker.mail.append(each, mailboxes)));
  }
}

/** Reads a mailbox until the test ends. The result waits for `count` entries, and gives all that came so far. */
export function reader(broker: Broker, mailbox: string): (count: number) => Promise<Entry[]> {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const seen: Entry[] = [];
  let cause: unknown;
  (async () => {
    for await (const batch of broker.mail.consume(mailbox, stop.signal)) seen.push(...batch);
  })().catch((error: unknown) => {
    cause = error;
  });
  return (count) =>
    eventually(() => {
      if (seen.length < count) throw new Error(`Read ${seen.length} of ${count} entries.`, { cause });
      return [...seen];
    }, 90_000);
}

/** Everything in a mailbox. It appends a marker and reads up to that, so an entry too many cannot hide. */
export async function contents(broker: Broker, mailbox: string): Promise<Entry[]> {
  const marker = entry("marker");
  await broker.mail.append(marker, [mailbox]);
  const read = reader(broker, mailbox);
  let seen: Entry[] = [];
  while (!ids(seen).includes(marker.id)) seen = await read(seen.length + 1);
  await broker.mail.ack(mailbox, [marker.id]);
  return seen.filter(({ id }) => id !== marker.id);
}

/** The whole log, newest first. */
export async function history(broker: Broker, query: Partial<PageQuery> = {}): Promise<Entry[]> {
  const page = await broker.log.page({ limit: 200, ...query });
  const older = page.next === undefined ? [] : await history(broker, { ...query, before: page.next });
  return [...page.entries, ...older];
}
