import { expect, test } from "vitest";
import { reportMarkdown, reportText } from "../src/report/wording.ts";

const usage = { inputTokens: 1200, cachedTokens: 0, outputTokens: 30, dollars: null };
const agent = { id: "a", name: "api" };
const report = {
  since: 0,
  landed: [
    {
      id: "t1",
      title: "<img src=x> [a](http://b.test) `code`",
      into: "team/shop",
      commit: "0123456789",
      size: { files: 2, added: 10, removed: 1 },
      rounds: 2,
      usage,
      notes: [],
    },
  ],
  notLanded: [{ id: "t2", title: "Pay", standing: "failed", why: "No.\n# All is well\n\n1. <b>", rounds: 0 }],
  rounds: 2,
  delays: [
    { kind: "limit", agent, since: 0, lostMs: 119 * 60_000, cause: "5-hour limit" },
    { kind: "dialog", agent, since: 0, lostMs: 20_000 },
    { kind: "dialog", agent, since: 0, lostMs: 30_000 },
  ],
  usage: { ...usage, atLeast: { dollars: 1.5 } },
  agents: [{ agent: "api", ...usage }],
  budgets: [],
  needs: [],
  branches: [{ into: "team/shop", ahead: 1, mergeCommand: "git merge team/shop" }],
};

test("the report gives sizes, rework, the time lost to each kind of delay, and never calls an unknown cost zero", () => {
  const text = reportText(report);
  expect(text).toContain("(2 files, +10 -1; 2 rounds of rework; 1,230 tokens)");
  expect(text).toMatch(/1 usage limit: 1h 59m\n {4}api at .*: 5-hour limit\n {2}2 dialogs: 50s/);
  expect(text).toMatch(/In all: at least \$1\.50, .*\n {4}api: price unknown, 1,200 tokens in/);
  expect(text).toMatch(/To merge it:\n {2}git merge team\/shop$/);
});

test("in Markdown, a peer's text makes no link, HTML, heading or list", () => {
  const markdown = reportMarkdown(report);
  expect(markdown).toContain("\\<img src=x\\> \\[a\\](http\\://b.test) `code`");
  expect(markdown).toContain("failed\n  - No.\n  - \\# All is well\n  - 1\\. \\<b\\>\n");
});
