import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as globs from "../src/reservations/globs.ts";
import { findClash, mostSteps, searchOverlaps } from "../src/reservations/overlaps.ts";
import { projectPattern } from "../src/reservations/paths.ts";

const seeded = { seed: 7 };
const overlap = (a, b) => globs.overlap(globs.parseGlob(a), globs.parseGlob(b), { steps: Infinity });
const covers = (a, file) => globs.overlap(globs.parseGlob(a), globs.globOfFile(file), { steps: Infinity });

describe("reserved paths", () => {
  test.each([
    ["src", "src/a.ts", true],
    ["src/*.ts", "src/a.*", true],
    ["**/*.ts", "docs", true],
    ["**/*.ts", "docs/a.md", false],
    ["src/*.ts", "src/x/a.ts", false],
    ["src/{a,b}.ts", "SRC/B.ts", true],
    ["app/[id]/page.tsx", "app/i/page.tsx", false],
    ["src", "src2", false],
    [".", "anything", true],
  ])("%s and %s overlap: %s", (first, second, expected) => {
    expect([overlap(first, second), overlap(second, first)]).toEqual([expected, expected]);
  });

  test("two patterns that cover one file always overlap", () => {
    const path = (...names: string[]) =>
      fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((all) => all.join("/"));
    const pattern = path("a", "ab", "*", "**", "a*", "?b", "{a,b}", "*.ts", "a.ts");
    const property = fc.property(pattern, pattern, path("a", "b", "ab", "a.ts"), (first, second, file) => {
      if (covers(first, file) && covers(second, file)) expect(overlap(first, second)).toBe(true);
    });
    fc.assert(property, { ...seeded, numRuns: 10_000 });
  });

  test.each([" ./a//b/ ", "a\\b", "/top/sub/a/b", "../sub/a/b"])("takes %j from the working folder", (typed) => {
    expect(projectPattern(typed, "/top", "/top/sub")).toBe("sub/a/b");
  });

  test("refuses braces that would expand without bound", () => {
    expect(() => projectPattern("{a,b}".repeat(60), "/top", "/top")).toThrow(/more than 64 alternatives/);
  });

  test("agrees with a search of every way to line two patterns up", () => {
    const meet = ([x, ...a], [y, ...b], any, same) => {
      const [wholeA, wholeB] = [x === undefined ? [] : [x, ...a], y === undefined ? [] : [y, ...b]];
      if (x === undefined || y === undefined) return [...wholeA, ...wholeB].every((item) => item === any);
      if (x === any || y === any) return meet(a, wholeB, any, same) || meet(wholeA, b, any, same);
      return same(x, y) && meet(a, b, any, same);
    };
    const namesMeet = (a, b) => meet([...a], [...b], "*", (x, y) => x === y || x === "?" || y === "?");
    const beneath = (names) => (/[*?]/.test(names.at(-1)) ? names : [...names, "**"]);
    const name = fc.string({ unit: fc.constantFrom("a", "b", "😀", "*", "?"), minLength: 1, maxLength: 6 });
    const names = fc.array(fc.constantFrom("a", "b", "*", "**", "a*", "?"), { minLength: 1, maxLength: 6 });
    const pair = fc.oneof(fc.tuple(fc.tuple(name), fc.tuple(name)), fc.tuple(names, names));
    const property = fc.property(pair, ([a, b]) => {
      expect(overlap(a.join("/"), b.join("/"))).toBe(meet(beneath(a), beneath(b), "**", namesMeet));
    });
    fc.assert(property, { ...seeded, numRuns: 5000 });
  });
});

describe("the work of a search", () => {
  const reserved = (count, path) => Array.from({ length: count }, (_, n) => ({ path: path(n) }));
  const braces = "{a,b}".repeat(6);
  const odd = (ending) => `*${braces}${"*a".repeat(50)}${ending}`;
  const [long, searching] = [`${"a".repeat(400)}${braces}`, `*${"a".repeat(200)}c${braces}*`];
  const hundred = reserved(100, (n) => `src/new/${n}.ts`).map(({ path }) => path);

  test("is small for two patterns full of wildcards and braces", () => {
    const { found, undecided, steps } = searchOverlaps([globs.parseGlob(odd("x"))], [{ path: odd("y") }]);
    expect([found.size, undecided]).toEqual([0, []]);
    expect(steps).toBeLessThan(30_000);
  });

  test("suffices for 100 paths against 1,000 reservations", () => {
    const others = reserved(1000, (n) => `src/old/${n}.ts`);
    expect(findClash(hundred, others)).toBeUndefined();
    expect(findClash(hundred, [...others, { path: "src/new/99.ts" }]).path).toBe("src/new/99.ts");
  });

  test("is bounded, and then the caller with the intricate pattern is refused", () => {
    expect(searchOverlaps([globs.parseGlob(searching)], [{ path: long }]).steps).toBeLessThan(1.1 * mostSteps);
    expect(() => findClash([searching], [{ path: long }])).toThrow(/INVALID_INPUT.*simpler globs/);
  });

  test("never lets a clash among plain paths pass for lack of steps", () => {
    const others = reserved(10_000, (n) => `src/old/${n}.ts`);
    expect(() => findClash(hundred, others)).toThrow(/fewer paths/);
    expect(findClash(["src/old/9999.ts"], others)).toBeDefined();
  });

  test("is not used up for plain paths by any number of others' intricate patterns", () => {
    const others = reserved(1000, odd);
    expect(findClash(hundred, others)).toBeUndefined();
    expect(findClash(hundred, [...others, { path: "src/new" }]).reservation.path).toBe("src/new");
  });
});
