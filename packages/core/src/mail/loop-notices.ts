import { quote } from "@bridge-harness/system";
import { chainOf, loopReason } from "../brakes/loop-limit.ts";
import type { Member } from "../identity/member.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { type Notice, sendNotice } from "./notice.ts";

/** Tells the agent, the sender and the person that the loop limit has begun to hold mail. It wakes none of them. */
export function announceLoop({ link, identity, notices }: Member, held: Message, overseer: string | undefined): void {
  const { from, hops, kind } = held;
  const { id, name, project } = identity.profile;
  const content = `Mail from ${quote(from.name)} is kept but does not wake ${quote(name)}: ${loopReason(link.limits.hops)}.`;
  const send = (notice: Notice): void =>
    notices.inBackground(
      "tell others of a loop",
      link.call((broker) => sendNotice(broker, link, notice)),
    );
  notices.add(content);
  if (overseer && overseer !== id) {
    send({ id: derivedId("loop", id, held.id), to: { id: overseer, name: overseer, project }, content });
  }
  // A sender that passed the hop limit was told by its `send`. The chain keeps a listener's answer inside the limit.
  if (hops <= link.limits.hops && kind !== "notice" && from.id !== overseer) {
    send({ id: derivedId("loop", id, from.id, held.id), to: from, content, hops, chain: chainOf(held) });
  }
}
