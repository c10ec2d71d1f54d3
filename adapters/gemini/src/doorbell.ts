import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@bridge-harness/core";
import { poll } from "@bridge-harness/system";
import { type AttachedTerminal, attachTerminal, type Screen } from "@bridge-harness/terminal";
import { doorbell, type Reading, readScreen } from "./screen.ts";

const noTerminal =
  "it runs outside tmux and `bridge-harness wrap`, so it gets mail only mid-turn or with its next prompt";

/** Gemini CLI takes an Enter that comes right after a paste for a line break. */
const pasteSettlesMs = 100;
/** On a loaded machine it can do so later too. Enter is then repeated, with the same checks. */
const mostEnters = 4;
/** A look starts programs, so the last one begins as long before the end of that pause as the first took, or this. */
const mostLeadMs = 30;
const enterTimeoutMs = 1000;
const echoTimeoutMs = 10_000;
/** Esc can go to a list of suggestions, shell mode or vim's insert mode first. */
const mostEscapes = 3;
/** Two in quick succession would erase the draft. */
const betweenEscapesMs = 2000;

/**
 * Starts a turn by typing into Gemini CLI's terminal. Unguarded, Enter would approve an open dialog,
 * submit the person's draft or run a shell command, so the screen is checked before each step.
 */
export class Doorbell {
  #terminal: Promise<AttachedTerminal | undefined> | undefined;
  #hasTerminal = false;
  /** A doorbell of ours may be in the input line. It is stray if a turn began without it. */
  #pasted: "wanted" | "stray" | undefined;

  /** A one-off run is never typed to: the keys would go to the shell that started it. */
  constructor(isOneOff: boolean) {
    if (isOneOff) this.#terminal = Promise.resolve(undefined);
  }

  /** Known after the first look. */
  get hasTerminal(): boolean {
    return this.#hasTerminal;
  }

  async look(): Promise<Reading> {
    try {
      this.#terminal ??= attachTerminal(process.ppid, process.env);
      const terminal = await this.#terminal;
      if (!terminal) return { obstacle: noTerminal };
      this.#hasTerminal = true;
      const { holdsDoorbell, ...reading } = readScreen(await terminal.look());
      // Only a doorbell that we left there is ours to submit or erase.
      if (!holdsDoorbell || !this.#pasted) return reading;
      if (this.#pasted === "wanted") return reading.status === "idle" ? { status: "idle", holdsDoorbell } : reading;
      this.#pasted = undefined;
      await terminal.pressBackspace(doorbell.length + mostEnters);
      return reading;
    } catch (error) {
      if (!this.#hasTerminal) this.#terminal = undefined;
      return { obstacle: `its terminal cannot be read: ${messageOf(error)}` };
    }
  }

  /** Resolves to false if the screen forbade it. */
  async ring(): Promise<boolean> {
    const started = performance.now();
    const before = await this.look();
    const leadMs = Math.min(performance.now() - started, mostLeadMs);
    const terminal = await this.#terminal;
    if (!terminal || !isClear(before)) return false;
    if (!before.holdsDoorbell) {
      this.#pasted = "wanted";
      await terminal.paste(doorbell);
      if (!(await echoed(terminal))) return false;
      const [last] = await Promise.all([sleep(pasteSettlesMs - leadMs).then(() => this.look()), sleep(pasteSettlesMs)]);
      if (!last.holdsDoorbell) return false;
    }
    for (let enters = 1; enters <= mostEnters; enters++) {
      await terminal.pressEnter();
      await poll(() => this.#pasted !== "wanted", { withinMs: enterTimeoutMs, everyMs: 25 });
      if (this.#pasted !== "wanted" || !(await this.look()).holdsDoorbell) break;
    }
    return true;
  }

  /** Presses Esc, only while a turn runs. That declines an open dialog, and leaves a draft as it is. */
  async stopTurn(): Promise<void> {
    const terminal = await this.#terminal;
    if (!terminal) throw new Error("it runs outside tmux and `bridge-harness wrap`. Stop it where it runs");
    for (let escapes = 0; escapes < mostEscapes; escapes++) {
      const { status, obstacle } = await this.look();
      if (status === "idle") return;
      if (obstacle) throw new Error(obstacle);
      await terminal.pressEscape();
      const isIdle = async (): Promise<boolean> => readScreen(await terminal.glance()).status === "idle";
      if (await poll(isIdle, { withinMs: betweenEscapesMs, everyMs: 100 })) return;
    }
  }

  /** Presses one key, only while a dialog shows `sign`, and waits for that to go. False if it was gone already. */
  async answerDialog(sign: string, key: number | "escape"): Promise<boolean> {
    const terminal = await this.#terminal;
    const isShown = (screen: Screen): boolean =>
      readScreen(screen).status === "waiting" && screen.lines.some((line) => line.replace(/ +/g, " ").includes(sign));
    const screen = await terminal?.look();
    if (!terminal || !screen || readScreen(screen).status !== "waiting") return false;
    const { obstacle = isShown(screen) ? undefined : "its screen shows something else" } = readScreen(screen);
    if (obstacle) throw new Error(obstacle);
    await (key === "escape" ? terminal.pressEscape() : terminal.pressDigit(key));
    if (await poll(async () => !isShown(await terminal.glance()), { withinMs: echoTimeoutMs })) return true;
    throw new Error("Gemini CLI has not taken the key");
  }

  /** The doorbell has been submitted. */
  answered(): void {
    this.#pasted = undefined;
  }

  /** The person's own prompt came first. What we pasted just behind it is erased at the next look. */
  overtaken(): void {
    this.#pasted &&= "stray";
  }
}

async function echoed(terminal: AttachedTerminal): Promise<boolean> {
  const started = performance.now();
  for (let waited = 0; waited < echoTimeoutMs; waited = performance.now() - started) {
    await sleep(waited / 20);
    const reading = readScreen(await terminal.glance());
    if (reading.holdsDoorbell) return true;
    if (!isClear(reading)) return false;
  }
  return false;
}

function isClear({ status, obstacle }: Reading): boolean {
  return status === "idle" && !obstacle;
}
