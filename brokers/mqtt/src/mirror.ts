import type { Link, Message } from "./link.ts";

const idleMs = 5_000;

/** Retained messages by topic, each with the moment that it arrived. */
export type Reflection = ReadonlyMap<string, Message & { readonly arrivedAt: number }>;

interface View {
  readonly messages: Reflection;
  readonly ready: Promise<() => void>;
  readers: number;
  usedAt: number;
}

/**
 * Live copies of a few small filters, so that reading them again costs no replay. A copy that goes unused is dropped:
 * an idle agent hears nobody's heartbeat.
 */
export class Mirror {
  readonly #link: Link;
  readonly #views = new Map<string, View>();

  constructor(link: Link) {
    this.#link = link;
  }

  /** As of the last barrier at least, or as of `barrier` if one is given. */
  async read(filters: readonly string[], barrier?: Promise<void>): Promise<Reflection[]> {
    const views = filters.map((filter) => this.#views.get(filter) ?? this.#open(filter));
    for (const view of views) view.readers++;
    try {
      await Promise.all([barrier, ...views.map(({ ready }) => ready)]);
      return views.map(({ messages }) => messages);
    } finally {
      for (const view of views) {
        view.readers--;
        view.usedAt = performance.now();
      }
    }
  }

  dropIdle(): void {
    for (const [filter, view] of this.#views) {
      if (view.readers > 0 || performance.now() - view.usedAt < idleMs) continue;
      this.#link.background(
        view.ready.then((unsubscribe) => {
          if (view.readers > 0 || this.#views.get(filter) !== view) return;
          this.#views.delete(filter);
          unsubscribe();
        }),
      );
    }
  }

  #open(filter: string): View {
    const messages = new Map<string, Message & { arrivedAt: number }>();
    const subscribed = this.#link.subscribe([filter], true, (message) => {
      if (message.payload) messages.set(message.topic, { ...message, arrivedAt: performance.now() });
      else messages.delete(message.topic);
    });
    const ready = Promise.all([subscribed, this.#link.barrier()]).then(([unsubscribe]) => unsubscribe);
    const view = { messages, ready, readers: 0, usedAt: performance.now() };
    this.#views.set(filter, view);
    return view;
  }
}
