import type { Link, Message } from "./link.ts";
import { newestOnly, type Replays } from "./replays.ts";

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
  readonly #replays: Replays;
  readonly #views = new Map<string, View>();

  constructor(link: Link, replays: Replays) {
    this.#link = link;
    this.#replays = replays;
  }

  /** One copy for each filter. It is as fresh as the link's last barrier, or as `barrier` if one is given. */
  async read(filters: readonly string[], barrier?: Promise<void>): Promise<Reflection[]> {
    this.#open(new Set(filters.filter((filter) => !this.#views.has(filter))));
    const views = filters.flatMap((filter) => this.#views.get(filter) ?? []);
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

  #open(filters: ReadonlySet<string>): void {
    if (filters.size === 0) return;
    const copies = [...filters].map((filter) => ({ filter, ...this.#follow(filter) }));
    const replayed = this.#replays.require();
    for (const { filter, messages, subscribed } of copies) {
      const ready = Promise.all([subscribed, replayed]).then(([unsubscribe]) => unsubscribe);
      this.#views.set(filter, { messages, ready, readers: 0, usedAt: performance.now() });
    }
  }

  #follow(filter: string): { messages: Reflection; subscribed: Promise<() => void> } {
    const messages = new Map<string, Message & { arrivedAt: number }>();
    const subscribed = this.#link.subscribe(
      [filter],
      true,
      newestOnly((message) => {
        if (message.payload) messages.set(message.topic, { ...message, arrivedAt: performance.now() });
        else messages.delete(message.topic);
      }),
    );
    return { messages, subscribed };
  }
}
