import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import { derivedId } from "../protocol/ids.ts";
import { Table } from "../protocol/table.ts";
import { type DialogRequest, dialogRequest, type OpenDialog } from "./dialog.ts";

/** It counts only while its agent's presence lists its id, so one that a dead agent left is never shown. */
export interface DialogRecord extends OpenDialog {
  readonly agent: string;
  readonly nonce: string;
  readonly expiresAt: number;
}

export const dialogRecords: Table<DialogRecord> = new Table(
  "dialog",
  z.object({
    id: z.string().check(z.minLength(1)),
    agent: z.string().check(z.minLength(1)),
    nonce: z.string(),
    request: dialogRequest,
    unanswerable: z.optional(z.string()),
    since: z.number(),
    expiresAt: z.number(),
  }),
);

export const dialogKey = ({ agent, id }: Pick<DialogRecord, "agent" | "id">): Key => [agent, id];

/** The id is a digest of the request. So whoever answers by id answers what they saw, whoever has written to the broker since. */
export function dialogId(agent: string, nonce: string, request: DialogRequest): string {
  return derivedId("dialog", agent, nonce, JSON.stringify(dialogRequest.parse(request)));
}

/** An agent's open dialogs, oldest first. */
export async function readDialogs(broker: Broker, agent: string): Promise<DialogRecord[]> {
  const ids = (await presenceOf(broker, idKey(agent)))?.dialogs ?? [];
  const found = await Promise.all(
    ids.map(async (id) => {
      const record = await dialogRecords.find(broker, dialogKey({ agent, id }));
      return record && dialogId(agent, record.nonce, record.request) === id ? [{ ...record, agent, id }] : [];
    }),
  );
  return found.flat();
}
