import { printable } from "@bridge-harness/core";
import chalk from "chalk";
import { supportsLanguage } from "cli-highlight";
import { Marked, type MarkedExtension, type Tokens } from "marked";
import { markedTerminal } from "marked-terminal";

/** Text from a model, a file, a program or a peer, as it may be drawn. Everything that is drawn passes through this. */
export function plain(text: string): string {
  return printable(text).replaceAll("\r\n", "\n").replaceAll("\t", "    ");
}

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
    // marked-terminal leaves the emphasis and code within a list's item as they were written.
    text(token: Tokens.Text | Tokens.Escape) {
      return "tokens" in token && token.tokens ? this.parser.parseInline(token.tokens) : false;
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
  return start > 0 ? [text.slice(0, start), text.slice(start)] : ["", text];
}

export function colouredDiff(diff: string): string {
  const colourOf = (line: string) =>
    /^(---|\+\+\+) /.test(line)
      ? chalk.bold
      : ({ "+": chalk.green, "-": chalk.red, "@": chalk.dim }[line.charAt(0)] ?? chalk.reset);
  const lines = plain(diff).trimEnd().split("\n");
  return lines.map((line) => colourOf(line)(line)).join("\n");
}

/** The first lines of a text, and how many more there are. */
export function excerpt(text: string, mostLines: number, mostColumns: number): string {
  const lines = text.trimEnd().split("\n");
  const shown = lines
    .slice(0, mostLines)
    .map((line) => (line.length > mostColumns ? `${line.slice(0, mostColumns)}…` : line));
  return plain(
    [...shown, ...(lines.length > mostLines ? [`… and ${lines.length - mostLines} more lines`] : [])].join("\n"),
  );
}

/** What a call is about, in a line: its command, path or address, and otherwise its arguments. */
export function describeCall(name: string, input: unknown): string {
  const given = new Map(Object.entries(input ?? {}));
  const telling = ["command", "pattern", "path", "url", "query", "subagent_type", "name"].find(
    (key) => typeof given.get(key) === "string",
  );
  const about = telling ? String(given.get(telling)) : given.size > 0 && name !== "todo" ? JSON.stringify(input) : "";
  return `${chalk.bold(plain(name))} ${excerpt(about.replace(/\s+/g, " "), 1, 200)}`;
}
