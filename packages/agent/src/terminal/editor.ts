import type { History } from "./history.ts";
import type { Key } from "./keyboard.ts";

const characters = new Intl.Segmenter();

/** Where a key moves the cursor, from the text on each side of it. */
type Motion = (before: string, after: string) => number;

const left: Motion = (before) => characters.segment(before).containing(before.length - 1)?.index ?? 0;
const right: Motion = (before, after) => before.length + characterAt(after).length;
const wordLeft: Motion = (before) => {
  const words = before.trimEnd();
  return Math.max(words.lastIndexOf(" "), words.lastIndexOf("\n")) + 1;
};
const wordRight: Motion = (before, after) => before.length + (/^\s*\S*/.exec(after)?.[0].length ?? 0);
const lineStart: Motion = (before) => before.lastIndexOf("\n") + 1;
const lineEnd: Motion = (before, after) => before.length + after.search(/\n|$/);

const moves: Readonly<Record<string, Motion>> = {
  left,
  right,
  home: lineStart,
  end: lineEnd,
  "ctrl-b": left,
  "ctrl-f": right,
  "ctrl-a": lineStart,
  "ctrl-e": lineEnd,
  "alt-b": wordLeft,
  "alt-f": wordRight,
  "alt-left": wordLeft,
  "alt-right": wordRight,
  "ctrl-left": wordLeft,
  "ctrl-right": wordRight,
};
const deletions: Readonly<Record<string, Motion>> = {
  backspace: left,
  delete: right,
  "ctrl-d": right,
  "ctrl-w": wordLeft,
  "alt-backspace": wordLeft,
  "alt-d": wordRight,
  "ctrl-u": lineStart,
  "ctrl-k": lineEnd,
};

/** The first character as a person sees it, which may be several code points. */
export function characterAt(text: string): string {
  return characters.segment(text).containing(0)?.segment ?? "";
}

/** The prompt being typed, and those sent before. */
export class Editor {
  before = "";
  after = "";
  /** As `Date.now()`. */
  lastKeyAt = 0;
  /** How far back in the history it is, and the draft to come back to. */
  #browsing = { back: 0, draft: "" };
  readonly #history: History;

  constructor(history: History) {
    this.#history = history;
  }

  get text(): string {
    return this.before + this.after;
  }

  set(text: string, cursor: number = text.length): void {
    this.before = text.slice(0, cursor);
    this.after = text.slice(cursor);
  }

  /** Empties it. What it held can be had back with Up. */
  take(): string {
    const text = this.text.trim();
    this.#history.add(text);
    this.#browsing = { back: 0, draft: "" };
    this.set("");
    return text;
  }

  press({ name, text }: Key): void {
    const { before, after } = this;
    const [move, deletion] = [moves[name], deletions[name]];
    this.lastKeyAt = Date.now();
    if (move) this.set(this.text, move(before, after));
    else if (deletion) this.#deleteTo(deletion(before, after));
    else if (name === "up" || name === "ctrl-p") this.#up();
    else if (name === "down" || name === "ctrl-n") this.#down();
    else this.before += name === "enter" || name === "alt-return" ? "\n" : text;
  }

  #deleteTo(position: number): void {
    const { text, before } = this;
    this.before = text.slice(0, Math.min(position, before.length));
    this.after = text.slice(Math.max(position, before.length));
  }

  #up(): void {
    const start = lineStart(this.before, this.after);
    if (start === 0) this.#browse(1);
    else this.#enterLine(lineStart(this.before.slice(0, start - 1), ""));
  }

  #down(): void {
    const end = lineEnd(this.before, this.after);
    if (end === this.text.length) this.#browse(-1);
    else this.#enterLine(end + 1);
  }

  /** Moves to the line that begins at `start`, in the same column if the line is that long. */
  #enterLine(start: number): void {
    const { text, before, after } = this;
    const column = before.length - lineStart(before, after);
    const wanted = Math.min(start + column, lineEnd(text.slice(0, start), text.slice(start)));
    this.set(text, characters.segment(text).containing(wanted)?.index ?? wanted);
  }

  #browse(step: 1 | -1): void {
    const back = this.#browsing.back + step;
    const { prompts } = this.#history;
    if (back < 0 || back > prompts.length) return;
    this.#browsing = { back, draft: this.#browsing.back === 0 ? this.text : this.#browsing.draft };
    this.set(prompts[prompts.length - back] ?? this.#browsing.draft);
  }
}
