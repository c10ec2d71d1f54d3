import { messageOf } from "@bridge-harness/core";
import { hasCode, printable } from "@bridge-harness/system";

const retryMs = 1000;

let lastLogged = "";

/** To the link's log. A fault that repeats is written once. */
export function log(what: string, error: unknown): void {
  const line = printable(`could not ${what}: ${messageOf(error)}`);
  if (line !== lastLogged && !hasCode(error, "CLOSED")) console.error(`${new Date().toISOString()} ${line}`);
  lastLogged = line;
}

/** Work that is asked for often and runs one at a time. It runs again if asked meanwhile, and soon after it fails. */
export class Chore {
  readonly #what: string;
  readonly #work: () => Promise<void>;
  #running: Promise<void> | undefined;
  #isDue = false;
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(what: string, work: () => Promise<void>) {
    this.#what = what;
    this.#work = work;
  }

  now(): void {
    this.#isDue = true;
    this.#running ??= Promise.resolve().then(() => this.#run());
  }

  /** Lets what is not urgent ride with what is. */
  within(ms: number): void {
    if (!this.#isStopped) this.#timer ??= setTimeout(() => this.now(), ms);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  async #run(): Promise<void> {
    while (this.#isDue && !this.#isStopped) {
      this.#isDue = false;
      clearTimeout(this.#timer);
      this.#timer = undefined;
      try {
        await this.#work();
      } catch (error) {
        log(this.#what, error);
        this.#isDue = false;
        this.within(retryMs);
      }
    }
    this.#running = undefined;
  }
}
