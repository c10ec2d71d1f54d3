import { createHash, type Hash } from "node:crypto";
import { type ModelMessage, modelMessageSchema } from "ai";

export interface BoundRequest {
  /** What can be sent. */
  readonly messages: ModelMessage[];
  /** Marks the answer to these messages with the conversation that it belongs to. */
  stamp(answer: ModelMessage): ModelMessage;
}

/**
 * Claude's thinking is bound to the system prompt, the tools and the messages before it, and a request that replays it
 * after any of those changed is refused. So an answer that holds thinking is stamped with a digest of them all, and its
 * thinking is left out once the digest differs. `head` is the system prompt and the tools.
 */
export function bindThinking(head: unknown, messages: readonly ModelMessage[]): BoundRequest {
  const prefix = createHash("sha256").update(JSON.stringify(head));
  const digestWith = (message: ModelMessage) => extend(prefix.copy(), message).digest("base64url");
  return {
    messages: messages.flatMap((message) => {
      const holds =
        withoutThinking(message) === message || message.providerOptions?.bridge?.prefix === digestWith(message);
      const sent = holds ? message : withoutThinking(message);
      if (sent.content.length === 0) return [];
      extend(prefix, sent);
      return sent;
    }),
    stamp: (answer) =>
      withoutThinking(answer) === answer
        ? answer
        : { ...answer, providerOptions: { ...answer.providerOptions, bridge: { prefix: digestWith(answer) } } },
  };
}

/** Parsing puts the keys in one order, whether the message is new or was read from a file. */
function extend(prefix: Hash, message: ModelMessage): Hash {
  const { role, content } = modelMessageSchema.parse(message);
  return prefix.update(JSON.stringify([role, content]));
}

/** The same message, if it has none of Claude's. */
function withoutThinking(message: ModelMessage): ModelMessage {
  if (message.role !== "assistant" || typeof message.content === "string") return message;
  const content = message.content.filter((part) => part.type !== "reasoning" || !part.providerOptions?.anthropic);
  return content.length === message.content.length ? message : { ...message, content };
}
