import type { Member } from "../identity/member.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { noteDirectMail } from "../mail/unattended.ts";
import { appender, toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";

/** For a command that is ending, and whose mailbox nobody will open again: moves its unread direct mail to its `heir`. */
export async function leaveMailToHeir({ link, identity }: Member, mailbox: Mailbox): Promise<void> {
  const { heir } = identity.profile;
  if (!heir) return;
  await mailbox.catchUp();
  for (const message of [...mailbox.all()].filter(({ to }) => to.type === "agent")) {
    // A broker keeps one entry for an id.
    const copy = toEntry({ ...message, id: derivedId("inherited", message.id) });
    const { full } = await link.call(appender(copy, [heir]));
    if (full.length > 0) return;
    await Promise.all([mailbox.checkOut([message]).confirm(), link.call((broker) => noteDirectMail(broker, heir))]);
  }
}
