import { createHash } from "node:crypto";
import type { Key } from "@bridge-harness/core";

/** In a filter, a level that holds one hex digit of a hash. A replay that is too long is read one digit at a time. */
export const shardLevel = "*";
const anyShard = `${shardLevel}/${shardLevel}`;

// UTF-16 keeps apart the names that differ only in a lone surrogate.
const digest = (text: string) => createHash("sha256").update(text, "utf16le").digest("hex");

/** Plain names stay readable in a topic. Any other is hashed, since nothing reads a name back from its topic. */
const level = (name: string) => (/^[\w-]{1,64}$/.test(name) ? name : `~${digest(name).slice(0, 32)}`);
const levels = (key: Key) => key.map(level).join("/");

function shard(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
  return `${(hash >>> 28).toString(16)}/${((hash >>> 24) & 15).toString(16)}`;
}

export const lastLevel = (topic: string): string => topic.slice(topic.lastIndexOf("/") + 1);
export const toWildcards = (filter: string): string => filter.replaceAll(shardLevel, "+");

/** Every topic under the prefix. A plural is a filter. */
export const topics = {
  format: "format",
  echo: (link: string): string => `echo/${link}`,
  nudge: "nudge",
  marker: "marker/end",
  markers: "marker/+",
  retention: "retention",

  letter: (mailbox: string, id: string): string => `mail/${level(mailbox)}/${shard(id)}/${id}`,
  letters: (mailbox: string): string => `mail/${level(mailbox)}/${anyShard}/+`,
  body: (mailbox: string, id: string): string => `body/${level(mailbox)}/${id}`,
  tombstone: (hour: number, mailbox: string, id: string): string => `acked/${hour % 24}/${level(mailbox)}/${id}`,
  tombstones: (hour: number, mailbox?: string): string => `acked/${hour % 24}/${mailbox ? level(mailbox) : "+"}/+`,
  tally: (mailbox: string, version: string): string => `tallies/${level(mailbox)}/${version}`,

  logEntry: (hour: number | "+", segment: string, id: string): string => `log/${hour}/${segment}/${id}`,
  segment: (hour: number, segment: string): string => `segments/${hour}/${shard(segment)}/${segment}`,
  segments: (hour: number | "+"): string => `segments/${hour}/${anyShard}/+`,
  /** Says that the log has entries in this hour. */
  hour: (hour: number): string => `hours/${shard(String(hour))}/${hour}`,
  hours: `hours/${anyShard}/+` as string,
  swept: "swept",

  record: (key: Key): string => recordPath(key, shard(key.join("/"))),
  records: (prefix: Key): string => `${recordPath(prefix, anyShard)}/+/#`,

  alive: (session: string): string => `alive/${level(session)}`,
  bid: (key: Key, connection: string): string => `claims/${key.length}/${levels(key)}/${connection}`,
};

function recordPath(key: Key, shards: string): string {
  return ["records", levels(key.slice(0, 1)), shards, ...key.slice(1).map(level)].join("/");
}
