import { BridgeError, poll, printable, quote } from "@bridge-harness/system";
import type { Link } from "../connection/link.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import type { Peer } from "../identity/roster.ts";
import { appender, toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";

/** How long a host may take to stop its turn. */
export const stopPatienceMs = 10_000;

/** Asks an agent to stop its turn, and waits until its presence says how that went. False if it was idle. */
export async function interrupt(link: Link, { id: agent, name, presence }: Peer): Promise<boolean> {
  const refusal = (cause: string): BridgeError =>
    new BridgeError("CANNOT_INTERRUPT", `${quote(name)} was not interrupted: ${cause}.`);
  if (!presence) throw refusal("it is offline");
  if (!presence.interruptible) {
    if (presence.status === "idle" && presence.reportsTurns) return false;
    throw refusal("its host offers no way to stop a turn. Stop it where it runs");
  }
  const id = entryId();
  const { full } = await link.call(appender(toEntry({ kind: "interrupt", id, run: presence.run }), [agent]));
  if (full.length > 0) throw refusal("its mailbox is full");
  const look = () =>
    link.call(async (broker) => (await presenceOf(broker, idKey(agent)))?.interrupts?.find((each) => each.id === id));
  const outcome = await poll(look, { withinMs: 2 * stopPatienceMs, everyMs: 100 });
  if (!outcome || outcome.problem) throw refusal(printable(outcome?.problem ?? "it did not answer"));
  return outcome.wasRunning;
}
