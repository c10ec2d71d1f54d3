import { splitSilence } from "@bridge-harness/core/internal";

/** What a worker's final answer says of its task or review. `plain` finishes a task, and approves nothing. */
export type Outcome = "approved" | "rejected" | "failed" | "silent" | "plain";

/** Models dress a verdict in Markdown, or put a label before it. */
const dress = /^[\s#>*_`"'-]*(?:(?:final )?(?:verdict|result|status)[*_]*:[\s*_`]*)?/i;
/** `APPROVED if you add a test` is no approval. */
const approval = /^APPROVED[\s*_`"']*($|[.:!—–-])/;

/** A refusal also counts on the first line, where models often put it. An approval counts only on the last. */
export function outcomeOf(answer: string): Outcome {
  const { words, isSilent } = splitSilence(answer);
  const lines = words.split("\n");
  const [first = "", last = ""] = [lines[0], lines.at(-1)].map((line) => line?.replace(dress, ""));
  for (const line of [last, first]) {
    if (/^FAILED(?![\p{L}\d])/u.test(line)) return "failed";
    if (/^REJECTED(?![\p{L}\d])/u.test(line)) return "rejected";
  }
  if (isSilent || words === "") return "silent";
  return approval.test(last) && !last.includes("REJECTED") ? "approved" : "plain";
}
