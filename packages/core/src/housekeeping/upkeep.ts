import type { Attachments } from "../attachments/attachments.ts";
import type { Member } from "../identity/member.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { leaveMailToHeir } from "./inheritance.ts";
import { retireSelf } from "./retire.ts";
import { sweep, upkeepMs } from "./sweep.ts";

/**
 * An agent's chores, which no mail waits for: when it connects, and then now and again until `closed`.
 * Returns the function that does the last of them, before the connection ends.
 */
export function keepUp(
  member: Member,
  mailbox: Mailbox,
  attachments: Attachments,
  closed: AbortSignal,
): () => Promise<unknown> {
  const { link, identity, notices } = member;
  let timer: NodeJS.Timeout | undefined;
  let sweeping: Promise<unknown> | undefined;

  function schedule(): void {
    clearTimeout(timer);
    if (!closed.aborted) timer = setTimeout(run, upkeepMs(link.limits)).unref();
  }

  function run(): void {
    schedule();
    if (!link.broker) return;
    mailbox.dropExpired();
    mailbox.changed.emit();
    if (!identity.sendOnly) notices.inBackground("show that it is still here", identity.touch());
    startSweep();
  }

  /** It is no call on the link: whatever goes wrong in it, the connection stays. */
  function startSweep(): void {
    const { broker } = link;
    if (!broker || sweeping || closed.aborted) return;
    sweeping = Promise.all([sweep(broker, link, closed), attachments.sweep()]).finally(() => {
      sweeping = undefined;
    });
    notices.inBackground("expire old mail", sweeping);
  }

  async function signOff(): Promise<void> {
    if (identity.sendOnly || !link.broker) return;
    await identity.signOff();
    await leaveMailToHeir(member, mailbox);
    if (!identity.profile.temporary) return;
    await mailbox.settled();
    await link.call((broker) => retireSelf(broker, link, identity.profile));
  }

  link.changed.on(() => {
    if (!link.broker) return;
    schedule();
    startSweep();
  });
  closed.addEventListener("abort", () => clearTimeout(timer));
  // Where only short commands ever connect, nobody else would finish a sweep.
  return () => Promise.allSettled([signOff(), sweeping]);
}
