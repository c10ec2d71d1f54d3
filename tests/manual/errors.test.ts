import { expect, test } from "vitest";
import { read, tracked } from "./pages.ts";

const codesIn = (text: string, pattern: RegExp) => new Set([...text.matchAll(pattern)].map(([, code]) => code));

test("the page of errors has every code that the product gives, and no other", () => {
  const source = tracked("packages/*/src/*", "brokers/*/src/*", "adapters/*/src/*", ":!packages/testing")
    .map(read)
    .join("\n");
  const thrown = codesIn(source, /Error\(\s*"([A-Z_]{4,})",/g);
  const listed = codesIn(read("docs/reference/errors.md").replace(/^(\|.*?\|).*/gm, "$1"), /`([A-Z_]{4,})`[, ]/g);
  expect(thrown).toContain("UNKNOWN_RECIPIENT");
  expect([...thrown].filter((code) => !listed.has(code))).toEqual([]);
  expect([...listed].filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});
