import { createHash } from "node:crypto";
import type { Line } from "./emulator.ts";
import { type Context, type Relay, readLine, unfinished } from "./relay-syntax.ts";

/** How often one request has been passed on, and how many of its copies have scrolled off since the last clear. */
interface Tally {
  passed: number;
  scrolledOff: number;
}

const remembered = 10_000;

/**
 * Finds the relay requests in a program's output. It counts the copies of each that a person would see,
 * so a redraw repeats nothing, while a line that is really printed twice is passed on twice.
 */
export class RelayReader {
  readonly #pass: (relay: Relay) => void;
  readonly #tallies = new Map<string, Tally>();
  /** The context at the top of the screen. */
  #context: Context = {};
  #lastScan = new Map<string, number>();
  /** Rows at which a prompt ended an unclosed fence or block. */
  #breaks: number[] = [];

  constructor(pass: (relay: Relay) => void) {
    this.#pass = pass;
  }

  scrolledOff(line: Line): void {
    const { relays, context } = this.#read(line, this.#context);
    this.#context = context;
    this.#breaks = this.#breaks.filter((row) => row > line.row);
    for (const relay of relays) {
      const tally = this.#tally(keyOf(relay));
      this.#passCopy(relay, tally, ++tally.scrolledOff);
    }
  }

  cleared(): void {
    this.#context = {};
    this.#breaks = [];
    for (const tally of this.#tallies.values()) tally.scrolledOff = 0;
  }

  /** Passes on what is unchanged since the last scan: a line that is still being streamed is not. */
  scan(lines: readonly Line[], cursorRow: number): void {
    const cursorLine = lines.findLast((line) => line.row <= cursorRow);
    // The cursor's line may be half printed. A block shows its own end; a relay line does not.
    const finished = lines.filter((line) => line !== cursorLine || !line.text.includes("@relay:"));
    const copies = new Map<string, number>();
    for (const relay of this.#readAll(finished).relays) {
      const key = keyOf(relay);
      const copy = (copies.get(key) ?? this.#tallies.get(key)?.scrolledOff ?? 0) + 1;
      copies.set(key, copy);
      if (copy <= (this.#lastScan.get(key) ?? 0)) this.#passCopy(relay, this.#tally(key), copy);
    }
    this.#lastScan = copies;
  }

  /** Passes on all that is left when the program has ended. */
  finish(lines: readonly Line[]): void {
    for (const line of lines) this.scrolledOff(line);
    for (const relay of unfinished(this.#context)) this.#pass(relay);
  }

  /** The program was given new input. What it left open ends here, and what it has erased may be said anew. */
  prompted(lines: readonly Line[], cursorRow: number, isFullScreen: boolean): void {
    const { relays, context } = this.#readAll(lines);
    if (context.fence || context.block !== undefined) this.#breaks.push(cursorRow);
    // A full-screen program keeps its own history, and may scroll an old line back into view.
    if (isFullScreen) return;
    const visible = relays.map(keyOf);
    for (const [key, tally] of this.#tallies) {
      tally.passed = Math.min(tally.passed, tally.scrolledOff + visible.filter((other) => other === key).length);
    }
  }

  #read(line: Line, context: Context): { relays: Relay[]; context: Context } {
    if (!this.#breaks.includes(line.row)) return readLine(line.text, context);
    const next = readLine(line.text, {});
    return { ...next, relays: [...unfinished(context), ...next.relays] };
  }

  #readAll(lines: readonly Line[]): { relays: Relay[]; context: Context } {
    let context = this.#context;
    const relays = lines.flatMap((line) => {
      const next = this.#read(line, context);
      context = next.context;
      return next.relays;
    });
    return { relays, context };
  }

  #passCopy(relay: Relay, tally: Tally, copy: number): void {
    if (copy <= tally.passed) return;
    tally.passed = copy;
    this.#pass(relay);
  }

  #tally(key: string): Tally {
    const tally = this.#tallies.get(key) ?? { passed: 0, scrolledOff: 0 };
    this.#tallies.delete(key);
    this.#tallies.set(key, tally);
    const [oldest] = this.#tallies.keys();
    if (oldest && this.#tallies.size > remembered) this.#tallies.delete(oldest);
    return tally;
  }
}

function keyOf(relay: Relay): string {
  return createHash("sha256").update(JSON.stringify(relay)).digest("base64");
}
