import type { TurnEnd } from "@bridge-harness/kit";
import type { HostError, MessageInfo, Part } from "./host.ts";

/** Gathers how one session's turn ends, which OpenCode spreads over several events. */
export class Turn {
  /** False until OpenCode has started to work on the prompt. */
  isRunning = false;
  /** A prompt or mail began it, and not `/compact`. */
  isPrompted = false;
  /** The model's latest message. */
  #answer: MessageInfo | undefined;
  readonly #texts = new Map<string, string>();
  #error: HostError | undefined;
  #isWindingUp = false;

  updated(message: MessageInfo): void {
    // Ids grow with time.
    if (message.role !== "assistant" || message.id < (this.#answer?.id ?? "")) return;
    if (message.id !== this.#answer?.id) {
      this.#error = undefined;
      // A summary is the work of a compaction, and no answer.
      if (!message.summary) this.#texts.clear();
    }
    this.#answer = message;
    this.#error = message.error ?? this.#error;
  }

  wrote({ id, messageID, type, text = "" }: Part): void {
    if (type === "text" && messageID === this.#answer?.id && !this.#answer.summary) this.#texts.set(id, text);
  }

  failed(error: HostError): void {
    this.#error = error;
  }

  /**
   * Call when OpenCode says that it is idle. After an error in a model request it says so twice, and a prompt that came
   * between the two would never be answered.
   */
  endsNow(): boolean {
    const isEarly = this.#error && this.#answer && !this.#answer.time.completed && !this.#isWindingUp;
    this.#isWindingUp = true;
    return !isEarly;
  }

  get ending(): TurnEnd | "interrupted" {
    if (!this.#error) return { words: [...this.#texts.values()].join("\n") };
    const { name, data } = this.#error;
    if (name === "MessageAbortedError") return "interrupted";
    return { failure: `${data?.statusCode ?? ""} ${data?.message ?? name}` };
  }
}
