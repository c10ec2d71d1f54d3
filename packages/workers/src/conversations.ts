import type { Headless, TurnResult, Usage } from "@bridge-harness/headless";
import { messageOf } from "@bridge-harness/system";
import { Conversation, type ConversationOptions } from "./conversation.ts";
import { runTurn } from "./turn.ts";

/** Which of a worker's conversations a turn goes on with. A review has none: it sees the change and nothing else. */
export type Seat = { readonly outsider?: string } | "apart";

const lostNews = "[Your earlier conversation could not be opened, so this is a new one. Say so if you answer.]";

/** A worker's own conversation, which counts the tokens of all, and one for each colleague and outside context. */
export class Conversations {
  readonly #backend: Headless;
  readonly #fileOf: (outsider?: string) => string;
  readonly #own: Conversation;

  private constructor(backend: Headless, fileOf: (outsider?: string) => string, own: Conversation) {
    this.#backend = backend;
    this.#fileOf = fileOf;
    this.#own = own;
  }

  static async open(backend: Headless, fileOf: (outsider?: string) => string): Promise<Conversations> {
    return new Conversations(backend, fileOf, await Conversation.open(backend, fileOf()));
  }

  get usage(): Usage {
    return this.#own.usage;
  }

  get offersTools(): boolean {
    return this.#backend.offersTools === true;
  }

  get onlyFull(): boolean {
    return this.#backend.onlyFull === true;
  }

  async prompt(seat: Seat, prompt: string, options: ConversationOptions): Promise<Omit<TurnResult, "state">> {
    if (seat !== "apart" && seat.outsider === undefined) return this.#goOn(this.#own, prompt, options);
    const result =
      seat === "apart"
        ? await runTurn(this.#backend, { ...options, prompt })
        : await this.#goOn(await Conversation.open(this.#backend, this.#fileOf(seat.outsider)), prompt, options);
    await this.#own.count(result.usage);
    return result;
  }

  async #goOn(
    conversation: Conversation,
    prompt: string,
    options: ConversationOptions,
  ): Promise<Omit<TurnResult, "state">> {
    try {
      return await conversation.prompt(prompt, options);
    } catch (error) {
      if (!conversation.state || !this.#backend.lostConversation?.test(messageOf(error))) throw error;
      conversation.beginAnew();
      return conversation.prompt(`${lostNews}\n\n${prompt}`, options);
    }
  }
}
