import type { Link, Message } from "./link.ts";

type Listener = (message: Message) => void;

/** Live messages. MQTT allows a connection one subscription per filter, so listeners share it. */
export class Feed {
  readonly #link: Link;
  readonly #filters = new Map<string, { listeners: Set<Listener>; subscribed: Promise<() => void> }>();

  constructor(link: Link) {
    this.#link = link;
  }

  /** Resolves, with the way to stop, once every later message will reach the listener. */
  async listen(filter: string, onMessage: Listener): Promise<() => void> {
    const { listeners, subscribed } = this.#filters.get(filter) ?? this.#subscribe(filter);
    listeners.add(onMessage);
    const unsubscribe = await subscribed;
    return () => {
      if (!listeners.delete(onMessage) || listeners.size > 0) return;
      this.#filters.delete(filter);
      unsubscribe();
    };
  }

  #subscribe(filter: string) {
    const listeners = new Set<Listener>();
    const subscribed = this.#link.subscribe([filter], false, (message) => {
      for (const listener of listeners) listener(message);
    });
    this.#filters.set(filter, { listeners, subscribed });
    return { listeners, subscribed };
  }
}
