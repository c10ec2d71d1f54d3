import type { Message } from "@bridge-harness/core";
import type { Exchange, Party } from "./protocol.ts";

/** Who talks to whom in these messages, which come oldest first. Busiest first, under the names last used. */
export function exchangesIn(messages: Iterable<Message>): Exchange[] {
  const exchanges = new Map<string, Exchange>();
  for (const { kind, from, to } of messages) {
    if (kind === "notice" || (to.type === "agent" && to.id === from.id)) continue;
    const sender: Party = { type: "agent", id: from.id, name: from.name };
    const recipient: Party = to.type === "agent" ? to : { type: "room", project: to.project, room: to.room };
    const key = JSON.stringify(to.type === "agent" ? [from.id, to.id].sort() : [from.id, to.project, to.room]);
    const between =
      to.type === "agent" && to.id < from.id ? ([recipient, sender] as const) : ([sender, recipient] as const);
    exchanges.set(key, { between, count: (exchanges.get(key)?.count ?? 0) + 1 });
  }
  return [...exchanges.values()].sort((a, b) => b.count - a.count);
}
