import { holdKey, holds } from "../attachments/records.ts";
import { spentAttachments } from "../attachments/removal.ts";
import { dismissals } from "../attention/dismissals.ts";
import { flags } from "../attention/flags.ts";
import type { Broker, Key } from "../broker.ts";
import { dialogKey, dialogRecords } from "../dialogs/records.ts";
import { keyOf as delayKey, delays } from "../history/delays.ts";
import { departures } from "../identity/departures.ts";
import { projectNames } from "../identity/project-names.ts";
import { told } from "../mail/notice.ts";
import { failedRequests, openRequests, keyOf as requestKey } from "../mail/request-records.ts";
import { bodyKey, sharedBodies } from "../mail/shared-bodies.ts";
import { fold } from "../protocol/names.ts";
import type { Table } from "../protocol/table.ts";
import { keyOf as reservationKey, reservationTable } from "../reservations/reservations.ts";

/** One piece of a sweep, which may fail without stopping the others. */
export type Chore = () => Promise<void>;

type FindExpired = (broker: Broker, now: number) => Promise<Chore[]>;

/** The tables whose records the sweep removes once their `expiresAt` has passed. */
export const expiringTables: readonly FindExpired[] = [
  expiring(told, ({ id }) => [id]),
  expiring(departures, ({ id }) => [id]),
  expiring(delays, delayKey),
  expiring(dismissals, ({ person, need }) => [person, need]),
  expiring(dialogRecords, dialogKey),
  expiring(flags, ({ key }) => [key]),
  expiring(reservationTable, reservationKey),
  expiring(projectNames, ({ name }) => [fold(name)]),
  expiring(openRequests, requestKey),
  expiring(failedRequests, requestKey),
  expiring(sharedBodies, ({ id }) => [id], bodyKey),
  expiring(holds, holdKey),
  spentAttachments,
];

/** `attachedKey` is the whole key of another record that goes with each. */
function expiring<T extends { readonly expiresAt: number }>(
  table: Table<T>,
  keyOf: (record: T) => Key,
  attachedKey?: (record: T) => Key,
): FindExpired {
  return async (broker, now) =>
    (await table.list(broker))
      .filter(({ expiresAt }) => expiresAt <= now)
      .map((record) => async () => {
        const current = await table.find(broker, keyOf(record));
        if (!current || current.expiresAt > now) return;
        if (attachedKey) await broker.records.put(attachedKey(record), undefined, { bulk: true });
        await table.put(broker, keyOf(record), undefined);
      });
}
