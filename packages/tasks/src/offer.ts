// Who is told that a board has work. An offer goes to one free agent, which passes it on if tasks are left. A second
// agent looks a little later, in case the first is frozen or dies. Only when too few are free are the busy ones told.
import type { FeatureContext } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import { queueOf } from "./audience.ts";
import { findCandidates } from "./candidates.ts";
import { type Audience, audienceSchema, type Board } from "./records.ts";

export interface Offer {
  readonly repository: string;
  readonly audience: Audience;
  /** The task that was first in the queue. */
  readonly first?: string;
  /** The agents that have had this offer, and took nothing. */
  readonly passed: readonly string[];
  readonly isStandby?: boolean;
}

export const offerSchema: z.ZodMiniType<Offer> = z.object({
  repository: z.string(),
  audience: audienceSchema,
  first: z.optional(z.string()),
  passed: z.array(z.string()),
  isStandby: z.optional(z.boolean()),
});

/** Has a few of the agents that these audiences concern look at the board. */
export async function nudge(context: FeatureContext, board: Board, audiences: readonly Audience[]): Promise<void> {
  const { nudges } = context;
  const named = [...new Set(audiences.flatMap(({ agent, author }) => (agent ? [agent, author] : [author])))];
  const states = named.length > 0 ? await nudges.statesOf(named) : [];
  const listening: string[] = [];
  for (const [index, id] of named.entries()) {
    // A stand-in goes on listening while the agent that it stands for is away.
    if (states[index] !== "offline" || (await nudges.profileOf(id))?.origin) listening.push(id);
  }
  await nudges.send(listening);
  const open = new Map(
    audiences.flatMap((each) => (each.agent ? [] : [[`${each.author} ${each.role}`, each] as const])),
  );
  for (const audience of open.values()) await offer(context, board, audience, []);
}

export async function offer(
  context: FeatureContext,
  board: Board,
  audience: Audience,
  passed: readonly string[],
): Promise<void> {
  const { nudges } = context;
  const { repository, holds } = board;
  const first = queueOf(board, audience)?.first;
  // A holder looks at the board by itself when it is done.
  const excused = new Set([...passed, ...holds.flatMap(({ agent, isAside }) => (isAside ? [] : agent))]);
  const wanted = first ? 2 : 1;
  const found = await findCandidates(context, { repository, audience, excused, wanted });
  const [taker, standby] = [found.free.slice(0, wanted - 1), found.free.slice(wanted - 1, wanted)];
  const note = { repository, audience, first, passed };
  await nudges.send(taker, note satisfies Offer);
  if (standby.length === 0) return nudges.send(found.occupied);
  await nudges.send(standby, { ...note, passed: [...passed, ...taker], isStandby: true } satisfies Offer);
}
