import { stripVTControlCharacters } from "node:util";
import type { Message } from "@bridge-harness/core";
import type { Exchange } from "@bridge-harness/workers";
import chalk from "chalk";
import type { AgentEvent } from "../events.ts";
import { colouredDiff, describeCall, excerpt, plain } from "./format.ts";
import { markdown, splitBlocks } from "./markdown.ts";

/** A finished piece of the transcript, ready to draw. */
export interface Entry {
  /** Stands in the margin. An entry without one belongs to the one before. */
  readonly mark?: string;
  readonly text: string;
}

const shownLines = { diff: 40, result: 4, progress: 5, mail: 12, replayed: 6 };
const shownColumns = 200;

/** What has been said and done. Entries never change, so the terminal's own scrollback holds them. */
export class Transcript {
  readonly entries: Entry[] = [];
  /** The last lines that the running call printed. */
  progress: readonly string[] = [];
  #answer = "";
  #thought = "";
  #answering = false;
  readonly #redraw: () => void;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  record(event: AgentEvent): void {
    if (event.type === "thought") this.#thought += event.text;
    if (event.type === "text") this.#answer += event.text;
    if (event.type === "notice") this.note(event.text);
    if (event.type === "tool-start") this.#add(chalk.green("●"), describeCall(event.name, event.input));
    if (event.type === "tool-diff")
      this.diff(event.asking ? event.text : excerpt(event.text, shownLines.diff, shownColumns));
    if (event.type === "tool-progress") {
      this.progress = [...this.progress, printed(event.text, 1)].slice(-shownLines.progress);
    }
    if (event.type === "tool-end") {
      this.progress = [];
      this.#add(undefined, (event.failed ? chalk.red : chalk.dim)(printed(event.text, shownLines.result)));
    }
    this.#redraw();
  }

  /** Moves the complete blocks of a streaming answer into the entries, and gives the rest. */
  streaming(): Entry | undefined {
    if (!this.#answer.trim())
      return this.#thought
        ? { mark: chalk.dim("∴"), text: chalk.dim.italic(plain(this.#thought.slice(-1000).trim())) }
        : undefined;
    const [complete, growing] = splitBlocks(this.#answer);
    this.#settle(complete);
    this.#answer = growing;
    return this.#answerEntry(growing);
  }

  endAnswer(): void {
    this.#settle(this.#answer);
    this.#answer = "";
    this.#answering = false;
  }

  welcome(folder: string): void {
    this.#add(
      chalk.cyan("◆"),
      `${chalk.bold("bridge-harness agent")} in ${plain(folder)}\n${chalk.dim("/help lists the commands and keys.")}`,
    );
  }

  prompt(text: string): void {
    this.#add(chalk.cyan(">"), chalk.cyan(plain(text)));
  }

  mail(messages: readonly Message[]): void {
    for (const { from, content } of messages) {
      this.#add(
        chalk.magenta("✉"),
        `${chalk.magenta(`Mail from ${plain(from.name)}`)}\n${excerpt(content, shownLines.mail, 2000)}`,
      );
    }
  }

  replay(exchanges: readonly Exchange[]): void {
    for (const { prompt, answer } of exchanges) {
      this.prompt(excerpt(prompt, shownLines.replayed, shownColumns));
      this.#answer = answer;
      this.endAnswer();
    }
  }

  report(text: string): void {
    this.#add(undefined, plain(text).trimEnd());
  }

  diff(diff: string): void {
    this.#add(undefined, colouredDiff(diff));
  }

  note(text: string): void {
    if (text) this.#add(chalk.yellow("!"), chalk.yellow(plain(text)));
  }

  error(text: string): void {
    this.#add(chalk.red("✗"), chalk.red(plain(text)));
  }

  #add(mark: string | undefined, text: string): void {
    this.endAnswer();
    if (text) this.entries.push({ mark, text });
    this.#redraw();
  }

  #settle(text: string): void {
    if (this.#thought.trim())
      this.entries.push({ mark: chalk.dim("∴"), text: chalk.dim.italic(excerpt(this.#thought, 3, shownColumns)) });
    this.#thought = "";
    if (!text.trim()) return;
    this.entries.push(this.#answerEntry(text));
    this.#answering = true;
  }

  #answerEntry(text: string): Entry {
    return { mark: this.#answering ? " " : "●", text: markdown(text) };
  }
}

/** A program's colours are dropped, where other text's control characters are shown. */
function printed(text: string, lines: number): string {
  return excerpt(stripVTControlCharacters(text), lines, shownColumns);
}
