import { printable } from "@bridge-harness/system";
import chalk from "chalk";

/** Text from a model, a file, a program or a peer, as it may be drawn. Everything that is drawn passes through this. */
export function plain(text: string): string {
  return printable(text).replaceAll("\r\n", "\n").replaceAll("\t", "    ");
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
