import { BridgeError, excerpt, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { chainOf } from "../brakes/loop-limit.ts";
import type { Broker, Key } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { dayMs } from "../limits.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Message, Sender } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";
import { sendNotice } from "./notice.ts";

/** A request that has not ended. Its sender writes it before the message, and whoever ends the request removes it. */
export interface OpenRequest {
  /** That of its message. */
  readonly id: string;
  readonly from: Sender;
  readonly to: { readonly id: string; readonly name: string; readonly host?: string };
  /** How its text begins. */
  readonly excerpt: string;
  readonly timestamp: number;
  /** When its message expires. */
  readonly dueAt: number;
  /** When the record may be swept. That is later, so that a sender who was away still finds it. */
  readonly expiresAt: number;
  readonly thread?: string;
  readonly hops: number;
  readonly chain: string;
  /** Why `send` said that it would not be seen at once. */
  readonly obstacle?: string;
  /** The process of the recipient that has it in hand, as its presence names that. */
  readonly takenBy?: string;
}

/** Kept for as long as the request could still be answered late. */
export interface FailedRequest extends OpenRequest {
  /** A sentence. */
  readonly cause: string;
  readonly failedAt: number;
}

const text = z.string().check(z.minLength(1));

const open = z.object({
  id: text,
  from: z.object({ id: text, name: text, host: text, project: text }),
  to: z.object({ id: text, name: text, host: z.optional(text) }),
  excerpt: z.string(),
  timestamp: z.number(),
  dueAt: z.number(),
  expiresAt: z.number(),
  thread: z.optional(text),
  hops: z.int(),
  chain: text,
  obstacle: z.optional(z.string()),
  takenBy: z.optional(text),
});

/** Both by {@link keyOf}. */
export const openRequests: Table<OpenRequest> = new Table("request", open);
export const failedRequests: Table<FailedRequest> = new Table(
  "failed-request",
  z.extend(open, { cause: z.string(), failedAt: z.number() }),
);

export function keyOf({ from, id }: Pick<Message, "from" | "id">): Key {
  return [from.id, id];
}

/** Whoever sends a request's ending sends it under this id, so that a broker keeps only the first. */
export function endingId(request: string): string {
  return derivedId("ending", request);
}

export function recordOf(message: Message, to: OpenRequest["to"]): OpenRequest {
  const { id, from, content, timestamp, expiresAt, thread, hops } = message;
  return {
    id,
    from,
    to: { id: to.id, name: to.name, host: to.host },
    excerpt: excerpt(content),
    timestamp,
    dueAt: expiresAt,
    expiresAt: expiresAt + 7 * dayMs,
    thread,
    hops,
    chain: chainOf(message),
  };
}

/** What a notice about a request carries. It counts as a hop, so a sender that tries again for ever is stopped. */
export function about(request: OpenRequest): Pick<Message, "thread" | "hops" | "chain" | "wake"> {
  return { thread: request.thread ?? request.id, hops: request.hops + 1, chain: request.chain, wake: true };
}

export function describeEnding({ id, excerpt }: OpenRequest, cause: string): string {
  return `${cause.replace(/\.?$/, ".")} That ends your request ${id}, which began: ${quote(excerpt)}`;
}

/** Ends a request without an answer, and wakes its sender with `cause`. */
export async function endUnanswered(
  broker: Broker,
  link: Link,
  request: OpenRequest,
  ending: "failed" | "no-answer",
  cause: string,
): Promise<void> {
  const { id, from } = request;
  const content = describeEnding(request, cause);
  if (
    !(await sendNotice(broker, link, { ...about(request), id: endingId(id), to: from, content, replyTo: id, ending }))
  ) {
    throw new BridgeError("MAILBOX_FULL", `${quote(from.name)} has no room for the ending of its request ${id}.`);
  }
  if (ending === "failed") {
    await failedRequests.put(broker, keyOf(request), { ...request, cause, failedAt: link.clock.shared });
  }
  await openRequests.put(broker, keyOf(request), undefined);
}
