import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "../events.ts";
import type { Editor } from "./editor.ts";
import type { Key } from "./keyboard.ts";
import type { Transcript } from "./transcript.ts";

export interface OpenQuestion extends Question {
  selected: number;
  /** The person has begun to write instead of answering. Keys are the prompt's until it is empty again. */
  writing: boolean;
  answer(index: number): void;
}

/** A question waits for this long a pause in the typing, so that a key meant for the prompt does not answer it. */
const pauseMs = 1500;
/** A longer detail goes into the transcript, where all of it can be scrolled to. */
const mostDetail = { lines: 12, characters: 800 };

/** The question that the person is being asked, if any. */
export class Dialog {
  open: OpenQuestion | undefined;
  readonly #editor: Editor;
  readonly #transcript: Transcript;
  readonly #redraw: () => void;

  constructor(editor: Editor, transcript: Transcript, redraw: () => void) {
    this.#editor = editor;
    this.#transcript = transcript;
    this.#redraw = redraw;
  }

  async ask({ detail = "", ...question }: Question, signal: AbortSignal): Promise<number> {
    while (this.#editor.text && Date.now() - this.#editor.lastKeyAt < pauseMs) await sleep(100, undefined, { signal });
    signal.throwIfAborted();
    const fits = detail.length <= mostDetail.characters && detail.split("\n").length <= mostDetail.lines;
    if (!fits) this.#transcript.report(detail);
    return new Promise<number>((answer, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      this.open = { ...question, detail: fits ? detail : "(shown in full above)", selected: 0, writing: false, answer };
      this.#redraw();
    }).finally(() => {
      this.open = undefined;
      this.#redraw();
    });
  }

  /** Whether the key was the question's. Words are not, so that "no" and Enter is never taken for the selected Yes. */
  press({ name, text, pasted }: Key): boolean {
    const { open } = this;
    if (!open || (open.writing && this.#editor.text)) return false;
    open.writing = false;
    const count = open.options.length;
    if (name === "up") open.selected = (open.selected + count - 1) % count;
    else if (name === "down" || name === "tab") open.selected = (open.selected + 1) % count;
    else if (name === "return") open.answer(open.selected);
    else if (!pasted && /^[1-9]$/.test(text) && Number(text) <= count) open.answer(Number(text) - 1);
    else if (text) open.writing = true;
    return !open.writing;
  }
}
