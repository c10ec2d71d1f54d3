import { splitSilence } from "@bridge-harness/core/internal";

/** What a worker's final answer says of its task or review. `plain` finishes a task, and approves nothing. */
export type Outcome = "approved" | "rejected" | "failed" | "silent" | "plain";

/** Models dress a verdict in Markdown or an emoji, or put a label before it. */
const dress = /^[^\p{L}\d]*(?:(?:final |overall )?(?:verdict|result|status|decision)[*_]*:[^\p{L}\d]*)?/iu;
/** `APPROVED if you add a test` is no approval. */
const approval = /^APPROVED[\s*_`"']*($|[.:!—–-])/;
/** A quotation, or a line of the diff, is not the reviewer's own word. */
const quoted = /^\s*(>|\/\/|\+\S)/;
const failure = /^FAILED(?![\p{L}\d])/u;
const rejection = /^(REJECTED|NOT APPROVED|CHANGES REQUESTED)(?![\p{L}\d])/u;
/** As a sentence of its own that ends the line, in any letter case. */
const closingRejection = /(^|[.:!—–]\s+)[*_`]*(rejected|not approved|changes requested)[.!*_`\s]*$/i;
/** In the body of an answer, unlike a constant in code or an item of a list. */
const rejectionLine = /^(REJECTED|NOT APPROVED|CHANGES REQUESTED)[\s*_`]*($|[.:!—–-])/;
const listItem = /^\s*([-*+] |\|)|^\s{2}/;

/** An approval counts only on the last line. Without one, a rejection counts wherever it has a line to itself. */
export function outcomeOf(answer: string): Outcome {
  const { words, isSilent } = splitSilence(answer);
  const lines = words.split("\n");
  const bare = (line = ""): string => line.replace(dress, "");
  const [first, last] = [bare(lines[0]), bare(lines.at(-1))];
  for (const line of [last, first]) {
    if (failure.test(line)) return "failed";
    if (rejection.test(line)) return "rejected";
  }
  const approves = approval.test(last) && !last.includes("REJECTED") && !quoted.test(lines.at(-1) ?? "");
  const rejects =
    closingRejection.test(last) || lines.some((line) => !listItem.test(line) && rejectionLine.test(bare(line)));
  if (rejects && !approves) return "rejected";
  if (isSilent || words === "") return "silent";
  return approves ? "approved" : "plain";
}

/** Whether an answer says that its task failed, or that the change under review is rejected. */
export function givesUp(answer: string): boolean {
  const outcome = outcomeOf(answer);
  return outcome === "failed" || outcome === "rejected";
}
