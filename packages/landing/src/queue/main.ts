// The program that the keeper runs for each landing branch. Its argument is the queue's id.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { repositoryOf } from "@bridge-harness/core/internal";
import { busyWhile, finish } from "@bridge-harness/keeper";
import { hasCode } from "@bridge-harness/system";
import { steward as stewardFeature } from "@bridge-harness/tasks/internal/steward";
import { Checker } from "../checks/checker.ts";
import { LandingBranch } from "../history/branch.ts";
import { Repository } from "../history/repository.ts";
import { connectSteward, foldersOf } from "../settings/enrolment.ts";
import { folderOf, readSettings, type Settings } from "../settings/settings.ts";
import { Needs } from "./needs.ts";
import { Queue } from "./queue.ts";

/** No change of the board says that a holder's turn has ended, or that the person has new settings. */
const lookEveryMs = 500;
/** A queue ends once all its worktrees have been gone for this long. */
const unusedMs = 10 * 60_000;

const { env } = process;
const [id = ""] = process.argv.slice(2);
const current = (): Settings => {
  const settings = readSettings(id, env);
  return settings && existsSync(settings.commonFolder) ? settings : finish();
};
const person = await connectSteward(current(), env);
const steward = person.feature(stewardFeature);
const needs = new Needs(person, id);
let news = new AbortController();
const onChange = (): void => news.abort();
await steward.watch(onChange);

for (;;) await serve(current());

/** Runs a queue until the person starts the work again, with other settings or another base. */
async function serve(settings: Settings): Promise<void> {
  const repository = await Repository.open(settings);
  const checker = new Checker(repository, folderOf(id, env));
  const board = repositoryOf(settings.source);
  const line = { repository, branch: new LandingBranch(repository, env), checker, steward, person, needs };
  const queue = new Queue(line, board, onChange);
  busyWhile(() => queue.isBusy);
  await checker.removeOldLogs();
  // The broker may be a new one, which has never heard of them.
  await steward.setFolders(board, id, (known) => [...known, ...foldersOf(settings)]);
  const isCurrent = (): boolean =>
    current().startedAt === settings.startedAt && repositoryOf(settings.source) === board;
  for (let isDue = true, usedAt = performance.now(); isCurrent(); ) {
    const hasNews = news.signal.aborted;
    news = new AbortController();
    if (isDue || hasNews) isDue = await look(queue);
    if (isDue || foldersOf(settings).some(existsSync)) usedAt = performance.now();
    if (performance.now() - usedAt > unusedMs) finish();
    await Promise.allSettled([sleep(lookEveryMs, undefined, { signal: news.signal })]);
  }
  await queue.stop();
}

/** Whether to look again, though the board stays as it is. */
async function look(queue: Queue): Promise<boolean> {
  try {
    const isDue = await queue.look();
    await needs.publish();
    return isDue;
  } catch (error) {
    if (hasCode(error, "BROKER_UNREACHABLE") || hasCode(error, "BUSY")) return true;
    throw error;
  }
}
