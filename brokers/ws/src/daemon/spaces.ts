import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { WebSocket } from "ws";
import { passPrefix, storedPass } from "../passes.ts";
import { parse } from "../protocol.ts";
import { Store } from "../store/store.ts";
import { Connection } from "./connection.ts";
import { type Client, Hub } from "./hub.ts";

interface Space {
  readonly store: Store;
  readonly hub: Hub;
  /** Each with the digest of its token. */
  readonly guests: Map<Client, string>;
}

const mostBytes = 1024 ** 3;
const mostConnectionsPerPass = 16;
const retention = { historyDays: 1, historyBytes: 64 * 1024 ** 2 };

/** Serves the holders of passes. Each space has a database and claims of its own, so no request needs filtering. */
export class Spaces implements Client {
  readonly #folder: string;
  readonly #host: Store;
  readonly #sync: boolean;
  readonly #open = new Map<string, Space>();

  constructor(folder: string, host: Store, hub: Hub, sync: boolean) {
    this.#folder = folder;
    this.#host = host;
    this.#sync = sync;
    hub.watch(this, passPrefix, () => queueMicrotask(() => this.#review()));
  }

  /** The space that a token's digest opens now. */
  spaceFor(digest: string): string | undefined {
    const pass = parse(storedPass, this.#host.records.get([...passPrefix, digest]) ?? "");
    return pass && (pass.expiresAt ?? Infinity) > Date.now() ? pass.space : undefined;
  }

  admit(digest: string, socket: WebSocket, raw: Socket): void {
    try {
      const name = this.spaceFor(digest);
      if (!name) return void socket.terminate();
      const { store, hub, guests } = this.#open.get(name) ?? this.#openSpace(name);
      const earlier = [...guests].filter(([, each]) => each === digest);
      if (earlier.length >= mostConnectionsPerPass) earlier[0]?.[0].end("its token has too many connections");
      const guest = new Connection(socket, raw, store, hub, false);
      guests.set(guest, digest);
      socket.once("close", () => guests.delete(guest));
    } catch (error) {
      console.error(messageOf(error));
      socket.terminate();
    }
  }

  beat(): void {
    for (const { hub } of this.#open.values()) for (const client of hub.clients) client.beat();
    this.#review();
  }

  end(reason: string): void {
    for (const name of this.#open.keys()) this.#close(name, reason);
  }

  #openSpace(name: string): Space {
    mkdirSync(join(this.#folder, name), { recursive: true, mode: 0o700 });
    const hub = new Hub();
    const store = new Store(join(this.#folder, name, "broker.db"), this.#sync, (entry) => hub.logged(entry));
    store.sql.rows(`PRAGMA max_page_count = ${Math.floor(mostBytes / store.sql.number("PRAGMA page_size"))}`);
    store.retention.set(retention);
    const space = { store, hub, guests: new Map() };
    this.#open.set(name, space);
    return space;
  }

  #close(name: string, reason: string): void {
    const space = this.#open.get(name);
    this.#open.delete(name);
    for (const client of space?.hub.clients ?? []) client.end(reason);
    space?.store.close();
  }

  /** Ends the connections whose pass is gone, and deletes the spaces that have none left. */
  #review(): void {
    try {
      const passes = this.#host.records.list(passPrefix).flatMap((text) => parse(storedPass, text) ?? []);
      const live = new Map<string, string>();
      for (const { digest, space, expiresAt = Infinity } of passes) {
        if (expiresAt > Date.now()) live.set(digest, space);
        else this.#host.records.put([...passPrefix, digest], undefined);
      }
      for (const [name, { guests }] of this.#open) {
        for (const [guest, digest] of guests) if (live.get(digest) !== name) guest.end("its token has ended");
      }
      for (const name of existsSync(this.#folder) ? readdirSync(this.#folder) : []) {
        if ([...live.values()].includes(name)) continue;
        this.#close(name, "its share has ended");
        rmSync(join(this.#folder, name), { recursive: true, force: true });
      }
    } catch (error) {
      console.error(`checking the passes failed: ${messageOf(error)}`);
    }
  }
}
