import { type Briefing, briefings } from "../identity/briefings.ts";
import type { Profile } from "../identity/profiles.ts";
import type { WakeGate } from "../mail/gate.ts";
import { goOnPart } from "../mail/going-on.ts";
import { sendNotice } from "../mail/notice.ts";
import { entryId } from "../protocol/ids.ts";

/**
 * The model has lost its context, so it is sent its briefing again, and features add the work that it has. That mail
 * goes into a turn that is running, and otherwise waits for the next one.
 */
export async function briefAgain({ member, mailbox, contextLost }: WakeGate, inTurn: boolean): Promise<void> {
  const { link, identity } = member;
  const stored = await link.call((broker) => briefings.find(broker, [identity.profile.id]));
  const briefing = stored ?? fromRole(identity.profile);
  await mailbox.catchUp();
  if (briefing && ![...mailbox.all()].some(({ content }) => content === briefing.content)) {
    // Its words are its sender's, and it must not pass for the bridge's own.
    const mail = { ...briefing, ...(stored && ({ kind: "message", answers: [] } as const)) };
    const notice = { ...mail, id: entryId(), to: identity.profile, wake: inTurn, parts: { [goOnPart]: true } };
    await link.call((broker) => sendNotice(broker, link, notice));
  }
  contextLost.emit(inTurn);
}

function fromRole({ name, role }: Profile): Pick<Briefing, "content"> | undefined {
  return role ? { content: `On the bridge you are ${name}, and your role is ${role}.` } : undefined;
}
