// `pnpm vitest run tests/layout/host-tables --update` writes these tables.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { builtInAdapters } from "../../packages/cli/src/hosts.ts";

const adapters = (await builtInAdapters()).filter(({ gaps }) => gaps).sort((a, b) => a.title.localeCompare(b.title));
const uncounted = (gaps) => [gaps.sideRequests, gaps.stoppedRequests].filter(Boolean);
const yesOrNo = (able) => (able ? "yes" : "no");
const reasons = (gaps, names) => [...new Set(names.flatMap((name) => gaps[name] ?? []))].join(" ");

/** The page must have these rows as the first table under that heading. */
async function expectTable(page: string, heading: string, rows: string[][]) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const [head, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])));
  const table = [head, widths.map((width) => "-".repeat(width)), ...body].map((row) => `| ${row.join(" | ")} |\n`);
  const path = fileURLToPath(new URL(`../../${page}`, import.meta.url));
  const text = readFileSync(path, "utf8");
  const start = text.indexOf(`\n## ${heading}\n`);
  expect(start).toBeGreaterThan(0);
  const section = text.slice(start).replace(/(^\|.*\n)+/m, () => table.join(""));
  await expect(text.slice(0, start) + section).toMatchFileSnapshot(path);
}

test("the table of hosts is what the adapters declare", async () => {
  await expectTable("README.md", "Hosts", [
    ["Host", "Tested", "Is woken through", "Spawned", "Worker"],
    ...adapters.map(({ title, module, testedVersions, wakes, launch, headless }) => [
      `[${title}](docs/hosts/${/adapters\/([^/]+)\/dist/.exec(module)[1]}.md)`,
      testedVersions.join(", "),
      wakes,
      yesOrNo(launch),
      yesOrNo(headless),
    ]),
  ]);
});

test("the table of what each host reports of limits and lost context is what the adapters declare", async () => {
  const setbacks = { limitEnd: "End of a limit", compaction: "Compaction", clearing: "Clearing" };
  const names = Object.keys(setbacks);
  await expectTable("docs/usage-limits.md", "What each host reports", [
    ["Host", ...Object.values(setbacks), "Why not"],
    ...adapters.map(({ title, gaps }) => [title, ...names.map((gap) => yesOrNo(!gaps[gap])), reasons(gaps, names)]),
  ]);
});

test("the table of what each host can do is what the adapters declare", async () => {
  const columns = {
    closingWords: "Closing words",
    failures: "Failure",
    escape: "Esc",
    dialogs: "Dialog",
    interrupt: "`interrupt`",
    stopCommand: "Stops its command",
    shell: "Shell",
  };
  await expectTable("docs/requests.md", "What each host can do", [
    ["Host", ...Object.values(columns), "Why not"],
    ...adapters.map(({ title, gaps }) => [
      title,
      ...Object.keys(columns).map((gap) => yesOrNo(!gaps[gap])),
      reasons(gaps, Object.keys(columns)),
    ]),
  ]);
});

test("the table of what each host counts is what the adapters declare", async () => {
  await expectTable("docs/peek.md", "What each host counts", [
    ["Host", "Counts every request"],
    ...adapters.map(({ title, gaps }) => [
      title,
      uncounted(gaps).length > 0 ? `no. ${uncounted(gaps).join(" ")}` : "yes",
    ]),
  ]);
});

test("the table of what each host can answer is what the adapters declare", async () => {
  await expectTable("docs/dialogs.md", "What each host can answer", [
    ["Host", "Approvals", "Questions", "Why not"],
    ...adapters.map(({ title, gaps }) => [
      title,
      yesOrNo(!gaps.answers),
      yesOrNo(!gaps.answers && !gaps.questions),
      reasons(gaps, ["answers", "questions"]),
    ]),
  ]);
});
