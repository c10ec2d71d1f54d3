import { isRequest, type Message } from "./message.ts";

/** Who is speaking. One stand-in may speak for many callers, and then names each one's context in `parts`. */
export function speakerOf({ from, origin, parts }: Message): string {
  return origin && typeof parts?.context === "string" ? JSON.stringify([from.id, parts.context]) : from.id;
}

/** The colleague or the outside context that a message is from. Undefined for mail from this bridge's own agents. */
export function outsiderOf(message: Message): string | undefined {
  const { origin, from } = message;
  if (origin?.kind !== "member") return origin && speakerOf(message);
  // Two colleagues may have one name. The ids of all of one colleague's agents end alike.
  return JSON.stringify([origin.name, from.id.split("@").at(-1)]);
}

/** The outside context that a turn must serve alone. An outside peer's answer to this agent belongs to none. */
export function contextOf(message: Message): string | undefined {
  const isCaller = message.origin?.kind === "outside" && (isRequest(message) || message.parts?.context !== undefined);
  return isCaller ? speakerOf(message) : undefined;
}
