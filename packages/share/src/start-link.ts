import { join } from "node:path";
import { keepPackage } from "@bridge-harness/install/internal";
import { isCurrent, isKept, keep } from "@bridge-harness/keeper";
import { poll } from "@bridge-harness/system";
import { linkName } from "./link-files.ts";
import { readLinkState } from "./link-state.ts";
import type { Store } from "./store.ts";

/** Has the keeper run the link, if there is a share. */
export async function startLink(store: Store): Promise<void> {
  const { env } = store;
  if (store.shares().every(({ closedAt }) => closedAt) || (isCurrent(env, linkName) && readLinkState(env))) return;
  // It runs from a copy that outlasts an `npx` cache.
  const module = join(await keepPackage(env, import.meta.url), "dist", "link.js");
  await keep(env, { name: linkName, title: "the link to colleagues", module });
}

/** Resolves with the first result of `look` that is not undefined, or with undefined after `ms`. */
export async function awaitLink<T>(store: Store, ms: number, look: () => T | undefined): Promise<T | undefined> {
  await startLink(store);
  const hasResult = async (): Promise<boolean> => {
    // A link that found no share may have been on its way out.
    if (!isKept(store.env, linkName)) await startLink(store);
    return look() !== undefined;
  };
  await poll(hasResult, { withinMs: ms });
  return look();
}
