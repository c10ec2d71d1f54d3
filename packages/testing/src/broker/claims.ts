import { expect, test } from "vitest";
import { eventually, oddNames } from "./entries.ts";
import { type Fixture, unique } from "./fixture.ts";

export function claimTests(fixture: Fixture): void {
  test("gives a key to one holder, and shows its latest note to all", async () => {
    const [holder, other, key] = [await fixture.connect(), await fixture.connect(), [unique()]];
    expect(await other.claims.notes([key])).toEqual([undefined]);
    for (const note of ["first", "second \0 🚀", "second \0 🚀", "third"]) {
      expect(await holder.claims.claim(key, note)).toBe(true);
      expect(await other.claims.claim(key, "mine")).toBe(false);
      expect(await other.claims.notes([[unique()], key, key])).toEqual([undefined, note, note]);
      expect(await holder.claims.notes([key])).toEqual([note]);
    }
    expect(await other.claims.notes([])).toEqual([]);
  });

  test("frees a key when its holder releases it, and not when anyone else does", async () => {
    const [holder, other, key] = [await fixture.connect(), await fixture.connect(), [unique()]];
    await holder.claims.claim(key, "holder");
    await other.claims.release(key);
    expect(await other.claims.notes([key])).toEqual(["holder"]);
    await holder.claims.release(key);
    expect(await other.claims.notes([key])).toEqual([undefined]);
    expect(await other.claims.claim(key, "other")).toBe(true);
    await holder.claims.release(key);
    expect(await holder.claims.claim(key, "holder")).toBe(false);
    await other.claims.release(key);
    expect(await holder.claims.claim(key, "again")).toBe(true);
  });

  test("keeps claims apart from each other and from records, whatever their keys hold", async () => {
    const [broker, root] = [await fixture.connect(), unique()];
    const keys = [[root], [root, "a", "b"], ...[...oddNames, "\u00e9".repeat(512)].map((name) => [root, name])];
    await broker.records.put([root], "record");
    const won = await Promise.all(keys.map((key, index) => broker.claims.claim(key, String(index))));
    expect(won).not.toContain(false);
    expect(await (await fixture.connect()).claims.notes(keys)).toEqual(keys.map((_, index) => String(index)));
    expect(await broker.records.get([root])).toBe("record");
    expect(await broker.records.list([root])).toEqual([]);
  });

  test("has exactly one winner in each of 200 races", async () => {
    const racers = await Promise.all([1, 2, 3, 4].map(() => fixture.connect()));
    const lane = async (key: string[]) => {
      for (let race = 0; race < 20; race++) {
        const won = await Promise.all(racers.map((racer, index) => racer.claims.claim(key, String(index))));
        expect(won.filter(Boolean)).toHaveLength(1);
        expect(await racers[0]?.claims.notes([key])).toEqual([String(won.indexOf(true))]);
        await racers[won.indexOf(true)]?.claims.release(key);
      }
    };
    await Promise.all(Array.from({ length: 10 }, () => lane([unique()])));
  });

  test("frees the claims of a connection that closes", async () => {
    const [holder, other, key] = [await fixture.connect(), await fixture.connect(), [unique()]];
    await holder.claims.claim(key, "holder");
    await holder.close();
    await eventually(async () => expect(await other.claims.notes([key])).toEqual([undefined]), 5000);
    expect(await other.claims.claim(key, "other")).toBe(true);
  });

  test("frees the claims of a holder that dies, for exactly one successor", async () => {
    const { broker, relay } = await fixture.connectThroughRelay();
    const [other, third, key] = [await fixture.connect(), await fixture.connect(), [unique()]];
    await broker.claims.claim(key, "holder");
    expect(await other.claims.notes([key])).toEqual(["holder"]);
    relay.cut();
    await eventually(async () => expect(await other.claims.notes([key])).toEqual([undefined]), 5000);
    const won = await Promise.all([other.claims.claim(key, "other"), third.claims.claim(key, "third")]);
    expect(won.filter(Boolean)).toHaveLength(1);
  });
}
