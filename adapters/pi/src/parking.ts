// Pi loads its extensions anew for `/new`, `/fork` and `/reload`. The agent waits in a global meanwhile, still online.
import type { Membership } from "@bridge-harness/kit";

interface Parked {
  readonly membership: Membership;
  readonly timer: NodeJS.Timeout;
}

const shared: typeof globalThis & { bridgeHarnessParked?: Parked } = globalThis;
/** Past this, the extension was removed and nothing is coming for the agent. */
const longestParkMs = 30_000;

export function park(membership: Membership): void {
  const abandon = () => unpark()?.leave();
  shared.bridgeHarnessParked = { membership, timer: setTimeout(abandon, longestParkMs).unref() };
}

export function unpark(): Membership | undefined {
  const parked = shared.bridgeHarnessParked;
  shared.bridgeHarnessParked = undefined;
  clearTimeout(parked?.timer);
  return parked?.membership;
}
