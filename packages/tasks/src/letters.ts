// The board's mail. What a full mailbox refuses is kept as a record, and posted when there is room.
import type { FeatureContext, Letter, Section } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import type { Draft } from "./draft.ts";
import { type Board, type Mail, mailSchema } from "./records.ts";

/** By repository, recipient and id. `revision` is that of the board when it was written. */
const keptSchema = z.object({ mail: mailSchema, revision: z.int() });

export function letterOf({ from, part, attachments, ...mail }: Mail): Letter {
  const files = attachments?.length ? attachments : undefined;
  const letter = { ...mail, attachments: files, parts: { tasks: part } };
  if (!from) return letter;
  const { origin, ...sender } = from;
  // The board wrote this in its sender's name, so it is not the answer to what the sender has been asked.
  return { ...letter, kind: "message", from: sender, origin, answers: [] };
}

/** Resolves with the agents for which the board then has mail left. Later mail waits behind what is kept. */
export async function post(section: Section, board: Board, all: readonly Mail[]): Promise<Board["owed"]> {
  const { repository, revision } = board;
  const owed = new Set(board.owed);
  for (const mail of all) {
    if (!owed.has(mail.to.id) && (await section.post(letterOf(mail)))) continue;
    await section.records("letter", keptSchema).put([repository, mail.to.id, mail.id], { mail, revision });
    owed.add(mail.to.id);
  }
  return owed.size > 0 ? [...owed] : undefined;
}

/** Posts what is kept for an agent, in order, until its mailbox is full again. */
export async function postKept(context: FeatureContext, draft: Draft, agent: string): Promise<void> {
  const { section, repository, board } = draft;
  const kept = await context.records("letter", keptSchema).list([repository, agent]);
  for (const { mail } of kept.sort((a, b) => a.revision - b.revision)) {
    if (!(await section.post(letterOf(mail)))) return;
    await section.records("letter", keptSchema).put([repository, agent, mail.id], undefined);
  }
  const owed = board.owed?.filter((each) => each !== agent);
  draft.edit({ owed: owed?.length ? owed : undefined });
}
