import { excerpt } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Broker } from "../broker.ts";
import { personHost } from "../identity/person.ts";
import type { RosterEntry } from "../identity/roster.ts";
import { type StoredMail, storedMail } from "../mail/stored-mail.ts";
import { type Contents, including, nothingYet, unattended } from "../mail/unattended.ts";
import type { Message, Receipt } from "../protocol/message.ts";

/** A message that someone should have had, without its body. */
export interface Unread extends Pick<Message, "id" | "from" | "timestamp"> {
  readonly excerpt: string;
  /** The request whose failure it tells of. */
  readonly failedRequest?: string;
}

/** Whose mailbox it is, which decides the mail that matters in it. */
type Reader = "person" | "offline" | "online" | "held";

interface Box {
  readonly id: string;
  readonly reader: Reader;
  readonly count: number;
  readonly seenAt?: number;
}

interface Look extends Box {
  readonly found: readonly Unread[];
  /** False if the broker stopped short of showing enough. */
  readonly isSure: boolean;
}

/** What the log has shown since the last survey began. The sets hold mailboxes. */
class News {
  readonly read: Set<string> = new Set();
  readonly written: Set<string> = new Set();
  readonly woken: Set<string> = new Set();
  wokeRoom = false;
}

const recountMs = 300;
const looksAtOnce = 4;

/** Finds the unread mail that matters, and takes none. A look can download a whole mailbox, so looks are few. */
export class UnreadMail {
  #looks = new Map<string, Look>();
  #news = new News();

  /** Call it with all traffic. A count alone does not show that one message has left and another has come. */
  saw(event: Message | Receipt): void {
    const news = this.#news;
    if (event.kind === "receipt") news.read.add(event.agent);
    else if (event.to.type === "room") news.wokeRoom ||= event.wake || event.wakes !== undefined;
    else {
      news.written.add(event.to.id);
      if (event.wake) news.woken.add(event.to.id);
    }
  }

  /** Call it before the roster is read, so that the counts include all of this news. */
  takeNews(): News {
    const news = this.#news;
    this.#news = new News();
    return news;
  }

  async find(
    broker: Broker,
    { roster, own, news }: { roster: readonly RosterEntry[]; own: readonly string[]; news: News },
  ): Promise<Map<string, readonly Unread[]>> {
    const earlier = this.#looks;
    // If this fails, the news is lost, and so no earlier look can be trusted.
    this.#looks = new Map();
    const counts = await broker.mail.count(own);
    const boxes = [
      ...own.map((id, index): Box => ({ id, reader: "person", count: counts[index] ?? 0 })),
      ...roster.filter(({ id }) => !own.includes(id)).flatMap(boxOf),
    ].filter((box) => box.count > 0);
    const due = boxes.filter((box) => !stillHolds(earlier.get(box.id), box, news));
    const notes = due.some(({ reader }) => reader === "offline") ? await unattended.list(broker) : [];
    const contentsOf = new Map(notes.map(({ id, contents }) => [id, contents]));
    await pLimit(looksAtOnce).map(due, async (box) => {
      const noted = contentsOf.get(box.id);
      const isNoted = box.reader === "offline" && noted !== undefined && noted.seenAt === box.seenAt;
      const onlyRoomMail = isNoted && !noted.hasDirect && !news.woken.has(box.id);
      earlier.set(box.id, onlyRoomMail ? { ...box, found: [], isSure: true } : await look(broker, box, isNoted));
    });
    for (const box of boxes) this.#looks.set(box.id, { found: [], isSure: false, ...earlier.get(box.id), ...box });
    return new Map([...this.#looks].map(([id, { found }]) => [id, found]));
  }
}

function boxOf({ id, host, status, held, paused, unread, seenAt, gathers, wakeable }: RosterEntry): Box[] {
  if (host === personHost || (paused && held === 0) || (gathers && wakeable)) return [];
  if (status === "offline") return [{ id, reader: "offline", count: unread, seenAt }];
  return [{ id, reader: held > 0 ? "held" : "online", count: unread }];
}

function stillHolds(last: Look | undefined, { id, reader, count, seenAt }: Box, news: News): boolean {
  if (!last?.isSure || last.reader !== reader || last.seenAt !== seenAt) return false;
  if (count < last.count || news.read.has(id)) return false;
  // Mail that the person inherits is addressed to another id.
  if (reader === "person") return count === last.count && !news.written.has(id);
  // Newer mail cannot change which is the oldest.
  return last.found.length > 0 || !(news.woken.has(id) || (reader !== "offline" && news.wokeRoom));
}

function matters({ kind, to, wake, wakes, ending }: Message, { id, reader }: Box): boolean {
  // The bridge's other notices tell of what is a need in its own right, or of none.
  if (reader === "person") return to.type === "agent" && (kind !== "notice" || ending !== undefined);
  // Every agent that has left is still in its rooms, and nobody there waits for it.
  if (reader === "offline") return wake && to.type === "agent" && kind !== "notice";
  return reader === "held" || (wakes?.includes(id) ?? wake);
}

/** The first look into an offline agent's mailbox leaves the note that the sweep would, which spares all others theirs. */
async function look(broker: Broker, box: Box, isNoted: boolean): Promise<Look> {
  const { id, reader, count, seenAt } = box;
  const leavesNote = reader === "offline" && !isNoted;
  const found: Unread[] = [];
  let contents: Contents = nothingYet(Date.now(), seenAt);
  let shown = 0;
  for await (const { mail, messages, noise } of untilRead(broker, box)) {
    shown += mail.length + noise.length;
    contents = mail.reduce(including, contents);
    found.push(...messages.filter((message) => matters(message, box)).map(withoutBody));
    if (found.length > 0 && reader !== "person" && !leavesNote) break;
  }
  if (leavesNote && contents.count === count) {
    await unattended.put(broker, [id], { id, contents });
    // A sender that came meanwhile found no note to correct.
    if ((await broker.mail.count([id]))[0] !== count) await unattended.put(broker, [id], { id });
  }
  if (reader === "person") return { ...box, found, isSure: shown >= count };
  return { ...box, found: found.slice(0, 1), isSure: shown >= count || found.length > 0 };
}

/** Stops waiting for mail that its agent has taken since it was counted. */
async function* untilRead(broker: Broker, { id, count }: Box): AsyncGenerator<StoredMail> {
  const taken = new AbortController();
  const recount = async (): Promise<void> => {
    const [left = 0] = await broker.mail.count([id]);
    if (left < count) taken.abort();
  };
  const timer = setInterval(() => recount().catch((error: unknown) => taken.abort(error)), recountMs);
  try {
    yield* storedMail(broker, id, count, taken);
  } finally {
    clearInterval(timer);
  }
}

function withoutBody({ id, from, timestamp, content, ending, replyTo }: Message): Unread {
  const failedRequest = ending === "failed" ? replyTo : undefined;
  return { id, from, timestamp, excerpt: excerpt(content), failedRequest };
}
