import { rm, stat } from "node:fs/promises";
import { Backoff, messageOf } from "@bridge-harness/system";
import type { Needs } from "./needs.ts";

const triesBeforeTelling = 3;
/** Git holds a lock for moments. One that is this old was left by a git that was killed. */
const staleLockMs = 30_000;

/** Steps that failed through no fault of a task's, as when a remote is down. Each is tried until it works. */
export class Failures {
  readonly #needs: Needs;
  readonly #failed = new Map<string, { readonly backoff: Backoff; readonly retryAt: number }>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  isResting(job: string): boolean {
    return (this.#failed.get(job)?.retryAt ?? 0) > performance.now();
  }

  /** `job` follows "Cannot": "land task t1". */
  async add(job: string, error: unknown): Promise<void> {
    const detail = messageOf(error);
    console.error(`cannot ${job}: ${detail}`);
    const backoff = this.#failed.get(job)?.backoff ?? new Backoff(250, 30_000);
    this.#failed.set(job, { backoff, retryAt: performance.now() + backoff.next() });
    if (backoff.failures >= triesBeforeTelling) {
      this.#needs.set(job, {
        summary: `Cannot ${job}`,
        detail,
        remedy: "Mend the cause. It is tried again by itself.",
      });
    }
    await Promise.allSettled([removeStaleLock(detail)]);
  }

  clear(isOver: (job: string) => boolean): void {
    for (const job of [...this.#failed.keys()].filter(isOver)) {
      this.#failed.delete(job);
      this.#needs.set(job, undefined);
    }
  }
}

/** Only a lock on one of our worktrees, or on a ref that we were updating. */
async function removeStaleLock(failure: string): Promise<void> {
  const lock = /'([^'\n]+[\\/](?:worktrees|refs)[\\/][^'\n]+\.lock)'/.exec(failure)?.[1];
  if (lock && Date.now() - (await stat(lock)).mtimeMs > staleLockMs) await rm(lock);
}
