import pLimit from "p-limit";
import type { Broker } from "../broker.ts";
import { storedMail } from "../housekeeping/stored-mail.ts";
import { personHost } from "../identity/person.ts";
import type { RosterEntry } from "../identity/roster.ts";
import { type Contents, including, nothingYet, unattended } from "../mail/unattended.ts";
import type { Message, Receipt } from "../protocol/message.ts";
import { excerpt } from "../text.ts";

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
}

/** What the log has shown of a mailbox since the last survey began. */
type News = Map<string, "written" | "read">;

const looksAtOnce = 4;

/** Finds the unread mail that matters, and takes none. A look can download a whole mailbox, so looks are few. */
export class UnreadMail {
  #looks = new Map<string, Look>();
  #news: News = new Map();

  /** Call it with all traffic. A count alone does not show that one message has left and another has come. */
  saw(event: Message | Receipt): void {
    if (event.kind === "receipt") this.#news.set(event.agent, "read");
    else if (event.to.type === "agent" && !this.#news.has(event.to.id)) this.#news.set(event.to.id, "written");
  }

  /** Call it before the roster is read, so that the counts include all of this news. */
  takeNews(): News {
    const news = this.#news;
    this.#news = new Map();
    return news;
  }

  async find(
    broker: Broker,
    { roster, person, news }: { roster: readonly RosterEntry[]; person: string; news: News },
  ): Promise<Map<string, readonly Unread[]>> {
    const earlier = this.#looks;
    // If this fails, the news is lost, and so no earlier look can be trusted.
    this.#looks = new Map();
    const [count = 0] = await broker.mail.count([person]);
    const boxes = [{ id: person, reader: "person" as const, count }, ...roster.flatMap(boxOf)].filter(
      (box) => box.count > 0,
    );
    const due = boxes.filter((box) => !stillHolds(earlier.get(box.id), box, news));
    const notes = due.some(({ reader }) => reader === "offline") ? await unattended.list(broker) : [];
    const contentsOf = new Map(notes.map(({ id, contents }) => [id, contents]));
    await pLimit(looksAtOnce).map(due, async (box) => {
      const noted = contentsOf.get(box.id);
      const isNoted = box.reader === "offline" && noted !== undefined && noted.seenAt === box.seenAt;
      const onlyRoomMail = isNoted && !noted.hasDirect && !news.has(box.id);
      earlier.set(box.id, { ...box, found: onlyRoomMail ? [] : await look(broker, box, isNoted) });
    });
    this.#looks = new Map(boxes.map((box) => [box.id, { ...box, found: earlier.get(box.id)?.found ?? [] }]));
    return new Map([...this.#looks].map(([id, { found }]) => [id, found]));
  }
}

function boxOf({ id, host, status, held, paused, unread, seenAt }: RosterEntry): Box[] {
  if (host === personHost || (paused && held === 0)) return [];
  if (status === "offline") return [{ id, reader: "offline", count: unread, seenAt }];
  return [{ id, reader: held > 0 ? "held" : "online", count: unread }];
}

function stillHolds(last: Look | undefined, { id, reader, count, seenAt }: Box, news: News): boolean {
  if (last?.reader !== reader || last.seenAt !== seenAt || count < last.count || news.get(id) === "read") return false;
  if (reader === "person") return !news.has(id);
  // Newer mail cannot change which is the oldest.
  return last.found.length > 0 || (reader === "offline" ? !news.has(id) : count === last.count);
}

function matters({ kind, to, wake, wakes, ending }: Message, { id, reader }: Box): boolean {
  // The bridge's other notices tell of what is a need in its own right, or of none.
  if (reader === "person") return to.type === "agent" && (kind !== "notice" || ending !== undefined);
  // Every agent that has left is still in its rooms, and nobody there waits for it.
  if (reader === "offline") return wake && to.type === "agent" && kind !== "notice";
  return reader === "held" || (wakes?.includes(id) ?? wake);
}

/** The first look into an offline agent's mailbox leaves the note that the sweep would, which spares all others theirs. */
async function look(broker: Broker, box: Box, isNoted: boolean): Promise<Unread[]> {
  const { id, reader, count, seenAt } = box;
  const leavesNote = reader === "offline" && !isNoted;
  const found: Unread[] = [];
  let contents: Contents = nothingYet(Date.now(), seenAt);
  for await (const { mail, messages } of storedMail(broker, id, count)) {
    contents = mail.reduce(including, contents);
    found.push(...messages.filter((message) => matters(message, box)).map(withoutBody));
    if (found.length > 0 && reader !== "person" && !leavesNote) break;
  }
  if (leavesNote && contents.count === count) {
    await unattended.put(broker, [id], { id, contents });
    // A sender that came meanwhile found no note to correct.
    if ((await broker.mail.count([id]))[0] !== count) await unattended.put(broker, [id], { id });
  }
  return reader === "person" ? found : found.slice(0, 1);
}

function withoutBody({ id, from, timestamp, content, ending, replyTo }: Message): Unread {
  const failedRequest = ending === "failed" ? replyTo : undefined;
  return { id, from, timestamp, excerpt: excerpt(content), failedRequest };
}
