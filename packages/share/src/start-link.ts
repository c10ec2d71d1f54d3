import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureLink, isLinkRunning, linkFiles } from "@bridge-harness/connect/internal";
import { keepPackage } from "@bridge-harness/install/internal";
import type { Store } from "./store.ts";

/** Starts the link if there is a share and none runs, and notes for agents how to start it. */
export async function startLink(store: Store): Promise<void> {
  const { env } = store;
  const { script } = linkFiles(env);
  if (store.shares().every(({ closedAt }) => closedAt) || (existsSync(script) && isLinkRunning(env))) return;
  // Agents start it from a copy that outlasts an `npx` cache.
  writeFileSync(script, join(await keepPackage(env, import.meta.url), "dist", "link.js"), { mode: 0o600 });
  await ensureLink(env);
}

/** Resolves with the first result of `look` that is not undefined, or with undefined after `ms`. */
export async function awaitLink<T>(store: Store, ms: number, look: () => T | undefined): Promise<T | undefined> {
  await startLink(store);
  for (const deadline = performance.now() + ms; look() === undefined && performance.now() < deadline; await sleep(50)) {
    // A link that found no share may have been on its way out.
    if (!existsSync(linkFiles(store.env).script)) await startLink(store);
    else await ensureLink(store.env);
  }
  return look();
}
