import { Backoff, hasCode } from "@bridge-harness/system";

/** Waiting mends none of these. It may mend any other refusal: an outage, a full disk, a full mailbox. */
const hopeless = ["CLOSED", "INVALID_INPUT", "MESSAGE_TOO_LARGE", "UNKNOWN_RECIPIENT", "UNSUPPORTED_VERSION"];

export const isHopeless = (error: unknown): boolean => hopeless.some((code) => hasCode(error, code));

/** Writes that no caller could repeat. Each is tried again until it is stored, and keeps no process alive. */
export class Retries {
  readonly #waiting = new Set<() => void>();

  /** `write` must be safe to repeat. The result is that of its first try. */
  keep(write: () => Promise<unknown>, backoff: Backoff = new Backoff(250, 5000)): Promise<unknown> {
    const attempt = write();
    attempt.catch((error: unknown) => {
      if (isHopeless(error)) return;
      const again = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(again);
        void this.keep(write, backoff);
      };
      const timer = setTimeout(again, backoff.next()).unref();
      this.#waiting.add(again);
    });
    return attempt;
  }

  /** Starts the next try of each now. */
  hurry(): void {
    for (const again of [...this.#waiting]) again();
  }
}
