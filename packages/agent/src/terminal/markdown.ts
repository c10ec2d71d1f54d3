import chalk from "chalk";
import { supportsLanguage } from "cli-highlight";
import { Marked, type MarkedExtension, type Token, type Tokens } from "marked";
import { markedTerminal } from "marked-terminal";
import { plain } from "./format.ts";

const styles = {
  tab: 2,
  emoji: false,
  showSectionPrefix: false,
  firstHeading: chalk.bold.underline,
  heading: chalk.bold,
};
// The types of marked-terminal describe its earlier interface.
const marked = new Marked(markedTerminal({ ...styles, codespan: chalk.cyan }) as MarkedExtension, {
  // The highlighter would try every language on a block that names none, and complain of one that it does not know.
  walkTokens(token) {
    if (token.type === "code" && !supportsLanguage(token.lang ?? "")) token.lang = "plaintext";
  },
  renderer: {
    // marked-terminal numbers every list from 1, and leaves the emphasis in its items as it was written.
    list({ items, ordered, start }: Tokens.List) {
      const render = (token: Token) =>
        token.type === "text" ? this.parser.parseInline(token.tokens ?? []) : this.parser.parse([token]);
      const rendered = items.map(({ tokens, task, checked }, index) => {
        const marker = ordered ? `${Number(start) + index}. ` : "• ";
        const blocks = tokens.map((token) => render(token).trimEnd()).filter(Boolean);
        const box = task ? `[${checked ? "x" : " "}] ` : "";
        return marker + box + blocks.join("\n").replaceAll("\n", `\n${" ".repeat(marker.length)}`);
      });
      return `${rendered.join("\n")}\n\n`;
    },
  },
});

export function markdown(text: string): string {
  return marked.parse(plain(text), { async: false }).replace(/^\n+/, "").trimEnd();
}

/** Splits streaming Markdown into the blocks that are complete, and the one that may still grow. */
export function splitBlocks(text: string): [complete: string, growing: string] {
  const blocks = marked.lexer(text);
  const last = blocks.findLastIndex(({ type }) => type !== "space");
  const start = last > 0 ? text.lastIndexOf(blocks[last]?.raw.trimEnd() ?? "") : 0;
  // Until its first line is whole, a block may yet turn out to be the next item of the list before it.
  return start > 0 && text.includes("\n", start) ? [text.slice(0, start), text.slice(start)] : ["", text];
}
