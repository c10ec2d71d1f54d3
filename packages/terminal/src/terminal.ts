/** What a terminal shows at one moment. */
export interface Screen {
  readonly title: string;
  /** The visible rows, top first, without colours. */
  readonly lines: readonly string[];
  /** False while keys would not reach this program alone: it is suspended, or tmux is in copy mode, say. */
  readonly acceptsKeys: boolean;
}

/** The terminal of a running program, seen from outside it. */
export interface Terminal {
  look(): Promise<Screen>;
  /** Pastes text, bracketed if the program asked for that. Control characters are never passed on. */
  paste(text: string): Promise<void>;
  pressEnter(): Promise<void>;
  pressBackspace(times: number): Promise<void>;
}

/** A terminal in which a host's turn can be stopped, and its dialog answered. */
export interface HostTerminal extends Terminal {
  pressEscape(): Promise<void>;
  /** Chooses a numbered line of a dialog. */
  pressDigit(digit: number): Promise<void>;
}

/** Text that cannot act as a key, end a bracketed paste or submit a line. */
export function withoutControls(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => (/\s/.test(control) ? " " : "\uFFFD"));
}

/** Only one digit is ever typed outside a paste. */
export function keyOf(digit: number): string {
  if (Number.isInteger(digit) && digit >= 1 && digit <= 9) return String(digit);
  throw new RangeError(`${digit} is not a digit from 1 to 9`);
}
