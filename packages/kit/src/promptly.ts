import type { Batch, Waker } from "@bridge-harness/core";
import { within } from "@bridge-harness/system";

/** Gives undefined if `work` fails or takes two seconds: a broken bridge must not delay a prompt or an edit. */
export function promptly<T>(work: Promise<T>): Promise<T | undefined> {
  return within(
    2000,
    work.catch(() => undefined),
  );
}

/**
 * Checks out the waiting mail for a hook that the host waits on, and never rejects. After two seconds it gives up, and
 * puts back a batch that comes later.
 */
export async function takePromptly(waker: Waker, options?: { readonly all?: boolean }): Promise<Batch | undefined> {
  const taking = waker.take(options);
  const batch = await promptly(taking);
  if (!batch) void promptly(taking.then((late) => late?.release()));
  return batch;
}
