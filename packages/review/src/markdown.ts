import { duration, plural } from "@bridge-harness/system";
import { spendingText } from "@bridge-harness/usage/internal";
import type { Review } from "./review.ts";
import { allFindings, costText, headline, verdictText } from "./text.ts";

/** For a comment on a pull request. */
export function reviewMarkdown(review: Review): string {
  const { name, commit, files, leftOut } = review.change;
  const rows = review.reviews.map((opinion) => {
    const { host, model = "", seconds, usage } = opinion;
    const cells = [host, model, verdictText(opinion), duration(seconds * 1000), spendingText(usage)];
    return `| ${cells.map(escaped).join(" | ")} |`;
  });
  const findings = allFindings(review).map(
    ({ file, line, host, text }) => `- **${escaped(file)}:${line}** (${escaped(host)}): ${withCode(text)}`,
  );
  const remarks = review.reviews.flatMap(({ host, failure, summary }) => {
    const text = [failure, summary].filter(Boolean).join("\n");
    return text ? `- **${escaped(host)}**: ${withCode(text)}` : [];
  });
  const withheld = leftOut.map(({ path, reason }) => `- **${escaped(path)}**: ${escaped(reason)}`);
  const section = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`### ${title}`, items.join("\n")] : [];
  return [
    `## ${headline(review)}`,
    `Models reviewed ${escaped(name)}${commit ? ` at ${commit.slice(0, 10)}` : ""}: ${plural(files.length, "file")}.`,
    ["| Host | Model | Verdict | Time | Cost |", "| --- | --- | --- | --- | --- |", ...rows].join("\n"),
    ...section("Findings", findings),
    ...section("Summaries", remarks),
    ...section("Not reviewed", withheld),
    escaped(costText(review)),
  ].join("\n\n");
}

/** Text that stays text, on one line: it makes no image, link label or HTML, and mentions nobody. */
function escaped(text: string): string {
  return text
    .replace(/[\\`*_[\]<>&|~$]/g, "\\$&")
    .replace(/[@#]/g, "$&&#8203;")
    .replace(/\r\n?|\n/g, "<br>");
}

/** The same, but code between single backticks is shown as code. */
function withCode(text: string): string {
  return text
    .split(/((?<=^|[\s(])`[^`\r\n]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : escaped(part)))
    .join("");
}
