import type { Bridge, HistoryQuery, Message } from "@bridge-harness/core";
import type { Calls, TrafficPage } from "./protocol.ts";
import { unlessUnknown } from "./unknown.ts";

type Found = Omit<TrafficPage, "deliveries">;

const pageSize = 50;
const stride = 1000;
/** How many entries of the log are looked at for the place of one message. */
const furthestSought = 200_000;
const looksLikeId = /^[0-9a-hjkmnp-tv-z]{12}$/i;

/** One page of a view: the newest, the one `before` a cursor, or the one `around` a message. */
export async function findPage(bridge: Bridge, { agents, around, ...rest }: Calls["history"]["input"]): Promise<Found> {
  const query = { ...rest, agents: agents.map((id) => `id:${id}`) };
  const page = await unlessUnknown(seek(bridge, query, around).then((found) => found ?? read(bridge, query)));
  if (!page) return { messages: [] };
  const id = query.before ? undefined : query.search?.trim().match(looksLikeId)?.[0];
  const named = id && (await unlessUnknown(bridge.message(id)));
  if (!named) return page;
  return { ...page, messages: [named, ...page.messages.filter((message) => message.id !== named.id)] };
}

async function read(bridge: Bridge, query: HistoryQuery): Promise<Found> {
  const { messages, next, scanned } = await bridge.history({ ...query, limit: pageSize });
  return { messages, next, gaveUpAfter: next && messages.length < pageSize ? scanned : undefined };
}

/** A log is only paged backwards. So this strides back to the message, and reads its last stride again up to there. */
async function seek(bridge: Bridge, query: HistoryQuery, id: string | undefined): Promise<Found | undefined> {
  let [passed, looked] = [0, 0];
  let following: readonly Message[] = [];
  let before: string | undefined;
  while (id && looked < furthestSought) {
    const { messages, next, scanned } = await bridge.history({ ...query, before, limit: stride });
    const index = messages.findIndex((message) => message.id === id);
    if (index >= 0) {
      const last = await bridge.history({ ...query, before, limit: messages.length - index + pageSize / 2 });
      const kept = [...last.messages, ...following].slice(0, 2 * pageSize);
      return { messages: kept, next: last.next, newer: passed + last.messages.length - kept.length };
    }
    if (!next) break;
    passed += messages.length;
    looked += scanned;
    following = [...messages, ...following].slice(0, 2 * pageSize);
    before = next;
  }
  return undefined;
}
