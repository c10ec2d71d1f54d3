import { expect, test, vi } from "vitest";
import { eventually, oddBodies, oddNames } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";

export function recordTests(fixture: Fixture): void {
  test("shows each write and deletion to another connection at once", async () => {
    const [writer, other, root] = [await fixture.connect(), await fixture.connect(), unique()];
    expect(await other.records.get([root, "key"])).toBeUndefined();
    for (const value of [undefined, ...oddBodies, undefined, "back"]) {
      await writer.records.put([root, "key"], value);
      expect(await other.records.get([root, "key"])).toBe(value);
      expect(await other.records.list([root])).toEqual(value === undefined ? [] : [value]);
    }
  });

  test("lets the last write win, whoever made it, and keeps it after the writer has left", async () => {
    const [first, second, key] = [await fixture.connect(), await fixture.connect(), [unique()]];
    await Promise.all([first.records.put(key, "a"), second.records.put(key, "b")]);
    expect(await first.records.get(key)).toBe(await second.records.get(key));
    for (const [index, writer] of [first, second, first].entries()) await writer.records.put(key, String(index));
    await first.close();
    expect(await second.records.get(key)).toBe("2");
  });

  test("applies one session's writes to a key in the order of the calls", async () => {
    const [broker, key] = [await fixture.connect(), [unique()]];
    await Promise.all(Array.from({ length: 50 }, (_, n) => broker.records.put(key, n % 3 ? String(n) : undefined)));
    expect(await broker.records.get(key)).toBe("49");
  });

  test("lists the keys below a prefix at any depth, and neither the prefix nor its look-alikes", async () => {
    const [broker, root] = [await fixture.connect(), unique()];
    for (const path of [["a"], ["a", "b"], ["a", "b", "c"], ["ab", "c"], ["b", "a"]]) {
      await broker.records.put([root, ...path], path.join(" "));
    }
    expect((await broker.records.list([root, "a"])).toSorted()).toEqual(["a b", "a b c"]);
    expect(await broker.records.list([root, "none"])).toEqual([]);
  });

  test("keeps keys apart whatever they hold, up to 1,024 bytes a part", async () => {
    const [broker, root] = [await fixture.connect(), unique()];
    const long = "\u00e9".repeat(511);
    const names = [...oddNames, `${long}.a`, `${long}.b`];
    await broker.records.put([root, "a", "b", "a", "b"], "nested");
    for (const name of names) await broker.records.put([root, name, name, name], name);
    for (const name of names) {
      expect(await broker.records.get([root, name, name, name])).toBe(name);
      expect(await broker.records.list([root, name, name])).toEqual([name]);
    }
  });

  test("lists 1,500 records completely", async () => {
    const [broker, root] = [await fixture.connect(), unique()];
    const values = Array.from({ length: 1500 }, (_, index) => String(index)).sort();
    for (let start = 0; start < values.length; start += 100) {
      await Promise.all(values.slice(start, start + 100).map((value) => broker.records.put([root, value], value)));
    }
    expect((await (await fixture.connect()).records.list([root])).toSorted()).toEqual(values);
  });

  test("reports each write and deletion under a watched prefix, by when it can be read", async () => {
    const [writer, watcher, root] = [await fixture.connect(), await fixture.connect(), unique()];
    const key = [root, "a", "b"];
    const elsewhere = vi.fn();
    let latest: Promise<string | undefined> = Promise.resolve("never called");
    await watcher.records.watch([root, "ab"], elsewhere);
    await watcher.records.watch([root, "a"], () => {
      latest = watcher.records.get(key);
    });
    for (const [broker, value] of [[writer, "new"] as const, [watcher, "own"] as const, [writer, undefined] as const]) {
      await broker.records.put(key, value);
      await eventually(async () => expect(await latest).toBe(value));
    }
    expect(elsewhere).not.toHaveBeenCalled();
  });
}
