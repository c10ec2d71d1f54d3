import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Message, messageOf, splitSilence } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Log } from "./log.ts";

const returned = z.object({ returned: z.string() });

/** A message that started a turn, as it stood when the turn began. */
export interface Served {
  readonly message: Message;
  readonly startedAt: number;
  /** It came of something that the worker sent. Answering it would start a loop. */
  readonly isResponse: boolean;
}

/** Sends a worker's final answer to ordinary mail. A request is left to the core, which ends it with the turn. */
export class Replies {
  readonly #agent: Agent;
  readonly #log: Log;
  readonly #stopped: AbortSignal;
  /** Ordinary mail for which the worker made a request of its own. It gets the answer that this leads to as well. */
  #owed: Served[] = [];

  constructor(agent: Agent, log: Log, stopped: AbortSignal) {
    this.#agent = agent;
    this.#log = log;
    this.#stopped = stopped;
  }

  begin(message: Message): Served {
    const { kind, ending, parts } = message;
    // The board takes the final answer of a task's turn for its result.
    const isOfBoard = parts?.tasks !== undefined;
    const isResponse =
      kind === "notice" || isOfBoard || ending !== undefined || this.#agent.awaited.comesOfRequest(message);
    return { message, startedAt: Date.now(), isResponse };
  }

  /** Call before the turn's mail is confirmed, so that a crash loses no answer. */
  async answer(served: Served, answer: string): Promise<void> {
    const { words } = splitSilence(answer);
    const waits = this.#waits(served, served.message);
    for (const message of this.#recipients(served)) {
      if (words) await this.#send(message, words);
      // Nothing else would end a question that has no record.
      else if (message.kind === "question" && !waits) await this.#send(message, "The worker had nothing to say.");
    }
    if (waits && isOrdinary(served)) this.#owed.push(served);
  }

  /** A request whose answer was cut fails, so a sender on this bridge gets the part as quiet mail. True if it does. */
  async keepPart({ message, isResponse }: Served, part: string): Promise<boolean> {
    if (!part.trim() || isResponse || !message.expectsReply || message.origin) return false;
    try {
      await this.#agent.send(`id:${message.from.id}`, part, { wake: false });
      return true;
    } catch (error) {
      this.#log(`cannot send a cut answer to ${message.from.name}: ${messageOf(error)}`);
      return false;
    }
  }

  /** Tells the senders why there is no answer. */
  async return(served: Served, cause: string): Promise<void> {
    for (const message of this.#recipients(served)) {
      // Two failing workers would otherwise return each other's returns.
      if (returned.safeParse(message.data).success) continue;
      this.#log(`returned message ${message.id}`);
      await this.#send(message, `Your message was not answered. ${cause}`, { returned: message.id });
    }
  }

  #recipients(served: Served): Message[] {
    if (!served.isResponse) return isOrdinary(served) ? [served.message] : [];
    const due = this.#owed.filter((owed) => !this.#waits(owed, served.message));
    this.#owed = this.#owed.filter((owed) => !due.includes(owed));
    return due.map(({ message }) => message);
  }

  #waits({ startedAt }: Served, inThisTurn: Message): boolean {
    return this.#agent.awaited.waitsSince(startedAt, inThisTurn);
  }

  /** The turn is paid for, so only a reply that can never be sent is given up. */
  async #send(message: Message, text: string, data?: unknown): Promise<void> {
    // The share withholds these, unless the person lets that colleague have closing words.
    const ending = message.origin?.kind === "member" ? "closing-words" : undefined;
    for (let content = text; ; ) {
      try {
        await this.#agent.reply(message, content, { data, ending });
        return;
      } catch (error) {
        this.#log(`cannot reply to ${message.from.name}: ${messageOf(error)}`);
        if (hasCode(error, "BROKER_UNREACHABLE")) await sleep(1000, undefined, { signal: this.#stopped });
        else if (hasCode(error, "MESSAGE_TOO_LARGE") && content.length > 200) {
          content = `${content.slice(0, content.length / 2)}\n[Cut: the whole answer passed limits.messageBytes.]`;
        } else if (hasCode(error, "UNKNOWN_RECIPIENT") || hasCode(error, "MAILBOX_FULL")) return;
        else throw error;
      }
    }
  }
}

function isOrdinary({ message, isResponse }: Served): boolean {
  return !isResponse && !message.expectsReply;
}
