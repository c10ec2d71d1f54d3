import { BridgeError, countdown, messageOf } from "@bridge-harness/system";
import type { Attachments } from "../attachments/attachments.ts";
import type { Member } from "../identity/member.ts";
import { mostAsked } from "../limits.ts";
import type { Batch, Batches } from "../mail/batch.ts";
import { fitting } from "../mail/frame.ts";
import type { Outbox, Sent } from "../mail/outbox.ts";
import type { Message } from "../protocol/message.ts";
import { parseAddress } from "../protocol/names.ts";
import { type Asked, type AskOptions, askingRoom, askingSelf, defaultTimeoutMs, type Questions } from "./ask.ts";
import type { Stragglers } from "./stragglers.ts";

/** What came of the question to one of several. It has no `message` if that could not be sent. */
export interface AskedOfOne extends Omit<Asked, keyof Sent>, Partial<Sent> {
  /** The agent's name. */
  readonly to: string;
  readonly answer?: Message;
}

export interface AskedOfSeveral {
  /** In the order in which the agents were named, each once. */
  readonly asked: readonly AskedOfOne[];
  /** All answers, and the notices of failures. */
  readonly batch?: Batch;
}

interface Addressee {
  readonly name: string;
  readonly address: string;
}

interface Parts {
  readonly member: Member;
  readonly outbox: Outbox;
  readonly attachments: Attachments;
  readonly batches: Batches;
  readonly questions: Questions;
  readonly stragglers: Stragglers;
}

/** Puts one question to several agents. Each gets a message of its own, so none sees who else was asked or what they say. */
export class Panel {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A wrong address is an error, and nobody is asked. Whatever goes wrong with one agent after that is its outcome. */
  async ask(
    addresses: readonly string[],
    content: string,
    options: AskOptions & { readonly characters?: number },
  ): Promise<AskedOfSeveral> {
    const { attachments, questions, stragglers } = this.#parts;
    const { signal, characters } = options;
    const timeLeft = countdown(options.timeoutMs ?? defaultTimeoutMs);
    const agents = await this.#find(addresses);
    // A stream can be read only once, and all must get the same `git:diff`.
    const attach = options.attach && (await attachments.store(options.attach, { signal }));
    const each = { ...options, attach, characters: characters && Math.floor(characters / agents.length) };
    const settled = await Promise.allSettled(
      agents.map(({ address }) => questions.ask(address, content, { ...each, timeoutMs: timeLeft() })),
    );
    const refusals = settled.flatMap((result) => (result.status === "rejected" ? [result] : []));
    if (refusals.length === agents.length) throw refusals[0]?.reason;

    const held: Batch[] = [];
    const asked = settled.map((result, index): AskedOfOne => {
      const to = agents[index]?.name ?? "";
      if (result.status === "rejected") return { to, outcome: "failed", failure: messageOf(result.reason) };
      const { batch, ...rest } = result.value;
      if (signal?.aborted) {
        batch?.release();
        return { to, ...rest, outcome: "cancelled", failure: undefined };
      }
      if (batch) held.push(batch);
      return { to, ...rest, answer: rest.outcome === "answered" ? batch?.messages.at(-1) : undefined };
    });
    stragglers.gather(asked.flatMap(({ outcome, message }) => (outcome === "timeout" && message ? message.id : [])));
    return { asked, batch: this.#joined(held, characters, each.characters) };
  }

  async #find(addresses: readonly string[]): Promise<Addressee[]> {
    const { outbox, member } = this.#parts;
    if (addresses.length === 0 || addresses.length > mostAsked) {
      throw new BridgeError("INVALID_INPUT", `ask 1 to ${mostAsked} agents at once, and not ${addresses.length}.`);
    }
    const agents = new Map<string, Addressee>();
    for (const typed of addresses) {
      const to = await outbox.destinationOf(typed);
      if (to.type === "room") throw askingRoom();
      if (to.id === member.identity.profile.id) throw askingSelf();
      // A role may pick another holder the next time.
      agents.set(to.id, { name: to.name, address: parseAddress(typed).type === "role" ? `id:${to.id}` : typed });
    }
    return [...agents.values()];
  }

  /** If the answers do not fit whole, each is cut to its `share`, so that a long one crowds out no other. */
  #joined(held: readonly Batch[], whole = Infinity, share = Infinity): Batch | undefined {
    const messages = held.flatMap((batch) => batch.messages);
    const characters = fitting(messages, whole).length === messages.length ? whole : share;
    return this.#parts.batches.checkOut(messages, { fit: Infinity, characters });
  }
}
