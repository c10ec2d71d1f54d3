import type { Agent } from "@bridge-harness/core";
import type { Task } from "@bridge-harness/tasks";
import { needLine, standingOfTask as standing } from "@bridge-harness/usage/internal";
import type { MemberStatus } from "./team.ts";

/** Tells each change of a task, and each thing that needs the person, once. */
export class Progress {
  readonly #tell: (line: string) => void;
  readonly #standings = new Map<string, string>();
  readonly #waits = new Map<string, string | undefined>();
  readonly #toldNeeds = new Set<string>();
  #lastNeeds = new Set<string>();

  constructor(tell: (line: string) => void) {
    this.#tell = tell;
  }

  /** Whether anything had changed. */
  show(tasks: readonly Task[]): boolean {
    const changed = tasks.filter((task) => this.#standings.get(task.id) !== standing(task));
    for (const task of changed) {
      this.#standings.set(task.id, standing(task));
      this.#tell(`${new Date().toLocaleTimeString("sv")}  ${task.id}  ${task.title}: ${standing(task)}`);
    }
    return changed.length > 0;
  }

  showWaits(members: readonly MemberStatus[]): void {
    for (const { name, wait } of members) {
      if (wait && wait !== this.#waits.get(name))
        this.#tell(`${new Date().toLocaleTimeString("sv")}  ${name} is ${wait}`);
      this.#waits.set(name, wait);
    }
  }

  /** Only those about one of `names`. A need counts once it has outlasted a look, as an answer that is being read does not. */
  async showNeeds(person: Agent, names: ReadonlySet<string>): Promise<void> {
    const { needs } = await person.attention(person.self.id);
    const ours = needs.filter(({ agent, kind }) => names.has(agent.name) || kind === "landing");
    for (const need of ours) {
      const { id } = need;
      if (!this.#lastNeeds.has(id) || this.#toldNeeds.has(id)) continue;
      this.#toldNeeds.add(id);
      this.#tell(`Needs you: ${needLine(need)}`);
    }
    this.#lastNeeds = new Set(ours.map(({ id }) => id));
  }
}
