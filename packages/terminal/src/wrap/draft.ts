// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys are control characters
const escapeSequence = /\x1b(?:\[M.{3}|\[[0-?]*[ -/]*[@-~]|[\]P_^].*?(?:\x07|\x1b\\)|O.|[^\x1b])/su;
const key = new RegExp(`${escapeSequence.source}|.`, "gsu");

// Each key also as the kitty keyboard protocol sends it.
const submits = /^(?:[\r\n]|\x1b\[13u)$/;
const discards = /^(?:[\x03\x15]|\x1b\[(?:99|117);5u)$/;
const erases = /^(?:[\x7f\b]|\x1b\[127u)$/;
/** Esc, Ctrl-L, and what a terminal sends by itself: focus, the mouse, and answers to queries. */
const changesNothing = /^(?:\x0c|\x1b(?:|\[27u|[\]P_^].+|\[(?:[IO]|M...|[<?>=].*|[\d;]*[Rnt])))$/su;

/** Tells from the person's keys whether they have something half typed. In doubt, they have. */
export class Draft {
  /** Infinite after a key whose effect only the program knows, such as Up or Tab. */
  #length = 0;
  #pasting = false;
  #last = "";

  get exists(): boolean {
    return this.#length > 0;
  }

  /** Returns whether the keys submitted a line. */
  typed(keys: string): boolean {
    let submitted = false;
    for (const [pressed] of keys.matchAll(key)) {
      if (pressed === "\x1b[200~" || pressed === "\x1b[201~") this.#pasting = pressed === "\x1b[200~";
      else if (this.#pasting || /^\P{Cc}$/u.test(pressed)) this.#length++;
      // In most programs a backslash before Enter continues the line.
      else if (submits.test(pressed) && this.#last !== "\\") {
        this.#length = 0;
        submitted = true;
      } else if (discards.test(pressed)) this.#length = 0;
      else if (erases.test(pressed)) this.#length = Math.max(this.#length - 1, 0);
      else if (!changesNothing.test(pressed)) this.#length = Number.POSITIVE_INFINITY;
      this.#last = pressed;
    }
    return submitted;
  }
}
