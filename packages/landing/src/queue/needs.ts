import { type Agent, derivedId, type Need } from "@bridge-harness/core/internal";

export type Trouble = Pick<Need, "summary" | "detail" | "remedy">;

const shownForMs = 30 * 24 * 60 * 60_000;

/** What a queue needs of the person, apart from what the board says of each task. */
export class Needs {
  readonly #person: Agent;
  readonly #source: string;
  readonly #needs = new Map<string, Need>();
  /** A queue starts by withdrawing what its last process raised. */
  #isStale = true;

  constructor(person: Agent, queue: string) {
    this.#person = person;
    this.#source = `landing ${queue}`;
  }

  set(subject: string, trouble: Trouble | undefined): void {
    if (this.#needs.get(subject)?.summary === trouble?.summary) return;
    this.#isStale = true;
    if (!trouble) return void this.#needs.delete(subject);
    const { id, name } = this.#person.self;
    const event = derivedId(this.#source, subject, trouble.summary);
    this.#needs.set(subject, { ...trouble, kind: "landing", id: event, agent: { id, name }, since: Date.now() });
  }

  async publish(): Promise<void> {
    if (!this.#isStale) return;
    this.#isStale = false;
    const person = this.#person;
    await person.ledger.raise(person.self.id, this.#source, [...this.#needs.values()], shownForMs).catch((error) => {
      this.#isStale = true;
      throw error;
    });
  }
}
