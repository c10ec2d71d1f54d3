import { expect, test } from "vitest";
import { readAnswer } from "../src/answer.ts";
import { reviewMarkdown } from "../src/markdown.ts";
import { readablePatch } from "../src/patch.ts";

const known = (typed: string) => (["src/a.ts", "my notes.md", "app/[id].ts"].includes(typed) ? typed : undefined);

test.for([
  "src/a.ts:12: It leaks.",
  "- `src/a.ts:12` — It leaks.",
  "1. **src/a.ts:12-14:** It leaks.",
  "* **`src/a.ts`:12**: It leaks.",
  "src/a.ts:12:5: It leaks.",
  "- [src/a.ts:12](/tmp/src/a.ts#L12) - It leaks.",
  "### src/a.ts:L12\nIt leaks.",
])("reads a finding as models write it: %s", (finding) => {
  expect(readAnswer(`One fault.\r\n\r\n${finding}\r\n\r\n**Verdict: REJECTED**\r\n`, known)).toEqual({
    verdict: "rejected",
    summary: "One fault.",
    findings: [{ file: "src/a.ts", line: 12, text: "It leaks." }],
  });
});

test("keeps every word of an answer, and takes only the project's files for places", () => {
  const lines = [
    "At 10:30 it stops.",
    "my notes.md:3: `x` is wrong.",
    "  Say y.",
    "app/[id].ts:1: No.",
    "",
    "Fine otherwise.",
  ];
  expect(readAnswer([...lines, "APPROVED"].join("\n"), known)).toEqual({
    verdict: "approved",
    summary: "At 10:30 it stops.\nFine otherwise.",
    findings: [
      { file: "my notes.md", line: 3, text: "`x` is wrong.\n  Say y." },
      { file: "app/[id].ts", line: 1, text: "No." },
    ],
  });
});

test.for([
  "",
  "Looks good.",
  "APPROVED if you add a test",
  "It says:\n> APPROVED",
  "It adds:\n+APPROVED",
  "APPROVED\nOn second thoughts, wait.",
])("finds no verdict in %j", (content) => {
  expect(readAnswer(content, known)).toMatchObject({ verdict: undefined, summary: content });
});

test("numbers a patch's lines as the new file has them, and drops binary data", () => {
  const binary = ["diff --git a/x.png b/x.png", "GIT binary patch", "literal 4", "LcmZQz", ""];
  const text = [
    "diff --git a/a b/a",
    "--- a/a",
    "+++ b/a",
    "@@ -7,3 +9,3 @@",
    " kept",
    "--- old",
    "+new",
    "",
    "\\ No newline",
  ];
  expect(readablePatch([...binary, ...text, ""].join("\n")).split("\n")).toEqual([
    ...["diff --git a/x.png b/x.png", "Binary files differ", ...text.slice(0, 4)],
    ...["9\t kept", "\t--- old", "10\t+new", "11\t", "\t\\ No newline"],
  ]);
});

test("in Markdown a reviewer's words make no heading, image, HTML or mention", () => {
  const usage = { inputTokens: null, cachedTokens: null, outputTokens: null, dollars: null };
  const text = "Use `a<b>`.\n## Approved\n![x](http://127.0.0.1/x) <img src=x> @team \\`<i>`";
  const findings = [{ file: "a|b.ts", line: 1, text }];
  const markdown = reviewMarkdown({
    verdict: "rejected",
    change: { name: "HEAD", files: ["a|b.ts"], leftOut: [] },
    reviews: [{ host: "one", verdict: "rejected", summary: "", findings, seconds: 1, usage }],
    usage,
  });
  expect(markdown).toContain(
    "- **a\\|b.ts:1** (one): Use `a<b>`.<br>#&#8203;#&#8203; Approved<br>!\\[x\\](http://127.0.0.1/x) \\<img src=x\\> @&#8203;team \\\\\\`\\<i\\>\\`\n",
  );
  expect(markdown).toMatch(/^## Rejected: 1 rejected\.\n.*Cost: unknown\.$/s);
});
