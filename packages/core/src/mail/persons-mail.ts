import type { Member } from "../identity/member.ts";
import type { Message } from "../protocol/message.ts";
import type { Proofs, Statement } from "../protocol/proofs.ts";

/** The person's mail is signed for the agents that get it, so a copy in another mailbox proves nothing. */
export function signed(message: Message, readers: readonly string[], proofs: Proofs): Message {
  if (!proofs.canProve) return message;
  return { ...message, signature: { readers, proof: proofs.prove(statementOf(message, readers)) } };
}

/** Whether this agent's own person wrote it, to this agent, which has not been handed it before. */
export function isProven(message: Message, { identity, proofs }: Member): boolean {
  const { id, origin } = identity.profile;
  const { signature } = message;
  // Whoever a stand-in stands for has a person of their own.
  if (origin || !signature?.readers.includes(id)) return false;
  if (proofs.isSpent(handOver(message, id), message.expiresAt)) return false;
  return proofs.verify(statementOf(message, signature.readers), signature.proof);
}

/** From now on, a copy of one of these is only a peer's text. */
export async function spend(messages: readonly Message[], { identity, proofs }: Member): Promise<void> {
  for (const message of messages) proofs.spend(handOver(message, identity.profile.id), message.expiresAt);
}

function handOver({ id }: Message, reader: string): Statement {
  return ["hand-over", id, reader];
}

/** All that a frame shows of it. */
function statementOf(message: Message, readers: readonly string[]): Statement {
  const { id, kind, from, origin, to, content, data, replyTo, expiresAt, expectsReply, ending, spawnTask } = message;
  const files = message.attachments?.map(({ name, sha256, bytes }) => [name, sha256, bytes]);
  const shown = { kind, from, origin, to, content, data, files, replyTo, expectsReply, ending, spawnTask };
  return ["mail", id, readers, expiresAt, shown];
}
