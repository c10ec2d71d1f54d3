import { BridgeError, type Section } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { isSameAudience, queueOf } from "./audience.ts";
import {
  type Audience,
  type Board,
  type Hold,
  isFinished,
  type Journal,
  type Mail,
  type StoredTask,
  taskSchema,
} from "./records.ts";

/** A steward that has not finished landing a task after this long is taken to be gone for good. */
const sealedForMs = 15 * 60_000;
const atRest = { step: undefined, isAwaited: undefined, review: undefined, wait: undefined, sealedAt: undefined };

/** A change of a board while it is being worked out. Nothing is written until `result` is. */
export class Draft {
  board: Board;
  readonly now: number;
  readonly section: Section;
  readonly mail: Mail[] = [];
  readonly nudges: Audience[] = [];
  readonly #start: Board;
  readonly #stored = new Map<string, StoredTask | undefined>();
  readonly #changed = new Map<string, StoredTask | undefined>();

  constructor(section: Section, board: Board, now: number) {
    this.section = section;
    this.board = this.#start = board;
    this.now = now;
  }

  get repository(): string {
    return this.board.repository;
  }

  async find(id: string | undefined): Promise<StoredTask | undefined> {
    if (id === undefined) return undefined;
    if (this.#changed.has(id)) return this.#changed.get(id);
    if (!this.#stored.has(id))
      this.#stored.set(id, await this.section.records("task", taskSchema).get([this.repository, id]));
    return this.#stored.get(id);
  }

  async get(id: string): Promise<StoredTask> {
    const task = await this.find(id);
    if (task) return task;
    throw unknownTask(id);
  }

  /** The task that an agent is working on, and none that it has put aside. */
  holdOf(agent: string): Hold | undefined {
    return this.board.holds.find((hold) => hold.agent === agent && !hold.isAside);
  }

  nudgeHolder({ holder }: StoredTask): void {
    if (holder) this.nudges.push({ agent: holder.id, author: holder.id });
  }

  /** Adds, replaces or removes a task, and keeps the board's counts. */
  async put(id: string, task: StoredTask | undefined): Promise<void> {
    const before = await this.find(id);
    const unfinished = (each: StoredTask | undefined): number => Number(each !== undefined && !isFinished(each));
    this.#changed.set(id, task);
    this.edit({
      stored: this.board.stored + Number(task !== undefined) - Number(before !== undefined),
      unfinished: this.board.unfinished + unfinished(task) - unfinished(before),
      sweepAt: Math.min(this.board.sweepAt, task?.expiresAt ?? Infinity),
    });
  }

  async update(id: string, change: Partial<StoredTask>): Promise<StoredTask> {
    const task = { ...(await this.get(id)), ...change };
    await this.put(id, task);
    return task;
  }

  edit(change: Partial<Board>): void {
    this.board = { ...this.board, ...change };
  }

  /** Makes a task open. One that was begun goes to the front of its queue. */
  async enqueue(id: string, place: "first" | "last"): Promise<StoredTask> {
    const { audience } = await this.get(id);
    const queue = queueOf(this.board, audience);
    const [toEnd, toRest] = place === "first" ? ["previous", "next"] : ["next", "previous"];
    if (queue) await this.#link(queue[place], { [toEnd]: id });
    const queues = queue
      ? this.board.queues.map((each) => (each === queue ? { ...queue, [place]: id } : each))
      : [...this.board.queues, { audience, first: id, last: id }];
    this.edit({ queues });
    return this.update(id, { state: "open", since: this.now, [toRest]: queue?.[place] });
  }

  /** Takes a task out of its queue, or from its holder. The caller gives it its next state. */
  async withdraw(id: string): Promise<void> {
    const task = await this.get(id);
    const { state, audience, previous, next, way } = task;
    if (way?.sealedAt && this.now - way.sealedAt < sealedForMs) {
      throw new BridgeError("TASK_LANDING", `task ${id} is being landed at this moment, so it is too late for that.`);
    }
    if (way?.step) this.nudgeHolder(task);
    this.edit({ holds: this.board.holds.filter(({ task }) => task !== id) });
    await this.update(id, {
      previous: undefined,
      next: undefined,
      reminded: undefined,
      stalled: undefined,
      subtasks: undefined,
      way: way && { ...way, ...atRest },
    });
    if (state !== "open") return;
    await this.#link(previous, { next });
    await this.#link(next, { previous });
    const queues = this.board.queues.flatMap((queue) => {
      if (!isSameAudience(queue.audience, audience)) return queue;
      const [first, last] = [previous ? queue.first : next, next ? queue.last : previous];
      return first && last ? { audience, first, last } : [];
    });
    this.edit({ queues });
  }

  /** The board to write, with its journal. Undefined if nothing has changed. */
  result(): Board | undefined {
    if (this.board === this.#start && this.mail.length === 0) return undefined;
    const writes = [...this.#changed].map(([id, task]) => ({
      id,
      set: task && difference(this.#stored.get(id), task),
    }));
    const flags = writes
      .map(({ id }) => id)
      .filter((id) => needOf(this.#stored.get(id)) !== needOf(this.#changed.get(id)));
    // Those whom a queue or a hold of this audience already concerned are still looking out for it.
    const fresh = (part: "queues" | "holds"): Audience[] =>
      this.board[part]
        .map(({ audience }) => audience)
        .filter((audience) => !this.#start[part].some((before) => isSameAudience(before.audience, audience)));
    const nudges = [...this.nudges, ...fresh("queues"), ...fresh("holds")];
    const journal: Journal = { writes, mail: this.mail, flags, nudges };
    return { ...this.board, revision: this.#start.revision + 1, journal };
  }

  async #link(id: string | undefined, links: Pick<StoredTask, "previous" | "next">): Promise<void> {
    if (id !== undefined && (await this.find(id))) await this.update(id, links);
  }
}

export function unknownTask(id: string): BridgeError {
  return new BridgeError(
    "UNKNOWN_TASK",
    `no task ${quote(id)} on this repository's board. List the tasks to see their ids.`,
  );
}

/** How a task needs the person, if it does. */
export function troubleOf(task: StoredTask | undefined): "failed-task" | "stuck-task" | undefined {
  if (task?.state === "failed") return "failed-task";
  return task?.stalled ? "stuck-task" : undefined;
}

function needOf(task: StoredTask | undefined): string | undefined {
  return troubleOf(task) ?? task?.way?.wait?.reason;
}

function difference(before: StoredTask | undefined, after: StoredTask): Record<string, unknown> {
  const old = new Map(Object.entries(before ?? {}));
  const changed = Object.entries(after).filter(([field, value]) => value !== old.get(field));
  return Object.fromEntries(changed.map(([field, value]) => [field, value ?? null]));
}
