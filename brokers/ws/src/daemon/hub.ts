import type { Entry, Key } from "@bridge-harness/core";
import { startOfKeysUnder } from "../store/records.ts";

export interface Client {
  /** Ends the connection, and calls {@link Hub.remove} before it returns. */
  end(reason: string): void;
  beat(): void;
}

interface Membership {
  session?: string;
  readonly claims: Set<string>;
  readonly undo: (() => void)[];
}

/** What the connected clients share and the database does not hold: claims, sessions and subscriptions. */
export class Hub {
  readonly #clients = new Map<Client, Membership>();
  readonly #sessions = new Map<string, Client>();
  readonly #claims = new Map<string, { readonly holder: Client; readonly note: string }>();
  readonly #followers = new Set<(entry: Entry) => void>();
  readonly #watchers = new Map<string, Set<() => void>>();

  get clients(): Client[] {
    return [...this.#clients.keys()];
  }

  add(client: Client): void {
    this.#clients.set(client, { claims: new Set(), undo: [] });
  }

  remove(client: Client): void {
    const membership = this.#clients.get(client);
    if (!membership) return;
    this.#clients.delete(client);
    if (membership.session) this.#sessions.delete(membership.session);
    for (const key of membership.claims) this.#claims.delete(key);
    for (const undo of membership.undo) undo();
  }

  openSession(client: Client, session: string): void {
    this.#sessions.get(session)?.end("the same client connected again");
    this.#sessions.set(session, client);
    const membership = this.#clients.get(client);
    if (membership) membership.session = session;
  }

  /** A holder that loses a claim loses its connection with it, so there is no generation to check. */
  claim(client: Client, key: Key, note: string): boolean {
    const text = JSON.stringify(key);
    if ((this.#claims.get(text)?.holder ?? client) !== client) return false;
    this.#claims.set(text, { holder: client, note });
    this.#clients.get(client)?.claims.add(text);
    return true;
  }

  release(client: Client, key: Key): void {
    const text = JSON.stringify(key);
    if (this.#clients.get(client)?.claims.delete(text)) this.#claims.delete(text);
  }

  note(key: Key): string | null {
    return this.#claims.get(JSON.stringify(key))?.note ?? null;
  }

  follow(client: Client, onEntry: (entry: Entry) => void): void {
    this.#followers.add(onEntry);
    this.#clients.get(client)?.undo.push(() => this.#followers.delete(onEntry));
  }

  logged(entry: Entry): void {
    for (const follower of this.#followers) follower(entry);
  }

  watch(client: Client, prefix: Key, onChange: () => void): void {
    const start = startOfKeysUnder(prefix);
    const watchers = this.#watchers.get(start) ?? new Set();
    this.#watchers.set(start, watchers.add(onChange));
    this.#clients.get(client)?.undo.push(() => {
      watchers.delete(onChange);
      if (watchers.size === 0) this.#watchers.delete(start);
    });
  }

  changed(key: Key): void {
    for (let length = 1; length < key.length; length++) {
      for (const watcher of this.#watchers.get(startOfKeysUnder(key.slice(0, length))) ?? []) watcher();
    }
  }
}
