import { duration, excerpt, printable } from "@bridge-harness/system";
import type { Member } from "../identity/member.ts";
import { completeNotice } from "../mail/notice.ts";
import { toEntry } from "../protocol/entries.ts";
import type { DialogAnswer } from "./dialog.ts";
import type { DialogRecord } from "./records.ts";
import { describeRequest, gistOf } from "./wording.ts";

/**
 * Writes a dialog's end to history, and to nobody's mailbox. An answer from outside comes with all that was shown.
 * Any other end is `closed`: few hosts say what was answered in their own window.
 */
export function logDialog({ link, identity }: Member, record: DialogRecord, answer?: DialogAnswer): Promise<unknown> {
  const { profile: to } = identity;
  const outcome = answer ? { allow: "allowed", deny: "denied" }[answer.decision] : "closed";
  const data = { outcome, openedAt: record.since, closedAt: link.clock.shared };
  const content = `A dialog of ${to.name} was ${outcome} after ${duration(data.closedAt - data.openedAt)} ${account(record, answer)}`;
  return link.call(async (broker) =>
    broker.mail.append(toEntry(await completeNotice(broker, link, { id: record.id, to, content, data })), []),
  );
}

function account({ request }: DialogRecord, answer: DialogAnswer | undefined): string {
  if (!answer) return `in its own window: ${printable(excerpt(gistOf(request).replace(/\s+/g, " ")))}`;
  const said = answer.decision === "deny" ? answer.reason : answer.choices?.join("; ");
  return `by its person${said ? `: ${said}` : "."}\n${describeRequest(request)}`;
}
