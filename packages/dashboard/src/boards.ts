import type { Agent, Bridge } from "@bridge-harness/core";
import { describeAdded } from "@bridge-harness/kit/internal";
import { printable } from "@bridge-harness/system";
import { listTasks, type Task, type TaskBoard, tasksOf, watchTasks } from "@bridge-harness/tasks/internal";
import QuickLRU from "quick-lru";
import type { Person } from "./person.ts";
import type { Board, Column, TaskOrder } from "./protocol.ts";

const mostInColumn = 100;
const longestText = 20_000;

/** Every repository's tasks. They are read again only after a change. */
export class Boards {
  readonly #bridge: Bridge;
  readonly #person: Person;
  readonly #added = new QuickLRU<string, Promise<string>>({ maxSize: 100 });
  #isWatching = false;
  #changes = 0;
  #known: { readonly changes: number; readonly boards: Board[] } | undefined;

  constructor(bridge: Bridge, person: Person) {
    this.#bridge = bridge;
    this.#person = person;
  }

  async read(): Promise<Board[]> {
    if (!this.#isWatching) await watchTasks(this.#bridge, () => this.#changes++);
    this.#isWatching = true;
    const changes = this.#changes;
    if (this.#known?.changes !== changes) this.#known = { changes, boards: boardsOf(await listTasks(this.#bridge)) };
    return this.#known.boards;
  }

  /** Resolves with a line that gives the task's id, and what it waits for. */
  add({ repository, key, ...task }: TaskOrder): Promise<string> {
    const adding =
      this.#added.get(key) ??
      this.change(repository, async (board, author) => describeAdded(author, await board.add(task)));
    this.#added.set(key, adding);
    return adding.catch((error: unknown) => {
      this.#added.delete(key);
      throw error;
    });
  }

  /** Acts as the person, as `bridge-harness task` would in that repository. */
  async change<T>(repository: string, work: (board: TaskBoard, person: Agent) => Promise<T>): Promise<T> {
    const tasks = tasksOf(repository);
    const agent = await this.#person.connect({ tasks: false, features: [tasks] });
    return work(agent.feature(tasks), agent).finally(() => agent.close());
  }
}

function boardsOf(all: readonly Task[]): Board[] {
  return [...new Set(all.map(({ repository }) => repository))].sort().map((repository) => {
    const within = (...states: Task["state"][]): Task[] =>
      all.filter((task) => task.repository === repository && states.includes(task.state));
    const latestFirst = (a: Task, b: Task): number => b.since - a.since;
    const columns = [
      column("To do", within("open", "blocked")),
      column("Working", within("working")),
      column("Ended", [...within("failed").sort(latestFirst), ...within("done", "cancelled").sort(latestFirst)]),
    ];
    return { repository, columns };
  });
}

function column(name: Column["name"], tasks: readonly Task[]): Column {
  const shown = (task: Task): Task => ({
    ...task,
    title: printable(task.title),
    details: task.details && shortened(task.details, task),
    result: task.result && shortened(task.result, task),
  });
  return { name, tasks: tasks.slice(0, mostInColumn).map(shown), count: tasks.length };
}

function shortened(text: string, { id }: Task): string {
  const rest = text.length > longestText ? `…\n\n\`bridge-harness task show ${id}\` has the rest.` : "";
  return printable(text.slice(0, longestText)) + rest;
}
