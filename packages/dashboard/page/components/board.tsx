import { useSignal } from "@preact/signals";
import type { Column } from "../../src/protocol.ts";
import { listed, repositoryName } from "../format.ts";
import { useBoards } from "../state/boards.ts";
import { unknown } from "../state/live.ts";
import { usePolled } from "../state/polled.ts";
import { useRepository } from "../state/repository.ts";
import { linkTo, route } from "../state/view.ts";
import { Card } from "./card.tsx";
import { RepositoryChoice } from "./repository-choice.tsx";
import { TaskForm } from "./task-form.tsx";

const step = 100;

export function TaskBoard() {
  const { repository, repositories } = useRepository();
  const { search, at } = route.value;
  const most = useSignal(step);
  const { boards, problem } = useBoards(repository ? { repository, search, at, most: most.value } : undefined);
  const board = boards?.find((each) => each.repository === repository);
  const ids = board?.columns.flatMap(({ tasks }) => tasks.filter(({ attempts }) => attempts > 0).map(({ id }) => id));
  const spent = usePolled("costs", repository && ids?.length ? { repository, ids } : undefined, 5000).value;
  const costs = new Map(spent?.repository === repository ? Object.entries(spent?.costs ?? {}) : []);
  const empty = "No tasks yet. Add one, and the next agent of this repository that is free takes it.";
  return (
    <main>
      <header class="heading">
        <h2>Tasks</h2>
        <p>
          {listed(
            repositories.length < 2 && repository && repositoryName(repository),
            search && `matching “${search}”`,
          )}
        </p>
        {search && (
          <a class="link" href={linkTo({ search })}>
            Search all messages
          </a>
        )}
        <RepositoryChoice show="tasks" repository={repository} repositories={repositories} />
      </header>
      <div class="board" tabindex={0}>
        {problem && <p class="beginning">The board could not be read. {problem}</p>}
        {board?.columns.map((column) => (
          <TaskColumn key={column.name} column={column} costs={costs} onMore={() => (most.value += step)} />
        ))}
        {!board && !problem && <p class="beginning empty">{boards ? empty : unknown.value}</p>}
      </div>
      {repository && <TaskForm repository={repository} />}
    </main>
  );
}

interface ColumnProps {
  readonly column: Column;
  readonly costs: ReadonlyMap<string, string>;
  onMore(): void;
}

function TaskColumn({ column: { name, tasks, count }, costs, onMore }: ColumnProps) {
  return (
    <section aria-label={name}>
      <h3>
        {name} <small>{count.toLocaleString()}</small>
      </h3>
      {tasks.map((task) => (
        <Card key={`${task.repository} ${task.id}`} task={task} cost={costs.get(task.id)} />
      ))}
      {count > tasks.length && (
        <button type="button" class="quiet" onClick={onMore}>
          And {(count - tasks.length).toLocaleString()} more
        </button>
      )}
    </section>
  );
}
