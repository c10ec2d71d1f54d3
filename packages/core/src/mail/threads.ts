import { BridgeError, quote } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import { findMessage } from "../history/history.ts";
import type { Member } from "../identity/member.ts";
import { idPattern } from "../protocol/ids.ts";
import { isRequest, type Message } from "../protocol/message.ts";

interface Unanswered {
  readonly ids: readonly string[];
  /** The thread of the latest that opened one or asked for something. */
  readonly thread?: string;
}

/** Which thread a message belongs to, and what it answers when it does not say. Models often leave `reply_to` out. */
export class Threads {
  readonly #member: Member;
  readonly #roots = new QuickLRU<string, string>({ maxSize: 1000 });
  readonly #bySender = new QuickLRU<string, Unanswered>({ maxSize: 1000 });

  constructor(member: Member) {
    this.#member = member;
  }

  /** Saves a reply the lookup of its thread. */
  know({ id, thread }: Message): void {
    this.#roots.set(id, thread ?? id);
  }

  heard(message: Message): void {
    const { id, from, to, thread } = message;
    this.know(message);
    if (to.type !== "agent") return;
    const before = this.#bySender.get(from.id);
    this.#bySender.set(from.id, {
      ids: [...(before?.ids.slice(-19).filter((other) => other !== id) ?? []), id],
      thread: !thread || isRequest(message) ? (thread ?? id) : before?.thread,
    });
  }

  async rootOf(id: string): Promise<string> {
    const known = this.#roots.get(id);
    if (known) return known;
    const page = idPattern.test(id) ? await this.#member.link.call((broker) => findMessage(broker, id)) : undefined;
    // A message that lies beyond a bounded scan gets the benefit of the doubt.
    if (page?.messages[0] || page?.next) return page.messages[0]?.thread ?? id;
    throw new BridgeError("UNKNOWN_MESSAGE", `no message ${quote(id)} to reply to. Check the id, or leave it out.`);
  }

  /** For a direct message to `peer` that names nothing that it replies to. */
  implied(peer: string, byModel = false): Pick<Message, "answers" | "thread" | "provisional"> {
    const { ids = [], thread } = this.#bySender.get(peer) ?? {};
    // Where turns are reported, "On it" is no answer, since the real one is sure to follow.
    if (this.#member.presence.condition.reportsTurns) return { answers: [], thread };
    return { answers: ids.length > 0 ? ids : undefined, thread, provisional: byModel || undefined };
  }

  /** A question answers nothing, so the request that it is `about` stays open. */
  ofQuestion(peer: string, about?: string, thread?: string): Pick<Message, "answers" | "thread" | "parts"> {
    const implied = this.implied(peer);
    const answers = implied.answers?.length === 0 ? [] : undefined;
    return about ? { answers, thread, parts: { about } } : { answers, thread: implied.thread };
  }

  sent(message: Message): void {
    const { to, replyTo, answers = [] } = message;
    this.know(message);
    const before = to.type === "agent" ? this.#bySender.get(to.id) : undefined;
    if (to.type !== "agent" || !before) return;
    const ids = before.ids.filter((id) => id !== replyTo && !answers.includes(id));
    if (ids.length > 0) this.#bySender.set(to.id, { ...before, ids });
    else this.#bySender.delete(to.id);
  }

  /** What is sent from now on no longer continues the threads that the last turn heard. */
  endTurn(): void {
    this.#bySender.clear();
  }
}
