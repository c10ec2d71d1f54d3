import { BridgeError, quote } from "@bridge-harness/system";
import type { Broker, HistoryLimits } from "../broker.ts";

const mostDays = 36_500;
const fewestBytes = 1024 ** 2;

/** The bridge's retention, after `change` if there is one. What `change` leaves out stays as it is. */
export async function applyRetention(broker: Broker, change?: Partial<HistoryLimits>): Promise<HistoryLimits> {
  const { retention } = broker;
  if (!retention)
    throw new BridgeError("UNSUPPORTED_VERSION", `${broker.description} cannot show or set its retention.`);
  const current = await retention.get();
  if (!change) return current;
  const unknown = Object.keys(change).find((key) => !(key in current));
  if (unknown)
    throw new BridgeError("INVALID_INPUT", `retention has historyDays and historyBytes, not ${quote(unknown)}.`);
  const { historyDays = current.historyDays, historyBytes = current.historyBytes } = change;
  if (!(Number.isFinite(historyDays) && historyDays > 0 && historyDays <= mostDays)) {
    throw new BridgeError("INVALID_INPUT", `history is kept for more than 0 and at most ${mostDays} days.`);
  }
  if (!Number.isSafeInteger(historyBytes) || historyBytes < fewestBytes) {
    throw new BridgeError("INVALID_INPUT", `history's size is a whole number of bytes, at least ${fewestBytes}.`);
  }
  await retention.set({ historyDays, historyBytes });
  return retention.get();
}
