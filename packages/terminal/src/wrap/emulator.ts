import xterm from "@xterm/headless";

/** A line as the program printed it, however many rows the terminal folded it into. */
export interface Line {
  readonly text: string;
  /** Its first row, counted from the start of the output. */
  readonly row: number;
}

export interface EmulatorEvents {
  /** A line has scrolled off the top, so it can no longer change. */
  scrolledOff?(line: Line): void;
  /** The whole screen was erased. Whatever was printed before may now be printed again. */
  cleared?(): void;
  /** The terminal's answer to a query by the program. */
  answered?(reply: string): void;
}

// Rows that scroll off are collected after each slice, so the scrollback need only hold one slice's worth.
const sliceBytes = 4096;

/** Turns a program's output into what a person would see. Its memory does not grow with the output. */
export class Emulator {
  title = "";
  readonly #terminal: xterm.Terminal;
  readonly #events: EmulatorEvents;
  #rowsGone = 0;
  #rowsCollected = 0;
  /** The start of a folded line whose end may still be on the screen. */
  #head: Line | undefined;

  constructor(columns: number, rows: number, events: EmulatorEvents = {}) {
    const terminal = new xterm.Terminal({
      cols: columns,
      rows,
      scrollback: sliceBytes,
      allowProposedApi: true,
      logLevel: "off",
    });
    this.#terminal = terminal;
    this.#events = events;
    terminal.onTitleChange((title) => {
      this.title = title;
    });
    terminal.onData((reply) => events.answered?.(reply));
    terminal.parser.registerCsiHandler({ final: "J" }, ([mode]) => {
      const { cursorX, cursorY } = terminal.buffer.active;
      if (mode === 2 || mode === 3 || (!mode && cursorX === 0 && cursorY === 0)) this.#clear(mode === 3);
      return false;
    });
    terminal.parser.registerEscHandler({ final: "c" }, () => {
      this.#clear(true);
      return false;
    });
  }

  get bracketsPastes(): boolean {
    return this.#terminal.modes.bracketedPasteMode;
  }

  get isFullScreen(): boolean {
    return this.#terminal.buffer.active.type === "alternate";
  }

  get cursorRow(): number {
    return this.#rowsGone + this.#terminal.buffer.active.cursorY;
  }

  /** Resolves once the bytes, and all before them, are on the screen. They may end in mid-character. */
  write(bytes: Uint8Array): Promise<void> {
    for (let start = 0; start < bytes.length; start += sliceBytes) {
      this.#terminal.write(bytes.subarray(start, start + sliceBytes), () => this.#dropScrollback());
    }
    return new Promise((resolve) => this.#terminal.write("", resolve));
  }

  resize(columns: number, rows: number): void {
    this.#terminal.resize(columns, rows);
    this.#dropScrollback();
  }

  rows(): string[] {
    const buffer = this.#terminal.buffer.active;
    const row = (y: number) => buffer.getLine(buffer.baseY + y)?.translateToString(true) ?? "";
    return Array.from({ length: this.#terminal.rows }, (_, y) => row(y));
  }

  /** The lines that have not scrolled off. */
  lines(): Line[] {
    const buffer = this.#terminal.buffer.active;
    const lines = this.#head && !this.isFullScreen ? [this.#head] : [];
    for (const [y, text] of this.rows().entries()) {
      const head = buffer.getLine(buffer.baseY + y)?.isWrapped ? lines.pop() : undefined;
      lines.push(extend(head, text, this.#rowsGone + y));
    }
    return lines;
  }

  #collect(): void {
    const buffer = this.#terminal.buffer.normal;
    while (this.#rowsCollected < buffer.baseY) {
      const text = buffer.getLine(this.#rowsCollected++)?.translateToString(true) ?? "";
      const line = extend(this.#head, text, this.#rowsGone++);
      this.#head = buffer.getLine(this.#rowsCollected)?.isWrapped ? line : undefined;
      if (!this.#head) this.#events.scrolledOff?.(line);
    }
  }

  #dropScrollback(): void {
    if (this.#terminal.buffer.normal.baseY === 0) return;
    this.#collect();
    this.#terminal.options.scrollback = 0;
    this.#terminal.options.scrollback = sliceBytes;
    this.#rowsCollected = 0;
  }

  #clear(withScrollback: boolean): void {
    if (this.isFullScreen) return;
    this.#collect();
    if (withScrollback) this.#rowsCollected = 0;
    this.#head = undefined;
    this.#events.cleared?.();
  }
}

/** Longer than any message can be, so a line that is cut here is still refused as too large. */
const longestLine = 4 * 1024 * 1024;

function extend(head: Line | undefined, text: string, row: number): Line {
  if (!head) return { text, row };
  return head.text.length > longestLine ? head : { text: head.text + text, row: head.row };
}
