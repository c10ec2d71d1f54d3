import type { Bridge, Feature } from "@bridge-harness/core";
import { Lookout } from "./lookout.ts";
import { namespace } from "./namespace.ts";
import { boardSchema } from "./records.ts";
import { isSubmitted } from "./way.ts";

/**
 * In place of `tasks`, for the keeper: it frees the tasks of holders that have died, on every board. Call it again and
 * again. It resolves with how soon, which is `Infinity` once no holder is left to watch.
 */
export const holderWatch: Feature<() => Promise<number>> = {
  ...namespace,
  start(context) {
    const lookouts = new Map<string, Lookout>();
    return async () => {
      const reviews = (await context.records("board", boardSchema).list()).map(({ repository, holds }) => {
        const lookout = lookouts.get(repository) ?? new Lookout(context, repository);
        lookouts.set(repository, lookout);
        return lookout.review(holds);
      });
      return Math.min(...(await Promise.all(reviews)));
    };
  },
};

/** Whether any task is unfinished, and whether any is held by an agent whose death would free it. */
export async function glanceAtBoards(bridge: Bridge): Promise<{ hasWork: boolean; hasHolders: boolean }> {
  const boards = await bridge.recordsOf(holderWatch, "board", boardSchema).list();
  const holds = boards.flatMap((board) => board.holds);
  return {
    hasWork: boards.some(({ unfinished }) => unfinished > 0),
    hasHolders: holds.some(({ graceMs, step }) => graceMs !== undefined && !isSubmitted(step)),
  };
}
