/** A stretch of a message. Code is cut out before Markdown is parsed, as the parser would change its tabs and signs. */
export interface Block {
  readonly type: "prose" | "code";
  readonly text: string;
  readonly language?: string;
  /** It is part of a list's item. */
  readonly indented?: boolean;
}

const fenceStart = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?!.*`)|~{3,})(.*)/;
const diffStart = /^(?:diff --git |@@ .*@@|--- .*\r?\n\+\+\+ )/;
const diffLine = /^(?:[-+ \\]|@@|diff |index |(?:new|old|deleted) (?:file )?mode |similarity |rename |Binary files )/;

export function blocksOf(text: string): Block[] {
  const lines = text.split("\n");
  const blocks: Block[] = [];
  let prose: string[] = [];
  const endProse = (): void => {
    if (prose.some((line) => line.trim())) blocks.push({ type: "prose", text: prose.join("\n") });
    prose = [];
  };
  /** The first line after `from` that passes the test, or the end. */
  const until = (from: number, test: (line: string, at: number) => boolean): number => {
    let at = from + 1;
    while (at < lines.length && !test(lines[at] ?? "", at)) at++;
    return at;
  };
  const isInDiff = (line: string, at: number): boolean => diffLine.test(line.trim() ? line : (lines[at + 1] ?? ""));

  for (let at = 0, signsEnd = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const [, lead = "", fence, info = ""] = fenceStart.exec(line) ?? [];
    if (fence) {
      const end = until(at, (other) => closes(fence, other));
      if (lead.trim()) prose.push(lead);
      endProse();
      const code = lines.slice(at + 1, end).map((each) => outdented(each, lead));
      blocks.push({ type: "code", text: code.join("\n"), language: info.trim(), indented: lead !== "" });
      at = end + 1;
      continue;
    }
    let diffEnd = diffStart.test(`${line}\n${lines[at + 1]}`) ? until(at, (...each) => !isInDiff(...each)) : 0;
    // Lines that start with both signs are a diff without its header, and no list.
    if (!diffEnd && at >= signsEnd && /^[-+]/.test(line)) {
      signsEnd = until(at, (other) => !/^[-+ ]/.test(other));
      const signs = new Set(lines.slice(at, signsEnd).map(([sign]) => sign));
      if (signs.has("-") && signs.has("+")) diffEnd = signsEnd;
    }
    if (diffEnd) {
      endProse();
      blocks.push({ type: "code", text: lines.slice(at, diffEnd).join("\n"), language: "diff" });
    } else prose.push(line);
    at = diffEnd || at + 1;
  }
  endProse();
  return blocks;
}

function closes(fence: string, line: string): boolean {
  const bare = line.trim();
  return bare.startsWith(fence) && /^(?:`+|~+)$/.test(bare);
}

/** Takes off what the fence itself was indented by, and no more. */
function outdented(line: string, lead: string): string {
  const indent = lead.replace(/\S/g, " ");
  let length = 0;
  while (length < indent.length && line[length] === indent[length]) length++;
  return line.slice(length);
}
