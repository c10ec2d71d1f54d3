import type { Agent, Bridge, Need } from "@bridge-harness/core";
import { describeAdded } from "@bridge-harness/kit/internal";
import { BridgeError, printable, quote } from "@bridge-harness/system";
import { type Task, type TaskBoard, tasksOf } from "@bridge-harness/tasks/internal";
import QuickLRU from "quick-lru";
import { columnsOf } from "./columns.ts";
import { KnownTasks } from "./known-tasks.ts";
import type { Person } from "./person.ts";
import type { Board, BoardQuery, BoardSummary, Judgement, TaskBrief, TaskOrder } from "./protocol.ts";

/** What the board keeps of a verdict, less room for the marks with which it quotes one. */
const longestWords = { approval: 2000, rejection: 15_000 };

/** Every repository's board, as the page reads and changes it. */
export class Boards {
  readonly #tasks: KnownTasks;
  readonly #person: Person;
  readonly #added = new QuickLRU<string, Promise<string>>({ maxSize: 100 });

  constructor(bridge: Bridge, person: Person) {
    this.#tasks = new KnownTasks(bridge);
    this.#person = person;
  }

  async summarise(needs: readonly Need[]): Promise<{ boards: BoardSummary[]; revision: number }> {
    const { revision, byRepository } = await this.#tasks.recent();
    const named = new Set(needs.map(({ about }) => about));
    const boards = [...byRepository].map(([repository, tasks]) => ({
      repository,
      unfinished: tasks.filter(({ state }) => state === "open" || state === "blocked" || state === "working").length,
      notable: tasks.filter(({ id, state }) => state === "working" || named.has(id)).map(briefOf),
    }));
    return { boards, revision };
  }

  async find(query: BoardQuery): Promise<Board[]> {
    return [...(await this.#tasks.recent()).byRepository]
      .filter(([repository]) => repository === (query.repository ?? repository))
      .map(([repository, tasks]) => ({ repository, columns: columnsOf(tasks, query) }));
  }

  async get(repository: string, id: string): Promise<Task> {
    const task = (await this.#tasks.current()).byRepository.get(repository)?.find((each) => each.id === id);
    if (task) return task;
    throw new BridgeError("UNKNOWN_TASK", `this repository has no task ${quote(id)}.`);
  }

  async some(repository: string, ids: readonly string[]): Promise<Task[]> {
    const wanted = new Set(ids);
    return (await this.#tasks.recent()).byRepository.get(repository)?.filter(({ id }) => wanted.has(id)) ?? [];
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
}

function briefOf({ id, repository, title, state, assignee, stuck, waiting, since }: Task): TaskBrief {
  return { id, repository, title: printable(title), state, assignee, stuck, waiting, since };
}
