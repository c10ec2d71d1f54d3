import type { Token } from "marked";

const squeezed = (line = ""): string => line.replace(/[\s>]/g, "");

/** The parser drops carriage returns, and in a list turns tabs into spaces. This takes each block's lines from `text` again. */
export function restoreCode(tokens: readonly Token[], text: string): void {
  if (!/[\t\r]/.test(text)) return;
  const source = text.split("\n");
  const bare = source.map(squeezed);
  let from = 0;
  for (const token of codeIn(tokens)) {
    const fence = /^\s*(```|~~~)/.exec(token.raw)?.[1];
    const lines: string[] = token.text.split("\n").map(squeezed);
    const beginsAt = (at: number): boolean =>
      (!fence || Boolean(source[at - 1]?.includes(fence))) && lines.every((line, index) => line === bare[at + index]);
    let at = from;
    while (at < source.length && !beginsAt(at)) at++;
    if (at === source.length) continue;
    const lead = fence ? (source[at - 1]?.split(fence)[0] ?? "") : "";
    from = at + lines.length;
    token.text = source
      .slice(at, from)
      .map((line) => outdented(line, lead))
      .join("\n");
  }
}

function codeIn(tokens: readonly Token[]): (Token & { text: string })[] {
  return tokens.flatMap((token) => {
    if (token.type === "code") return token.codeBlockStyle === "indented" ? [] : [token as Token & { text: string }];
    if (token.type === "list") return codeIn(token.items);
    return token.type === "list_item" || token.type === "blockquote" ? codeIn(token.tokens ?? []) : [];
  });
}

/** Takes off what the fence itself was indented or quoted by, and no more. */
function outdented(line: string, lead: string): string {
  const indent = lead.replace(/[^\s>]/g, " ");
  let length = 0;
  while (length < indent.length && line[length] === indent[length]) length++;
  return line.slice(length);
}
