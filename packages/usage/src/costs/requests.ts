import type { ModelRequest } from "../counts/request.ts";
import { tallyOf } from "../counts/tally.ts";
import { type OwnPrices, Prices } from "./prices.ts";
import { type Spending, Total } from "./spending.ts";

/** What requests that were made just now cost, for a command that makes them outside any bridge. */
export async function spendingOf(
  requests: readonly Omit<ModelRequest, "id" | "at">[],
  own?: OwnPrices,
): Promise<Spending> {
  const at = Date.now();
  const tallies = requests.map((request) => tallyOf({ ...request, id: "", at }));
  const [prices, total] = [new Prices(own), new Total()];
  await prices.prepare(tallies);
  for (const tally of tallies) total.add(tally, prices.dollarsOf(tally, at));
  return total.spending;
}
