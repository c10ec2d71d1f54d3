import { hasCode, messageOf, quote } from "@bridge-harness/system";
import type { Lineage } from "../brakes/lineage.ts";
import type { Broker } from "../broker.ts";
import { isHopeless, Retries } from "../connection/retries.ts";
import type { Member } from "../identity/member.ts";
import { personHost } from "../identity/person.ts";
import { sendNotice } from "../mail/notice.ts";
import type { Outbox } from "../mail/outbox.ts";
import {
  about,
  describeEnding,
  endingId,
  endUnanswered,
  failedRequests,
  keyOf,
  type OpenRequest,
  openRequests,
  recordOf,
} from "../mail/request-records.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Cause, Message } from "../protocol/message.ts";
import { splitSilence } from "../protocol/silence.ts";

/** Runs work after all earlier work on the same record. */
type InOrder = (work: () => Promise<void>) => Promise<void>;

/** How a turn ended that left a request without a reply. */
export interface Closing {
  /** Absent if the host did not report them. */
  readonly words?: string;
  /** Why the words may not be for the requester's eyes. */
  readonly withheld?: "prompted" | "shared";
}

interface Ending extends Closing {
  readonly lastSent?: string;
  /** Of one sender's requests that end together, only the last and the questions carry the ending's text. */
  readonly isLast: boolean;
}

const withheldBecause = {
  prompted: "Its person had a part in that turn, so its closing words are not passed on. Ask again if you need them",
  shared: "That turn served several senders, so its closing words are not passed on. Ask again if you need them",
};

/** Sends the endings of the requests that this agent had in hand. */
export class Endings {
  readonly #member: Member;
  readonly #outbox: Outbox;
  readonly #lineage: Lineage;
  readonly #retries = new Retries();

  constructor(member: Member, outbox: Outbox, lineage: Lineage) {
    this.#member = member;
    this.#outbox = outbox;
    this.#lineage = lineage;
  }

  turnEnded(): void {
    if (this.#member.presence.condition.reportsTurns) this.#outbox.threads.endTurn();
  }

  /** Tries again now to store the endings that were refused. */
  hurry(): void {
    this.#retries.hurry();
  }

  fail(request: Message, cause: string, inOrder: InOrder): void {
    this.#persist(inOrder, async () => {
      const record = await this.#recordFor(request);
      if (record) await this.#unanswered(request, record, "failed", cause);
    });
  }

  close(request: Message, ending: Ending, inOrder: InOrder): void {
    const cause = this.#lineage.answering(request) ?? this.#lineage.cause;
    this.#persist(inOrder, () => this.#close(request, ending, { ...cause, job: undefined }));
  }

  async #close(request: Message, { words, withheld, lastSent, isLast }: Ending, cause: Cause): Promise<void> {
    const { link } = this.#member;
    const isQuestion = request.kind === "question";
    const said = splitSilence(words ?? "");
    const shown = withheld ? undefined : said.words;
    const isSilent = said.isSilent && !shown;
    const answer = shown || (isQuestion ? lastSent : undefined);
    const record = await this.#recordFor(request);
    if (!record) return answer && isLast ? this.#answerLate(request, answer, cause) : undefined;
    // Someone is waiting for the answer to a question, so that never ends in silence. Nor does a person's request.
    if (!isQuestion && ((isSilent && request.from.host !== personHost) || !isLast)) {
      const stop = toEntry({ kind: "release", id: endingId(request.id), question: request.id });
      await link.call((broker) => broker.mail.append(stop, [request.from.id]));
    } else if (answer) await this.#sendWords(request, answer, cause, { id: endingId(request.id) });
    else {
      const why = withheld && words && !isSilent ? `. ${withheldBecause[withheld]}` : "";
      return this.#unanswered(request, record, "no-answer", `ended its turn without a reply${why}`);
    }
    await link.call((broker) => openRequests.put(broker, keyOf(request), undefined));
  }

  /** The sender was told of a failure, and the request was worked on after all. */
  async #answerLate(request: Message, words: string, cause: Cause): Promise<void> {
    const { link } = this.#member;
    if (!(await link.call((broker) => failedRequests.find(broker, keyOf(request))))) return;
    await this.#sendWords(request, words, cause, { id: derivedId("late", request.id), late: true });
    await link.call((broker) => failedRequests.put(broker, keyOf(request), undefined));
  }

  async #sendWords(request: Message, words: string, cause: Cause, marks: Pick<Message, "id" | "late">): Promise<void> {
    const text = request.expectsReply ? words : `[The closing words of its turn]\n${words}`;
    // JSON takes at most six bytes a character.
    const room = Math.floor((this.#member.link.limits.messageBytes - 700) / 6);
    const send = (content: string): Promise<unknown> =>
      this.#outbox.send(
        `id:${request.from.id}`,
        content,
        { replyTo: request.id, messageId: marks.id },
        { ...marks, cause, ending: "closing-words" },
      );
    this.#outbox.threads.know(request);
    try {
      await send(text);
    } catch (error) {
      if (!hasCode(error, "MESSAGE_TOO_LARGE")) throw error;
      await send(`${text.slice(0, room)}\n[Cut at limits.messageBytes.]`);
    }
  }

  #unanswered(request: Message, record: OpenRequest, ending: "failed" | "no-answer", fate: string): Promise<void> {
    const { link, identity } = this.#member;
    const cause = `${quote(identity.profile.name)} ${fate}`;
    return link.call(async (broker: Broker) => {
      if (request.expectsReply) return endUnanswered(broker, link, record, ending, cause);
      // An asker from before endings takes any reply for its answer, so this is none.
      const content = describeEnding(record, cause);
      await sendNotice(broker, link, { ...about(record), id: endingId(record.id), to: record.from, content });
    });
  }

  /** Absent if the request has already ended. An asker from before endings keeps no record. */
  async #recordFor(request: Message): Promise<OpenRequest | undefined> {
    const { link, identity } = this.#member;
    if (!request.expectsReply) return recordOf(request, identity.profile);
    return link.call((broker) => openRequests.find(broker, keyOf(request)));
  }

  /** An outage, a full disk or a full mailbox only delays an ending. Should this process end first, the sender sees that. */
  #persist(inOrder: InOrder, work: () => Promise<void>): void {
    this.#retries
      .keep(() => inOrder(work))
      .catch((error: unknown) => {
        if (!isHopeless(error) || hasCode(error, "CLOSED") || hasCode(error, "UNKNOWN_RECIPIENT")) return;
        this.#member.notices.add(`Could not tell a sender how its request ended: ${messageOf(error)}`);
      });
  }
}
