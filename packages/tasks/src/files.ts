// How long the files of tasks are kept.
import type { Attachable, Attachment, FeatureContext } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import { finishedKeptMs, type StoredTask, unfinishedKeptMs } from "./records.ts";

/** Stores the files for `work`, and lets them go if that is refused. They last a week, unless the task keeps them. */
export async function withFiles<T>(
  context: FeatureContext,
  files: readonly Attachable[] | undefined,
  holder: string,
  work: (stored?: Attachment[]) => Promise<T>,
): Promise<T> {
  const expiresAt = context.now() + finishedKeptMs + (holder.startsWith("task-") ? unfinishedKeptMs : 0);
  const stored = files?.length ? await context.attachments.store(files, { holder, expiresAt }) : undefined;
  return work(stored).catch(async (error: unknown) => {
    const isInDoubt = hasCode(error, "BROKER_UNREACHABLE") || hasCode(error, "CLOSED");
    if (stored && !isInDoubt) await Promise.allSettled([context.attachments.release(stored, holder)]);
    throw error;
  });
}

/** Keeps a task's own files and those of its result for as long as a task that is added now can need them. */
export async function keepFiles(context: FeatureContext, task: StoredTask): Promise<void> {
  const keeping = { holder: `task-${task.token}`, expiresAt: context.now() + unfinishedKeptMs + finishedKeptMs };
  for (const files of [task.attachments, task.resultAttachments]) {
    if (files?.length) await context.attachments.store(files, keeping);
  }
}

export function releaseFiles(context: FeatureContext, task: StoredTask): Promise<void> {
  const { attachments = [], resultAttachments = [], token } = task;
  return context.attachments.release([...attachments, ...resultAttachments], `task-${token}`);
}
