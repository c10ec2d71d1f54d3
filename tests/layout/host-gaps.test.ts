import { readFileSync } from "node:fs";
import { adapters as claude } from "@bridge-harness/claude-code";
import { adapters as codex } from "@bridge-harness/codex";
import { adapters as gemini } from "@bridge-harness/gemini";
import { adapters as opencode } from "@bridge-harness/opencode";
import { adapters as pi } from "@bridge-harness/pi";
import { expect, test } from "vitest";

const columns = {
  closingWords: "Closing words",
  failures: "Failure",
  escape: "Esc",
  dialogs: "Dialog",
  interrupt: "`interrupt`",
  stopCommand: "Stops its command",
  shell: "Shell",
};

test("the table of what each host can do is what the adapters declare", () => {
  const page = readFileSync(new URL("../../docs/requests.md", import.meta.url), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith("What each host can do"));
  const [head, , ...rows] = section.match(/^\|.*/gm).map((row) => row.replace(/ +/g, " "));
  const rowOf = (cells) => `| ${cells.join(" | ")} |`.replace(/ +/g, " ");

  expect(head).toBe(rowOf(["Host", ...Object.values(columns), "Why not"]));
  expect(rows).toEqual(
    [...claude, ...codex, ...gemini, ...opencode, ...pi]
      .filter(({ gaps }) => gaps)
      .map(({ title, gaps }) =>
        rowOf([title, ...Object.keys(columns).map((gap) => (gaps[gap] ? "no" : "yes")), Object.values(gaps).join(" ")]),
      ),
  );
});
