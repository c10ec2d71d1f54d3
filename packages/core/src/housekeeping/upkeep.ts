import type { Member } from "../identity/member.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { sweep, upkeepMs } from "./sweep.ts";

/** An agent's chores, which nothing waits for: soon after it connects, and then now and again until `closed`. */
export function keepUp(member: Member, mailbox: Mailbox, closed: AbortSignal): void {
  const { link, identity, notices } = member;
  let timer: NodeJS.Timeout | undefined;

  function schedule(delayMs: number): void {
    clearTimeout(timer);
    if (!closed.aborted) timer = setTimeout(run, delayMs).unref();
  }

  function run(): void {
    schedule(upkeepMs(link.limits));
    if (!link.broker) return;
    mailbox.dropExpired();
    mailbox.changed.emit();
    const touched = identity.sendOnly ? Promise.resolve() : identity.touch();
    notices.inBackground(
      "expire old mail",
      touched.then(() => link.call((broker) => sweep(broker, link))),
    );
  }

  link.changed.on(() => link.broker && schedule(0));
  closed.addEventListener("abort", () => clearTimeout(timer));
}
