import type { Broker, Mail, NewEntry } from "../broker.ts";
import { type Envelope, encodeEnvelope, isMessage } from "./envelope.ts";
import { answered, type Message } from "./message.ts";
import { fold } from "./names.ts";

/** The tags that history is looked up by. */
export const tag = {
  /** The message, its receipts and its answers. */
  about: (message: string): string => `m:${message}`,
  thread: (root: string): string => `t:${root}`,
  agent: (agent: string): string => `a:${agent}`,
  room: (project: string, room: string): string => `r:${room} ${fold(project)}`,
};

function tagsOf(message: Message): string[] {
  const { id, from, to, thread } = message;
  const tags = answered(message).map(tag.about);
  tags.push(tag.about(id), tag.agent(from.id), to.type === "agent" ? tag.agent(to.id) : tag.room(to.project, to.room));
  if (thread) tags.push(tag.thread(thread));
  return tags;
}

/** An envelope as a broker takes it. */
export function toEntry(envelope: Envelope): NewEntry {
  const { id } = envelope;
  const body = encodeEnvelope(envelope);
  if (isMessage(envelope)) return { id, body, tags: tagsOf(envelope), text: envelope.content };
  return { id, body, tags: envelope.kind === "receipt" ? envelope.messages.map(tag.about) : [], text: "" };
}

/** For an entry with a random id. The returned function appends it, and marks only its first try as `fresh`. */
export function appender(
  entry: NewEntry,
  mailboxes: readonly string[],
): (broker: Broker) => ReturnType<Mail["append"]> {
  let tries = 0;
  return (broker) => broker.mail.append({ ...entry, fresh: tries++ === 0 && entry.fresh !== false }, mailboxes);
}
