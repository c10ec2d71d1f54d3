/** A part of the system prompt. One with a title can change in the course of a conversation. */
export interface Section {
  readonly title?: string;
  readonly text: string;
}

/** What a conversation's model has been told. It is saved with the conversation. */
export interface Briefed {
  /** The system prompt. */
  readonly opening: readonly Section[];
  /** The same with every change that has been told since. */
  readonly latest: readonly Section[];
  /** The files that the model has worked on, which bring instructions of their own. */
  readonly opened: readonly string[];
}

/**
 * Keeps the system prompt as the conversation began with it, since a change costs the provider's cache and the model's
 * earlier thinking. What changes later, such as the mode or AGENTS.md, is told in a message.
 */
export class Briefing {
  readonly opened: Set<string>;
  readonly #read: (opened: readonly string[]) => Promise<Section[]>;
  #told: Omit<Briefed, "opened"> | undefined;

  constructor(read: (opened: readonly string[]) => Promise<Section[]>, saved?: Briefed) {
    this.#read = read;
    this.#told = saved;
    this.opened = new Set(saved?.opened);
  }

  get system(): string | undefined {
    return render(this.#told?.opening ?? []) || undefined;
  }

  get saved(): Briefed | undefined {
    return this.#told && { ...this.#told, opened: [...this.opened] };
  }

  /** For a conversation that has been replaced, and has lost what it was told. */
  forget(): void {
    this.#told = undefined;
  }

  /** The message that tells of changes, if any. What cannot be told, such as a removal, rewrites the system prompt. */
  async update(): Promise<string | undefined> {
    const latest = (await this.#read([...this.opened])).filter(({ text }) => text);
    const { opening, latest: known = [] } = this.#told ?? {};
    const keyOf = ({ title, text }: Section) => title ?? text;
    const changed = latest.filter((now) => !known.some(({ title, text }) => title === now.title && text === now.text));
    const lost = known.some((before) => !latest.some((now) => keyOf(now) === keyOf(before)));
    const keeps = opening && !lost && changed.every(({ title }) => title);
    this.#told = { opening: keeps ? opening : latest, latest };
    if (!keeps || changed.length === 0) return undefined;
    return `[bridge-harness] These instructions now apply, each in place of any with its title.\n\n${render(changed)}`;
  }
}

function render(sections: readonly Section[]): string {
  return sections.map(({ title, text }) => (title ? `${title}:\n\n${text}` : text)).join("\n\n");
}
