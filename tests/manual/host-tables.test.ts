// `pnpm vitest run tests/manual/host-tables --update` writes these tables.
import { test } from "vitest";
import { builtInAdapters } from "../../packages/cli/src/hosts.ts";
import { expectTables } from "./pages.ts";

const adapters = (await builtInAdapters()).filter(({ gaps }) => gaps).sort((a, b) => a.title.localeCompare(b.title));
const uncounted = (gaps) => [gaps.sideRequests, gaps.stoppedRequests].filter(Boolean);
const yesOrNo = (able) => (able ? "yes" : "no");
const reasons = (gaps, names) => [...new Set(names.flatMap((name) => gaps[name] ?? []))].join(" ");

test("the table of hosts is what the adapters declare", async () => {
  await expectTables("README.md", {
    Hosts: [
      ["Host", "Tested", "Is woken through", "Spawned", "Worker"],
      ...adapters.map(({ title, module, testedVersions, wakes, launch, headless }) => [
        `[${title}](adapters/${/adapters\/([^/]+)\/dist/.exec(module)[1]}/README.md)`,
        testedVersions.join(", "),
        wakes,
        yesOrNo(launch),
        yesOrNo(headless),
      ]),
    ],
  });
});

test("the tables of what each host can do are what the adapters declare", async () => {
  const setbacks = { limitEnd: "End of a limit", compaction: "Compaction", clearing: "Clearing" };
  const names = Object.keys(setbacks);
  const columns = {
    closingWords: "Closing words",
    failures: "Failure",
    escape: "Esc",
    dialogs: "Dialog",
    interrupt: "`interrupt`",
    stopCommand: "Stops its command",
    shell: "Shell",
  };
  await expectTables("docs/reference/hosts.md", {
    "What each host reports": [
      ["Host", ...Object.values(setbacks), "Why not"],
      ...adapters.map(({ title, gaps }) => [title, ...names.map((gap) => yesOrNo(!gaps[gap])), reasons(gaps, names)]),
    ],
    "What each host can do": [
      ["Host", ...Object.values(columns), "Why not"],
      ...adapters.map(({ title, gaps }) => [
        title,
        ...Object.keys(columns).map((gap) => yesOrNo(!gaps[gap])),
        reasons(gaps, Object.keys(columns)),
      ]),
    ],
    "What each host counts": [
      ["Host", "Counts every request"],
      ...adapters.map(({ title, gaps }) => [
        title,
        uncounted(gaps).length > 0 ? `no. ${uncounted(gaps).join(" ")}` : "yes",
      ]),
    ],
    "What each host can answer": [
      ["Host", "Approvals", "Questions", "Why not"],
      ...adapters.map(({ title, gaps }) => [
        title,
        yesOrNo(!gaps.answers),
        yesOrNo(!gaps.answers && !gaps.questions),
        reasons(gaps, ["answers", "questions"]),
      ]),
    ],
  });
});
