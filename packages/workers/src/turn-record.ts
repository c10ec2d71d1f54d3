import { randomUUID } from "node:crypto";
import type { RequestUsage, Turn, TurnResult, TurnUpdate, Usage } from "@bridge-harness/headless";
import type { Recorder } from "@bridge-harness/kit/transcript";

/** Passes one headless turn on to its agent's recorder, as it happens. */
export class TurnRecord {
  readonly #recorder: Recorder;
  readonly #requests = new Map<string, Usage>();
  /** Text comes in pieces. */
  #words = "";
  #hasSpoken = false;

  constructor(recorder: Recorder, prompt: string) {
    this.#recorder = recorder;
    recorder.record([{ type: "prompt", at: Date.now(), text: prompt }]);
  }

  /** The turn to give to the backend. */
  listenTo(turn: Turn): Turn {
    return {
      ...turn,
      onUpdate: (update) => {
        this.#update(update);
        turn.onUpdate(update);
      },
      onQuota: (quota) => this.#recorder.record([{ type: "quota", at: Date.now(), quota }]),
      onUsage: (request) => {
        this.#count(request);
        turn.onUsage?.(request);
      },
    };
  }

  #update(update: TurnUpdate): void {
    if (update.type === "text") this.#words += update.text;
    if (update.type !== "tool-start") return;
    this.#endWords();
    this.#recorder.record([{ type: "tool", at: Date.now(), name: update.name, input: update.input }]);
  }

  #count({ id = randomUUID(), ...request }: RequestUsage): void {
    this.#requests.set(id, request);
    this.#recorder.record([{ type: "request", id, at: Date.now(), ...request }]);
  }

  /** Resolves once the turn is counted, so that a spent budget holds the next. A turn that failed has no result. */
  async end(result: TurnResult | undefined): Promise<void> {
    if (!this.#hasSpoken) this.#words ||= result?.content ?? "";
    this.#endWords();
    if (result) this.#countRest(result);
    await this.#recorder.stored();
  }

  /** What the result has beyond the requests that were told of. With neither, the turn's figures are unknown. */
  #countRest({ model, usage }: TurnResult): void {
    const rest = (figure: keyof Usage): number =>
      Math.max(
        0,
        [...this.#requests.values()].reduce((left, request) => left - request[figure], usage[figure]),
      );
    const [inputTokens, outputTokens] = [rest("inputTokens"), rest("outputTokens")];
    if (inputTokens + outputTokens > 0) this.#count({ model, inputTokens, outputTokens });
    else if (this.#requests.size === 0)
      this.#recorder.record([{ type: "request", id: randomUUID(), at: Date.now(), model }]);
  }

  #endWords(): void {
    if (!this.#words) return;
    this.#recorder.record([{ type: "words", at: Date.now(), text: this.#words }]);
    this.#words = "";
    this.#hasSpoken = true;
  }
}
