import type { Draft } from "./draft.ts";
import { heldUpMail } from "./mail.ts";
import type { Obstacle, StoredTask } from "./records.ts";

/** So many tasks learn of another's change in one write of the board. */
const mostAtOnce = 50;

/** A task has ended, or was opened again. What comes after it learns of that before the change resolves. */
export function announce(draft: Draft, { id, dependents }: StoredTask): void {
  if (dependents.length > 0)
    draft.edit({ news: [...draft.board.news.filter((each) => each.id !== id), { id, from: 0 }] });
}

export async function passOnNews(draft: Draft): Promise<void> {
  for (let room = mostAtOnce; room > 0; ) {
    const [news, ...later] = draft.board.news;
    if (!news) return;
    const task = await draft.find(news.id);
    const ids = task?.dependents.slice(news.from, news.from + room) ?? [];
    const from = news.from + ids.length;
    draft.edit({ news: from < (task?.dependents.length ?? 0) ? [{ id: news.id, from }, ...later] : later });
    room -= Math.max(ids.length, 1);
    for (const dependent of await Promise.all(ids.map((id) => draft.find(id)))) {
      if (task && dependent?.waitingFor.includes(task.id)) await inform(draft, dependent, task);
    }
  }
}

/** What keeps a task from ever being done, for those that come after it. */
export function obstacleOf({ id, state, author, obstacles: [first] }: StoredTask): Obstacle[] {
  if (state === "failed" || state === "cancelled") return [{ via: id, task: id, state, author: author.id }];
  return first ? [{ ...first, via: id }] : [];
}

async function inform(draft: Draft, before: StoredTask, about: StoredTask): Promise<void> {
  const obstacles = [...before.obstacles.filter(({ via }) => via !== about.id), ...obstacleOf(about)];
  const waitingFor = before.waitingFor.filter((id) => id !== about.id || about.state !== "done");
  const task = await draft.update(before.id, { obstacles, waitingFor });
  const [[was], [is]] = [before.obstacles, obstacles];
  if (task.state !== "blocked") return;
  if (waitingFor.length === 0) await draft.enqueue(task.id, "last");
  if (was?.task !== is?.task || was?.state !== is?.state) announce(draft, task);
  // The author of the task that failed has been told of that.
  if (is && !was && is.author !== task.author.id) draft.mail.push(heldUpMail(draft, task));
}
