import { BridgeError, quote } from "@bridge-harness/system";
import { loopReason } from "../brakes/loop-limit.ts";
import { personHost } from "../identity/person.ts";
import type { Peer } from "../identity/roster.ts";
import { isRequest, type Message } from "../protocol/message.ts";
import { agentName, suggestion } from "../protocol/names.ts";
import type { Route } from "./routes.ts";
import { lacksReason } from "./unreadable.ts";

export interface Recipient {
  readonly id: string;
  readonly name: string;
  readonly online: boolean;
  /** False only for a room's member whose mailbox is full. */
  readonly stored: boolean;
  /** Why the message will not wake it now. Absent if it will, or if no wake was asked for. */
  readonly obstacle?: string;
  /** It is a person, who reads mail when they choose. */
  readonly person?: boolean;
  /** For a request to an online agent: whether closing words and failed turns come back, and not only a reply. */
  readonly reportsTurns?: boolean;
}

export const offlineReason = "it is offline";

export function recipientOf(peer: Peer, message: Message, stored: boolean): Recipient {
  const { id, name, host, presence } = peer;
  const reportsTurns = presence && isRequest(message) ? (presence.reportsTurns ?? false) : undefined;
  const person = host === personHost || undefined;
  return {
    id,
    name,
    stored,
    online: presence !== undefined,
    obstacle: obstacleOf(peer, message),
    person,
    reportsTurns,
  };
}

function obstacleOf({ id, presence, understands }: Peer, message: Message): string | undefined {
  const { wake, wakes, hops, requires = [] } = message;
  const lacking = understands ? requires.filter((feature) => !understands.includes(feature)) : [];
  if (lacking.length > 0) return lacksReason(lacking);
  if (!(wakes?.includes(id) ?? wake)) return undefined;
  if (!presence) return offlineReason;
  return hops > presence.hopLimit ? loopReason(presence.hopLimit) : presence.obstacle;
}

/** Whom a message wakes, as the wire says it. */
export function wakeFields(wake: boolean | readonly string[], { to, peers }: Route): Pick<Message, "wake" | "wakes"> {
  if (typeof wake === "boolean") return { wake };
  const chosen = wake.map((typed) => {
    const name = agentName(typed.replace(/^\s*id\s*:/i, ""));
    const member = peers.find((peer) => peer.name === name) ?? peers.find((peer) => peer.id === name);
    if (member) return member;
    const others = suggestion(
      name,
      peers.map((peer) => peer.name),
    );
    throw new BridgeError("UNKNOWN_RECIPIENT", `wake lists ${quote(name)}, who does not get this message. ${others}`);
  });
  if (to.type === "agent") return { wake: chosen.length > 0 };
  return { wake: false, wakes: chosen.map(({ id }) => id) };
}
