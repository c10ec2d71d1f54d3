import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome, continueConversation } from "@bridge-harness/connect/internal";

export interface SuccessionOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly host: string;
  /** Names the running host, such as by its pid. */
  readonly key: string;
  /** How long a note lasts. It must be gone before another run of the host has the same key. */
  readonly lastsMs: number;
}

/**
 * Keeps an agent through `/clear` on a host that starts its plugin afresh for each conversation. One plugin leaves a
 * note of its conversation for the one that follows.
 */
export class Succession {
  readonly #options: SuccessionOptions;
  readonly #folder: string;
  readonly #note: string;

  constructor(options: SuccessionOptions) {
    this.#options = options;
    this.#folder = join(bridgeHome(options.env), "successions", options.host);
    this.#note = join(this.#folder, encodeURIComponent(options.key));
  }

  leaveNote(conversation: string): void {
    this.#inFolder(() => writeFileSync(this.#note, conversation));
  }

  /** Call before joining in a conversation that has no history. It continues the one in the note, if there is one, and is true if so. */
  follow(conversation: string): boolean {
    let isContinued = false;
    this.#inFolder(() => {
      const previous = existsSync(this.#note) && readFileSync(this.#note, "utf8");
      if (previous) continueConversation(this.#options.env, this.#options.host, previous, conversation);
      isContinued = Boolean(previous) && previous !== conversation;
    });
    return isContinued;
  }

  /** With a home that cannot be written to, each conversation is an agent of its own. */
  #inFolder(work: () => void): void {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      for (const name of readdirSync(this.#folder)) {
        const note = join(this.#folder, name);
        const writtenAt = statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (Date.now() - writtenAt > this.#options.lastsMs) rmSync(note, { force: true });
      }
      work();
    } catch (error) {
      if (!(error instanceof Error && "syscall" in error)) throw error;
    }
  }
}
