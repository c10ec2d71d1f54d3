import type { Agent, Bridge, Need } from "@bridge-harness/core";
import { describeAdded } from "@bridge-harness/kit/internal";
import { BridgeError, printable, quote } from "@bridge-harness/system";
import { listTasks, type Task, type TaskBoard, tasksOf, watchTasks } from "@bridge-harness/tasks/internal";
import QuickLRU from "quick-lru";
import { columnsOf } from "./columns.ts";
import type { Person } from "./person.ts";
import type { Board, BoardQuery, BoardSummary, Judgement, TaskBrief, TaskOrder } from "./protocol.ts";

/** What the board keeps of a verdict, less room for the marks with which it quotes one. */
const longestWords = { approval: 2000, rejection: 15_000 };

type ByRepository = ReadonlyMap<string, readonly Task[]>;

/** Every repository's tasks. They are read again only after a change. */
export class Boards {
  readonly #bridge: Bridge;
  readonly #person: Person;
  readonly #added = new QuickLRU<string, Promise<string>>({ maxSize: 100 });
  #isWatching = false;
  #changes = 0;
  #known: { readonly changes: number; readonly tasks: ByRepository } | undefined;

  constructor(bridge: Bridge, person: Person) {
    this.#bridge = bridge;
    this.#person = person;
  }

  async summarise(needs: readonly Need[]): Promise<{ boards: BoardSummary[]; revision: number }> {
    const revision = this.#changes;
    const named = new Set(needs.map(({ about }) => about));
    const boards = [...(await this.#read())].map(([repository, tasks]) => ({
      repository,
      unfinished: tasks.filter(({ state }) => state === "open" || state === "blocked" || state === "working").length,
      notable: tasks.filter(({ id, state }) => state === "working" || named.has(id)).map(briefOf),
    }));
    return { boards, revision };
  }

  async find(query: BoardQuery): Promise<Board[]> {
    return [...(await this.#read())]
      .filter(([repository]) => repository === (query.repository ?? repository))
      .map(([repository, tasks]) => ({ repository, columns: columnsOf(tasks, query) }));
  }

  async get(repository: string, id: string): Promise<Task> {
    const task = (await this.#read()).get(repository)?.find((each) => each.id === id);
    if (task) return task;
    throw new BridgeError("UNKNOWN_TASK", `this repository has no task ${quote(id)}.`);
  }

  async some(repository: string, ids: readonly string[]): Promise<Task[]> {
    const wanted = new Set(ids);
    return (await this.#read()).get(repository)?.filter(({ id }) => wanted.has(id)) ?? [];
  }

  async judge({ repository, id, commit, approves, words }: Judgement): Promise<void> {
    const most = approves ? longestWords.approval : longestWords.rejection;
    if ((approves ? words : words.replace(/^/gm, "> ")).length > most) {
      throw new BridgeError("INVALID_INPUT", `the words may take ${most} characters in all. Shorten them.`);
    }
    const verdict = { id, commit, result: words };
    // The review was asked of the home's own person, whatever name they write under.
    const options = { isUnnamed: true };
    await this.change(repository, (board) => (approves ? board.approve(verdict) : board.reject(verdict)), options);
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
  async change<T>(
    repository: string,
    work: (board: TaskBoard, person: Agent) => Promise<T>,
    { isUnnamed = false }: { readonly isUnnamed?: boolean } = {},
  ): Promise<T> {
    const tasks = tasksOf(repository);
    const agent = await this.#person.connect({ tasks: false, features: [tasks] }, isUnnamed);
    return work(agent.feature(tasks), agent).finally(() => agent.close());
  }

  async #read(): Promise<ByRepository> {
    if (!this.#isWatching) await watchTasks(this.#bridge, () => this.#changes++);
    this.#isWatching = true;
    const changes = this.#changes;
    if (this.#known?.changes !== changes) this.#known = { changes, tasks: grouped(await listTasks(this.#bridge)) };
    return this.#known.tasks;
  }
}

function grouped(all: readonly Task[]): ByRepository {
  const repositories = [...new Set(all.map(({ repository }) => repository))].sort();
  return new Map(repositories.map((key) => [key, all.filter(({ repository }) => repository === key)]));
}

function briefOf({ id, repository, title, state, assignee, stuck, waiting, since }: Task): TaskBrief {
  return { id, repository, title: printable(title), state, assignee, stuck, waiting, since };
}
