import type { FeatureContext } from "@bridge-harness/core";
import { accountKey, accountSchema, dayMs, daySchema, hourKey, keptDays, sheetSchema } from "./records.ts";

/** Removes the days that are past keeping, and the accounts of agents outside teams that have counted nothing since. */
export async function sweep({ records, closed }: FeatureContext, now: number): Promise<void> {
  const oldest = now - keptDays * dayMs;
  const [days, sheets] = [records("day", daySchema), records("sheet", sheetSchema)];
  const accounts = records("account", accountSchema);
  for (const { day } of (await days.list()).filter(({ day }) => (day + 1) * dayMs < oldest)) {
    for (const { hour, agent, account } of await sheets.list([`${day}`])) {
      if (closed.aborted) return;
      const key = accountKey(account);
      if (!account.team && ((await accounts.get(key))?.at ?? now) < oldest) await accounts.put(key, undefined);
      await sheets.put([...hourKey(hour), agent], undefined);
    }
    await days.put([`${day}`], undefined);
  }
}
