import { noteDelay } from "../history/delays.ts";
import type { Member } from "../identity/member.ts";

/** Notes, for the report, how long an agent waits at each dialog. Returns the function that stops that. */
export function timeDialogs({ link, identity, presence, notices }: Member): () => void {
  let since: number | undefined;
  return presence.changed.on(() => {
    if ((presence.condition.status === "waiting") === (since !== undefined)) return;
    const now = link.clock.shared;
    const stretch = since === undefined ? { since: now } : { since, until: now };
    since = since === undefined ? now : undefined;
    notices.inBackground("note its wait", noteDelay(link, { kind: "dialog", agent: identity.profile, ...stretch }));
  });
}
