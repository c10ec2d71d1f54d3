import { duration, plural, quotePath } from "@bridge-harness/system";
import { estimateNote, spendingText } from "@bridge-harness/usage/internal";
import type { Finding } from "./answer.ts";
import type { Opinion, Review } from "./review.ts";

export function verdictText({ verdict }: Pick<Opinion, "verdict">): string {
  return verdict === "failed" ? "could not review" : verdict;
}

/** Such as `Rejected: 1 approved, 1 rejected, 1 could not review.` */
export function headline({ verdict, reviews }: Review): string {
  const counts = [...new Set(reviews.map(verdictText).sort())].map(
    (word) => `${reviews.filter((each) => verdictText(each) === word).length} ${word}`,
  );
  return `${{ approved: "Approved", rejected: "Rejected", failed: "Incomplete" }[verdict]}: ${counts.join(", ")}.`;
}

/** Everybody's findings by file and line, so that those about one place stand together. */
export function allFindings({ reviews }: Review): (Finding & { readonly host: string })[] {
  return reviews
    .flatMap(({ host, findings }) => findings.map((finding) => ({ ...finding, host })))
    .sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
}

export function costText({ usage }: Review): string {
  const hasDollars = (usage.dollars ?? usage.atLeast?.dollars) !== undefined;
  return `Cost: ${spendingText(usage)}.${hasDollars ? ` ${estimateNote}` : ""}`;
}

/** For a terminal. A reviewer's words are indented, so that none of them can pass for a verdict. */
export function reviewText(review: Review): string {
  const indented = (text: string | undefined): string[] => (text ? [text.replace(/^(?=.)/gm, "  ")] : []);
  const { files, leftOut, name } = review.change;
  const opinions = review.reviews.map((opinion) => {
    const { host, model, seconds, usage, failure, summary } = opinion;
    const facts = [model, duration(seconds * 1000), spendingText(usage)].filter(Boolean).join("; ");
    return [`${host} ${verdictText(opinion)} (${facts})`, ...indented(failure), ...indented(summary)];
  });
  const findings = allFindings(review).flatMap(({ file, line, host, text }) => [
    `${file}:${line} (${host})`,
    ...indented(text),
  ]);
  const ending = [
    `Reviewed ${name}: ${plural(files.length, "file")}.`,
    ...leftOut.map(({ path, reason }) => `Not reviewed: ${quotePath(path)} (${reason}).`),
    costText(review),
    headline(review),
  ];
  return [...opinions, findings, ending]
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}
