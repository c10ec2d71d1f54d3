import { outcomeOf } from "@bridge-harness/tasks/last-line";

export interface Finding {
  /** From the repository's root. */
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

export interface Answer {
  /** Absent if the answer ends with no clear one. */
  readonly verdict?: "approved" | "rejected";
  /** All that it says besides the findings and the verdict. */
  readonly summary: string;
  readonly findings: readonly Finding[];
}

/** Models put a bullet or a number before a place, dress it in Markdown, and add a last line or a column. */
const findingLine =
  /^ {0,4}(?:(?:[-*+•]|\d+[.)]|#+) +)?[*`[]*([^:*`]{1,300})[*`]*:L?(\d{1,9})(?:[-–:,]L?\d+)*[*`\]]*(?:\([^ )]*\))?(?:\s?[:—–-])?[*`]*(?: +(.*)|)$/;
const bareVerdict = /^[^\p{L}\d]*(?:[\w ]+:[^\p{L}\d]*)?(APPROVED|REJECTED)[^\p{L}\d]*$/u;

/** `fileNamed` gives the path of the project's file that a model means, if there is one. Other lines are prose. */
export function readAnswer(content: string, fileNamed: (typed: string) => string | undefined): Answer {
  const lines = content.trim().split(/\r?\n/);
  const outcome = outcomeOf(lines.join("\n"));
  const verdict = outcome === "approved" || outcome === "rejected" ? outcome : undefined;
  if (verdict && bareVerdict.test(lines.at(-1) ?? "")) lines.pop();
  const prose: string[] = [];
  const found: { file: string; line: number; lines: string[] }[] = [];
  let current = prose;
  for (const line of lines) {
    const [, typed, number, text = ""] = findingLine.exec(line) ?? [];
    const file = typed && fileNamed(typed.trim());
    if (file) {
      current = [text];
      found.push({ file, line: Number(number), lines: current });
      continue;
    }
    // A finding goes on to the end of its paragraph, and through what is indented beneath it.
    if (current.at(-1) === "" && current.length > 1 && /^\S/.test(line)) current = prose;
    current.push(line);
  }
  return {
    verdict,
    summary: prose.join("\n").trim(),
    findings: found.map(({ file, line, lines }) => ({ file, line, text: lines.join("\n").trim() })),
  };
}
