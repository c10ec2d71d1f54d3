// Pi loads its extensions anew for `/new`, `/fork` and `/reload`. The agent waits in a global meanwhile, still online.
import type { Agent, Membership } from "@bridge-harness/kit";

interface Parked {
  readonly membership?: Membership;
  /** What version 0.1 parks instead, which a `/reload` after an upgrade finds. */
  readonly member?: { readonly agent: Agent };
  readonly timer: NodeJS.Timeout;
}

const shared: typeof globalThis & { bridgeHarnessParked?: Parked } = globalThis;
/** Past this, the extension was removed and nothing is coming for the agent. */
const longestParkMs = 30_000;

export function park(membership: Membership): void {
  const abandon = async () => (await unpark())?.leave();
  shared.bridgeHarnessParked = { membership, timer: setTimeout(abandon, longestParkMs).unref() };
}

export async function unpark(): Promise<Membership | undefined> {
  const parked = shared.bridgeHarnessParked;
  shared.bridgeHarnessParked = undefined;
  clearTimeout(parked?.timer);
  await parked?.member?.agent.close();
  return parked?.membership;
}
