// Which task a request was made for.
import type { Agent, FeatureContext, Message } from "@bridge-harness/core";
import { heldBy, taskToWorkOn } from "@bridge-harness/tasks/internal";
import type { TaskName } from "./records.ts";

/** From `at` on, the agent worked on this task, or on none that mail named. */
interface Errand {
  readonly at: number;
  readonly task?: TaskName;
}

const mostKept = 200;

/**
 * Mail that hands a task over, sends it back or asks for its review makes the rest of that turn the task's. Any other
 * turn is that of the task that the agent holds. Hosts tell of a request late, so this goes by its time.
 */
export class Errands {
  #errands: Errand[] = [];

  constructor({ activity }: FeatureContext) {
    activity.onHeard((messages) => this.#heard(messages));
    activity.onTurnOver(() => this.#add({ at: Date.now() }));
  }

  /** Resolves with the function that gives the task at each of these times. */
  async lookUp(agent: Agent, times: readonly number[]): Promise<(time: number) => TaskName | undefined> {
    const named = (time: number): TaskName | undefined => this.#errands.findLast(({ at }) => at <= time)?.task;
    const hold = times.length > 0 ? await heldBy(agent) : undefined;
    if (!hold) return named;
    const task = { repository: hold.repository, id: hold.id };
    const last = this.#errands.at(-1) ?? { at: 0 };
    const at = Math.max(last.at, hold.since);
    const hasTakenAnother = last.task?.id !== task.id && hold.since > last.at;
    // The requests that follow its `done` in this turn are the task's too, until it takes another.
    if ((!last.task || hasTakenAnother) && times.some((time) => time >= at)) this.#add({ at, task });
    return (time) => named(time) ?? (time >= hold.since ? task : undefined);
  }

  #heard(messages: readonly Message[]): void {
    for (const message of messages) {
      const task = taskToWorkOn(message);
      // A host may confirm mail only after the first request that held it.
      const at = Math.min(Date.now(), Math.max(message.timestamp, this.#errands.at(-1)?.at ?? 0));
      if (task) this.#add({ at, task });
    }
  }

  #add(errand: Errand): void {
    this.#errands = [...this.#errands.slice(-mostKept), errand];
  }
}
