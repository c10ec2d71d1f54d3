import type { Batch, TurnEnd } from "@bridge-harness/kit";
import { reportedFailure } from "./failure.ts";
import type { Transcript } from "./turn-transcript.ts";

/** What `AfterAgent` gives as the response of a turn that has none. */
const noResponse = "[no response text]";

/** One turn of Gemini CLI, and the mail that went into it and that it may still drop. */
export class Turn {
  readonly transcript: Transcript;
  /** The person's prompt began it. */
  readonly prompted: boolean;
  /** Reserved files that the model has been told of. */
  readonly warnedOf: Set<string> = new Set();
  /** How many subagents are running. */
  subagents = 0;
  /** Why the provider refused it, as the screen said. */
  refusal: TurnEnd | undefined;
  readonly #over = new AbortController();
  readonly #startedAt = Date.now();
  readonly #unconfirmed = new Set<Batch>();
  #mark: string;

  constructor(transcript: Transcript, prompt: string, prompted: boolean) {
    this.transcript = transcript;
    this.prompted = prompted;
    this.#mark = prompt;
  }

  get over(): AbortSignal {
    return this.#over.signal;
  }

  get hasUnconfirmed(): boolean {
    return this.#unconfirmed.size > 0;
  }

  add(batch: Batch): void {
    this.#unconfirmed.add(batch);
    this.#mark = batch.id;
  }

  /** Confirms the mail that the model has answered. */
  async catchUp(): Promise<void> {
    await this.transcript.catchUp();
    this.#confirm(({ id }) => this.transcript.hasAnswerTo(id));
  }

  /** Undefined unless the model had the last word. `response` is the hook's, which joins all that the turn said. */
  closingWords(response: string | undefined): string | undefined {
    if (this.transcript.exists) return this.transcript.closingWords;
    return response === noResponse ? undefined : response;
  }

  failure(): Promise<string | undefined> {
    return reportedFailure(this.#startedAt, this.#mark);
  }

  /** Ends the calls that still wait, confirms what stays in the conversation, and returns the mail that does not. */
  end(worked: boolean): Batch[] {
    this.#over.abort();
    this.#confirm(({ id }) => worked || this.transcript.holds(id));
    return [...this.#unconfirmed];
  }

  #confirm(hasEntered: (batch: Batch) => boolean): void {
    for (const batch of [...this.#unconfirmed].filter(hasEntered)) {
      this.#unconfirmed.delete(batch);
      batch.confirm().catch(console.error);
    }
  }
}
