import type { Broker, PageQuery } from "../broker.ts";
import { tag } from "../protocol/entries.ts";
import { decodeEnvelope, isMessage } from "../protocol/envelope.ts";
import { answered, type Message, type Receipt } from "../protocol/message.ts";
import { fold, isRepositoryRoom } from "../protocol/names.ts";
import { holdsTerms } from "./search.ts";

/** With names already resolved. All that are given must hold. */
export interface HistoryFilter {
  readonly id?: string;
  readonly thread?: string;
  readonly room?: string;
  readonly project?: string;
  readonly from?: string;
  readonly agents: readonly string[];
  /** Words and phrases, in lower case. */
  readonly words: readonly string[];
  readonly temporary?: boolean;
  readonly concerning?: Reader;
}

export interface Reader {
  readonly id: string;
  readonly project: string;
  readonly repository: string;
}

export interface HistoryPage {
  /** Oldest first. */
  readonly messages: readonly Message[];
  /** Pass it as `before` to go on. Absent once the start of history was reached. */
  readonly next?: string;
  /** How many log entries were looked at. One query looks at about 20,000 at most. */
  readonly scanned: number;
}

export interface Delivery {
  readonly id: string;
  /** Room mail is `delivered` once every member has it. */
  readonly state: "stored" | "delivered" | "answered" | "expired";
  /** The ids of the agents that have it. */
  readonly deliveredTo: readonly string[];
  /** When it first reached a conversation, on the recipient's clock. */
  readonly deliveredAt?: number;
  /** For a request that ended without an answer: what its sender was told. */
  readonly failure?: string;
}

type Subject = Pick<Message, "id" | "to" | "expiresAt">;

const mostScanned = 20_000;

export function matches(message: Message, filter: HistoryFilter): boolean {
  const { id, thread, room, project, from, agents, words, concerning } = filter;
  const { to } = message;
  const isAskedFor = filter.temporary || id || thread || from || agents.length > 0;
  return (
    (!message.temporary || Boolean(isAskedFor)) &&
    (!id || message.id === id) &&
    (!thread || (message.thread ?? message.id) === thread || message.answers?.includes(thread) === true) &&
    (!room || (to.type === "room" && to.room === room)) &&
    (!project || isInProject(message, project)) &&
    (!concerning || concerns(message, concerning)) &&
    (!from || message.from.id === from) &&
    agents.every((agent) => message.from.id === agent || (to.type === "agent" && to.id === agent)) &&
    holdsTerms(message.content, words)
  );
}

/** What is said in a repository's room is also in its sender's project. */
function isInProject({ from, to }: Message, project: string): boolean {
  const projects =
    to.type === "agent" ? [from.project] : [to.project, ...(isRepositoryRoom(to.room) ? [from.project] : [])];
  return projects.some((each) => fold(each) === fold(project));
}

function concerns({ from, to }: Message, { id, project, repository }: Reader): boolean {
  if (from.id === id) return true;
  if (to.type === "agent") return to.id === id;
  return fold(to.project) === fold(isRepositoryRoom(to.room) ? repository : project);
}

function hints({ id, thread, room, project, from, agents, words }: HistoryFilter): Pick<PageQuery, "tags" | "search"> {
  const agent = from ?? agents[0];
  // An index may hold an apostrophe in either of its forms.
  const search = words.length > 0 ? words.flatMap((term) => term.split(/[ ']/)) : undefined;
  if (id) return { tags: [tag.about(id)] };
  if (thread) return { tags: [tag.about(thread), tag.thread(thread)], search };
  if (room && project) return { tags: [tag.room(project, room)], search };
  return { tags: agent ? [tag.agent(agent)] : undefined, search };
}

/** A cursor is the id of the last entry looked at, a colon, and the broker's cursor for the page that holds it. */
export async function readHistory(
  broker: Broker,
  filter: HistoryFilter,
  limit: number,
  cursor = ":",
): Promise<HistoryPage> {
  const colon = cursor.indexOf(":");
  let skipThrough = cursor.slice(0, colon);
  let before = cursor.slice(colon + 1) || undefined;
  let scanned = 0;
  const found: Message[] = [];
  const result = (next: string | undefined): HistoryPage => ({ messages: found.reverse(), next, scanned });
  for (let size = Math.min(2 * limit + 10, 1000); ; size = Math.min(size * 2, 1000)) {
    const page = await broker.log.page({ ...hints(filter), before, limit: size });
    for (const entry of page.entries) {
      if (skipThrough) {
        if (entry.id === skipThrough) skipThrough = "";
        continue;
      }
      scanned++;
      const message = decodeEnvelope(entry.body);
      if (!isMessage(message) || !matches(message, filter) || found.push(message) < limit) continue;
      return result(entry === page.entries.at(-1) ? page.next && `:${page.next}` : `${entry.id}:${before ?? ""}`);
    }
    before = page.next;
    if (!before || scanned >= mostScanned) return result(before && `:${before}`);
  }
}

export function findMessage(broker: Broker, id: string): Promise<HistoryPage> {
  return readHistory(broker, { id, agents: [], words: [] }, 1);
}

/** Receipts and answers follow their message in the log, so this reads back only as far as the oldest one asked about. */
export async function readDeliveries(broker: Broker, messages: readonly Subject[], now: number): Promise<Delivery[]> {
  const receipts = new Map(messages.map(({ id }): [string, Receipt[]] => [id, []]));
  const answers = new Map(messages.map(({ id }): [string, Message[]] => [id, []]));
  const unseen = new Set(receipts.keys());
  const senders = new Map<string, string>();
  const tags = messages.map(({ id }) => tag.about(id));
  let before: string | undefined;
  // A quick receipt can be logged just ahead of its message, hence the one page more.
  for (let scanned = 0, isLast = messages.length === 0; !isLast; ) {
    const page = await broker.log.page({ tags, before, limit: 500 });
    before = page.next;
    scanned += page.entries.length;
    isLast = !before || unseen.size === 0 || scanned >= 5 * mostScanned;
    for (const entry of page.entries) {
      const envelope = decodeEnvelope(entry.body);
      if (unseen.delete(entry.id) && isMessage(envelope)) senders.set(entry.id, envelope.from.id);
      if (isMessage(envelope)) for (const id of answered(envelope)) answers.get(id)?.push(envelope);
      else if (envelope.kind === "receipt") {
        for (const id of envelope.messages) receipts.get(id)?.push(envelope);
      }
    }
  }
  return messages.map((message) => {
    const fromOthers = answers.get(message.id)?.filter(({ from }) => from.id !== senders.get(message.id));
    return deliveryOf(message, receipts.get(message.id) ?? [], fromOthers ?? [], now);
  });
}

function deliveryOf(
  { id, to, expiresAt }: Subject,
  receipts: readonly Receipt[],
  answers: readonly Message[],
  now: number,
): Delivery {
  const delivered = receipts.filter(({ state }) => state === "delivered");
  const deliveredTo = [...new Set(delivered.map(({ agent }) => agent))];
  const failure = answers.find(({ kind, ending }) => kind === "notice" && ending)?.content;
  const known = { id, deliveredTo, deliveredAt: delivered.at(-1)?.timestamp, failure };
  if (answers.some(({ from }) => to.type === "room" || from.id === to.id)) return { ...known, state: "answered" };
  if (deliveredTo.length >= Math.max(1, to.type === "room" ? to.recipients : 1))
    return { ...known, state: "delivered" };
  return { ...known, state: receipts.length > delivered.length || expiresAt <= now ? "expired" : "stored" };
}
