import {
  type Agent,
  type Asked,
  type AskedOfOne,
  addressOf,
  listAttachments,
  type Recipient,
  reservationDescriber,
  type Sent,
} from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { promptly } from "./promptly.ts";
import { firstFew } from "./tools/page.ts";

/** What a sender is told: that the message is stored, and who will not see it soon, and why. */
export function describeSent({ message, recipients }: Sent): string {
  const { to, id, attachments } = message;
  const files = attachments ? ` with ${listAttachments(attachments)}` : "";
  const sent = `Sent ${id} to ${to.type === "agent" ? to.name : addressOf(to)}${files}`;
  if (to.type === "agent") return [`${sent}.`, ...recipients.flatMap(caveat)].join(" ");
  if (recipients.length === 0) return `${sent}, but nobody else is in it. It is kept in the room's history.`;
  const stored = recipients.filter((recipient) => recipient.stored);
  const online = stored.filter((recipient) => recipient.online);
  const caveats = [...recipients.filter((recipient) => !recipient.stored), ...online].flatMap(caveat);
  const rest = caveats.length > 10 ? [`${caveats.length - 10} more will not see it at once either.`] : [];
  const reach = `${sent} (${stored.length} of ${recipients.length} members).`;
  const offline = stored.filter((recipient) => !recipient.online);
  return [reach, ...caveats.slice(0, 10), ...rest, ...allOffline(offline)].join(" ");
}

function allOffline(members: readonly Recipient[]): string[] {
  if (members.length < 2) return members.flatMap(caveat);
  return [
    `${firstFew(
      members.map(({ name }) => name),
      3,
    )} are offline, and get it if they return.`,
  ];
}

function caveat({ name, stored, online, obstacle, person, reportsTurns }: Recipient): string[] {
  if (!stored) return [`${name} did not get it: its mailbox is full.`];
  if (person) return [`${name} is a person, and reads it when they next look.`];
  if (!online) return [`${name} is offline, and gets it only if it returns.`];
  return [
    ...(obstacle ? [`It is stored, but does not wake ${name} now: ${obstacle}.`] : []),
    ...(reportsTurns === false
      ? [`${name} cannot report a failed turn or its closing words, so only a reply that it sends comes back.`]
      : []),
  ];
}

/** Why a question has no answer yet. */
export function describeUnanswered({ outcome, obstacle, failure, message, recipients }: Asked): string {
  if (outcome === "failed") return `No answer: ${failure}`;
  const { name, person, reportsTurns } = recipients[0] ?? {};
  const unreported = reportsTurns === false ? ", and cannot report a failed turn or its closing words" : "";
  const cause = {
    answered: `${name} has answered`,
    offline: person ? `${name} is a person, and reads it when they next look` : `${name} is offline`,
    timeout: `${name} did not answer in time${obstacle ? `, and cannot be woken: ${obstacle}` : unreported}`,
    deadlock: `${name} is waiting for your answer, directly or through others, so read your mail and answer first`,
    cancelled: "the wait was cancelled",
  }[outcome];
  return `No answer yet: ${cause}. The question (${message.id}) is stored, and an answer will arrive as ordinary mail.`;
}

/** The same for one of several agents, led by its name. */
export function describeMissing({ to, message, recipients = [], ...rest }: AskedOfOne): string {
  return `${to}: ${message ? describeUnanswered({ ...rest, message, recipients }) : `Not asked: ${rest.failure}`}`;
}

/** For a hook before an edit: what to tell the model if another agent has reserved the file. It never rejects. */
export async function reservationWarning(agent: Agent, file: string): Promise<string | undefined> {
  if (!agent.connection.connected) return undefined;
  const reservation = await promptly(agent.reservationOn(file));
  if (!reservation) return undefined;
  const held = `${quote(file)} falls under ${reservationDescriber(agent.self.cwd)(reservation)}`;
  return `[bridge-harness] ${held}. Agree with that agent before you change it further.`;
}
