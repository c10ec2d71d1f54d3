import { messageOf } from "@bridge-harness/system";
import type { Link } from "../connection/link.ts";
import { Signal } from "../signal.ts";

/** What this process has yet to tell its agent, beside the result of its next tool call. */
export class Notices {
  readonly changed: Signal = new Signal();
  readonly #link: Link;
  readonly #texts = new Set<string>();

  constructor(link: Link) {
    this.#link = link;
  }

  add(text: string): void {
    this.#texts.add(text);
    this.changed.emit();
  }

  take(): string[] {
    const texts = [...this.#texts];
    this.#texts.clear();
    return texts;
  }

  /** For work that nobody waits for: the agent hears of a failure, unless it is only that the link is down. */
  inBackground(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (this.#link.broker) this.add(`Could not ${what}: ${messageOf(error)}`);
    });
  }
}
