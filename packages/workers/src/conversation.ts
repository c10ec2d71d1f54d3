import { BridgeError } from "@bridge-harness/core";
import { withoutSecrets } from "@bridge-harness/core/guards";
import type { Environment, Headless, TurnResult, Usage } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { readStored, writeStored } from "./stored.ts";
import { runTurn, type TurnOptions } from "./turn.ts";

export type ConversationOptions = Omit<TurnOptions, "prompt" | "conversation">;

export interface Exchange {
  readonly prompt: string;
  readonly answer: string;
}

interface Saved {
  readonly backend: string;
  readonly state?: string;
  readonly usage: Usage;
  readonly recent: readonly Exchange[];
}

const saved = z.object({
  backend: z.string(),
  state: z.optional(z.string()),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
  recent: z.array(z.object({ prompt: z.string(), answer: z.string() })),
});
const recentCharacters = 1_000_000;

export function readConversation(file: string): Promise<Saved | undefined> {
  return readStored(file, saved);
}

/** A conversation with one backend that outlasts the process. It is saved after each turn that succeeds. */
export class Conversation {
  readonly #backend: Headless;
  readonly #file: string;
  #saved: Saved;
  #busy = false;

  private constructor(backend: Headless, file: string, initial: Saved) {
    this.#backend = backend;
    this.#file = file;
    this.#saved = initial;
  }

  /** Resumes what `file` holds, or starts there. Another backend's conversation is refused and left as it is. */
  static async open(backend: Headless, file: string): Promise<Conversation> {
    const found = await readConversation(file);
    if (found && found.backend !== backend.name) {
      const cause = `${file} holds a conversation with ${found.backend}, which ${backend.name} cannot resume`;
      throw new BridgeError("WRONG_BACKEND", `${cause}. Use ${found.backend}, or start a new conversation.`);
    }
    const initial = found ?? { backend: backend.name, usage: { inputTokens: 0, outputTokens: 0 }, recent: [] };
    return new Conversation(backend, file, initial);
  }

  /** Of all turns so far. */
  get usage(): Usage {
    return this.#saved.usage;
  }

  /** The latest exchanges, oldest first, for showing. The model's memory is the backend's own. */
  get recent(): readonly Exchange[] {
    return this.#saved.recent;
  }

  /** The backend's own, which resumes it. */
  get state(): string | undefined {
    return this.#saved.state;
  }

  /** Saves a state that the backend reached in mid-turn or between turns. It stands even if that turn then fails. */
  async keep(state: string, env: Environment): Promise<void> {
    const next = { ...this.#saved, state: withoutSecrets(state, env) };
    await writeStored(this.#file, next);
    this.#saved = next;
  }

  /** The next turn resumes nothing. The count of tokens stays. */
  beginAnew(): void {
    this.#saved = { ...this.#saved, state: undefined };
  }

  /** Adds tokens that were spent outside this conversation, on its budget. */
  async count(usage: Usage): Promise<void> {
    this.#saved = { ...this.#saved, usage: sum(this.#saved.usage, usage) };
    await this.save();
  }

  /** Makes a conversation that has had no turn yet resumable too. */
  save(): Promise<void> {
    return writeStored(this.#file, this.#saved);
  }

  async prompt(prompt: string, options: ConversationOptions): Promise<Omit<TurnResult, "state">> {
    if (this.#busy) throw new BridgeError("BUSY", "this conversation is in a turn. Wait for it, or cancel it.");
    this.#busy = true;
    try {
      const { backend, usage, recent } = this.#saved;
      const conversation = { state: this.#saved.state, recent };
      const { state, ...result } = await runTurn(this.#backend, { ...options, prompt, conversation });
      const exchange = {
        prompt: withoutSecrets(prompt, options.env),
        answer: withoutSecrets(result.content, options.env),
      };
      const next = {
        backend,
        state,
        usage: sum(usage, result.usage),
        recent: latest([...recent, exchange]),
      };
      await writeStored(this.#file, next);
      this.#saved = next;
      return result;
    } finally {
      this.#busy = false;
    }
  }
}

function sum(one: Usage, other: Usage): Usage {
  return { inputTokens: one.inputTokens + other.inputTokens, outputTokens: one.outputTokens + other.outputTokens };
}

function latest(exchanges: readonly Exchange[]): Exchange[] {
  let room = recentCharacters;
  const tooOld = exchanges.findLastIndex(({ prompt, answer }) => {
    room -= prompt.length + answer.length;
    return room < 0;
  });
  return exchanges.slice(tooOld + 1);
}
