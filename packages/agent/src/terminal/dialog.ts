import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "../events.ts";
import type { Editor } from "./editor.ts";
import type { Key } from "./keyboard.ts";
import type { Transcript } from "./transcript.ts";

export interface OpenQuestion extends Question {
  selected: number;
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
      this.open = { ...question, detail: fits ? detail : "(shown in full above)", selected: 0, answer };
      this.#redraw();
    }).finally(() => {
      this.open = undefined;
      this.#redraw();
    });
  }

  press({ name, text, pasted }: Key): void {
    const { open } = this;
    if (!open || pasted) return;
    const count = open.options.length;
    if (name === "up") open.selected = (open.selected + count - 1) % count;
    else if (name === "down" || name === "tab") open.selected = (open.selected + 1) % count;
    else if (name === "return") open.answer(open.selected);
    else if (/^[1-9]$/.test(text) && Number(text) <= count) open.answer(Number(text) - 1);
  }
}
