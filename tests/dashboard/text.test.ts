import { holdsTerms, termsOf } from "@bridge-harness/core/search";
import { expect, test } from "vitest";
import { parse } from "../../packages/dashboard/page/text/parse.ts";
import { filesOf } from "../../packages/dashboard/src/changes.ts";

const flat = (tokens) => tokens.flatMap((token) => [token, ...flat(token.items ?? token.tokens ?? [])]);
const ofType = (type, text, length?) => flat(parse(text, length)).filter((token) => token.type === type);
const codeIn = (text) => ofType("code", text).map((token) => token.text);
const patch = "--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n ```\n-\told\n+\tnew\n ";

test.each([
  [
    "an indented fence in a block",
    "```md\n1. Run:\n    ```\n    x\n    ```\n```",
    ["1. Run:\n    ```\n    x\n    ```"],
  ],
  ["bullets right after a diff", `${patch}\n- one\n- two`, [patch]],
  ["bullets after a diff and a gap", `Here:\n${patch}\n\n- one\n- two`, [patch]],
  ["a diff right after a list", `- one\n${patch}`, [patch]],
  ["two files in one diff", `${patch}\n${patch}`, [`${patch}\n${patch}`]],
  ["a hunk without counts", "@@ ... @@\n-a\n+b\n\n- one", ["@@ ... @@\n-a\n+b"]],
  ["signs without a header", "Change\n-a\n+b", ["-a\n+b"]],
  ["tabs in a nested list", "- a\n  - b\n    ```\n    \tx\ty\n    ```\n    More", ["\tx\ty"]],
  ["tabs in a quote", "> ```\n> \tx\n> ```", ["\tx"]],
  ["carriage returns", "```diff\r\n-a\r\n+b\r\n```\r\n", ["-a\r\n+b\r"]],
  ["a fenced diff after a list", "- one\n```diff\n--- a\n+++ b\n```", ["--- a\n+++ b"]],
  ["a fenced diff in a list", "- one\n  ```diff\n  --- a\n  +++ b\n  ```", ["--- a\n+++ b"]],
  ["a block that is longer than prose may be", `\`\`\`\n${"x\n".repeat(60_000)}\`\`\``, ["x\n".repeat(60_000).trim()]],
])("code is found exactly, with %s", (_, text, code) => {
  expect(codeIn(text)).toEqual(code);
});

test("wherever a text is folded, a link is whole or absent", () => {
  const address = "https://example.com/a/long/path";
  const text = `- See ${address} and **[this](${address})**\n\n> ${address}\n\n| a |\n|---|\n| b |`;
  const seen = new Set();
  for (let length = 1; length < text.length; length++) {
    const links = ofType("link", text, length).map(({ href }) => href);
    expect(links).toEqual(links.map(() => address));
    seen.add(links.length);
  }
  expect([...seen]).toEqual([0, 1, 2, 3]);
});

test.each([
  ['"exponential backoff"', "Use **exponential**\nbackoff", true],
  ['"exponential backoff"', "exponential or linear backoff", false],
  ['"a * b"', "a * b", true],
  ["don't", "Don’t", true],
  ["don’t", "don't", true],
  ["שלום", "שָׁלוֹם", true],
  ["كتب", "كَتَبَ", true],
])("a search for %s in %j finds it: %s", (search, text, isFound) => {
  expect(holdsTerms(text, termsOf(search))).toBe(isFound);
});

test("a change lists each file, also one with no lines, and numbers its lines", () => {
  const diff = [
    "diff --git a/my b/x.sql b/my b/x.sql\nindex 1..2 100644\n--- a/my b/x.sql\t\n+++ b/my b/x.sql\t",
    "@@ -4,2 +4,2 @@\n keep\n--- comment\n+\u202eevil\n\\ No newline at end of file",
    "diff --git a/run b/run\nold mode 100644\nnew mode 100755",
    "diff --git a/old b/new name\nsimilarity index 100%\nrename from old\nrename to new name",
    "diff --git a/a.png b/a.png\nindex 1..2 100644\nBinary files a/a.png and b/a.png differ\n",
  ].join("\n");
  expect(filesOf(diff)).toEqual([
    {
      path: "my b/x.sql",
      notes: [],
      lines: [
        { text: "@@ line 4" },
        { before: 4, after: 4, text: " keep" },
        { before: 5, text: "--- comment" },
        { after: 5, text: "+\ufffdevil" },
        { text: "\\ No newline at end of file" },
      ],
    },
    { path: "run", notes: ["old mode 100644", "new mode 100755"], lines: [] },
    { path: "new name", notes: ["rename from old"], lines: [] },
    { path: "a.png", notes: ["Binary files a/a.png and b/a.png differ"], lines: [] },
  ]);
});
