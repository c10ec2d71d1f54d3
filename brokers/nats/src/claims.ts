import { setTimeout as sleep } from "node:timers/promises";
import type { Claims, Key } from "@bridge-harness/core";
import { KeyedQueue } from "@bridge-harness/system";
import { createInbox, nuid, type Subscription } from "@nats-io/transport-node";
import QuickLRU from "quick-lru";
import { Cells } from "./cells.ts";
import type { Connection } from "./connection.ts";
import { requestAll } from "./in-flight.ts";
import { leaseMs, type Stream } from "./streams.ts";

/** Stored as `session token note`. Its holder listens on the token for exactly as long as the note is true. */
interface Claim {
  readonly session: string;
  readonly token: string;
  readonly note: string;
}

/** A claim of this connection's. */
interface Owned {
  readonly claim: Claim;
  readonly listening: Subscription;
  revision: number;
}

/** How long a stored claim is taken to be within its lease without reading it again. */
export const trustLeaseMs = 1000;
const routeDelayMs = 250;

/**
 * A claim is live while it is stored and someone listens on its token. The server knows at once that a dead holder
 * does not listen, and drops the claim of a frozen one when its lease ends. Nothing is sent to other clients.
 */
export class NatsClaims implements Claims {
  readonly #connection: Connection;
  readonly #stream: Stream;
  readonly #cells: Cells;
  readonly #session: string;
  readonly #tokens: string;
  readonly #queue = new KeyedQueue();
  readonly #owned = new Map<string, Owned>();
  readonly #recent = new QuickLRU<string, Claim>({ maxSize: 1000, maxAge: trustLeaseMs });
  readonly #inbox = createInbox();
  readonly #probes = new Map<string, { unheard: boolean }>();
  #flushing: Promise<void> | undefined;

  constructor(connection: Connection, stream: Stream, prefix: string, session: string) {
    this.#connection = connection;
    this.#stream = stream;
    this.#cells = new Cells(connection, stream);
    this.#session = session;
    this.#tokens = `${prefix}.live`;
    connection.subscribe(`${this.#inbox}.*`, ({ subject, headers }) => {
      const probe = this.#probes.get(subject);
      if (probe && headers?.code === 503) probe.unheard = true;
    });
    connection.every(leaseMs / 3, () => {
      for (const subject of this.#owned.keys()) this.#renew(subject).catch((error: unknown) => connection.end(error));
    });
  }

  claim(key: Key, note: string): Promise<boolean> {
    const subject = this.#stream.subject(key);
    return this.#inTurn(subject, async () => {
      const owned = this.#owned.get(subject);
      if (owned) return (await this.#write(subject, owned.revision, note)) || this.#lose();
      for (let attempt = 0; ; attempt++) {
        const { value, revision } = await this.#cells.read(subject);
        const claim = parse(value);
        if (claim && claim.session !== this.#session && (await this.#mayLive(claim))) return false;
        if (await this.#write(subject, revision, note)) return true;
        await sleep(10 * attempt);
      }
    });
  }

  release(key: Key): Promise<void> {
    const subject = this.#stream.subject(key);
    return this.#inTurn(subject, async () => {
      const owned = this.#owned.get(subject);
      if (!owned) return;
      this.#owned.delete(subject);
      owned.listening.unsubscribe();
      await this.#cells.swap(subject, owned.revision, "");
    });
  }

  notes(keys: readonly Key[]): Promise<(string | undefined)[]> {
    return this.#connection.call(() => requestAll(keys, (key) => this.#noteOf(this.#stream.subject(key))));
  }

  async #noteOf(subject: string): Promise<string | undefined> {
    const recent = this.#recent.get(subject);
    if (recent && (await this.#heard(recent))) return recent.note;
    // A holder that changes its note stops listening on the old token, so silence means death only if it is still stored.
    for (let silent: string | undefined; ; ) {
      const claim = parse((await this.#cells.read(subject)).value);
      if (!claim || claim.token === silent) return undefined;
      if (await this.#heard(claim)) {
        this.#recent.set(subject, claim);
        return claim.note;
      }
      silent = claim.token;
    }
  }

  async #write(subject: string, revision: number, note: string): Promise<boolean> {
    const claim = { session: this.#session, token: nuid.next(), note };
    const listening = this.#connection.subscribe(`${this.#tokens}.${claim.token}`, () => {});
    const written = await this.#cells.swap(subject, revision, format(claim));
    if (written === undefined) {
      listening.unsubscribe();
      return false;
    }
    const before = this.#owned.get(subject);
    this.#owned.set(subject, { claim, listening, revision: written });
    if (before) {
      before.listening.unsubscribe();
      await this.#flush();
    }
    return true;
  }

  #renew(subject: string): Promise<void> {
    return this.#inTurn(subject, async () => {
      const owned = this.#owned.get(subject);
      if (owned)
        owned.revision = (await this.#cells.swap(subject, owned.revision, format(owned.claim))) ?? this.#lose();
    });
  }

  /** Who held the key in between cannot be known any more, so the core must start over. */
  #lose(): never {
    throw this.#connection.end("this client was silent for so long that its claims lapsed");
  }

  /** Word that a new holder listens may still be on its way from another server of a cluster. */
  async #mayLive(claim: Claim): Promise<boolean> {
    if (await this.#heard(claim)) return true;
    return this.#connection.severalServers && sleep(routeDelayMs).then(() => this.#heard(claim));
  }

  /** The server says "no responders" before it answers the next ping, so a busy or frozen holder delays nobody. */
  async #heard({ token }: Claim): Promise<boolean> {
    const reply = `${this.#inbox}.${nuid.next()}`;
    const probe = { unheard: false };
    this.#probes.set(reply, probe);
    this.#connection.nats.publish(`${this.#tokens}.${token}`, undefined, { reply });
    await this.#flush();
    this.#probes.delete(reply);
    return !probe.unheard;
  }

  /** One ping follows all that is sent in this tick. */
  #flush(): Promise<void> {
    this.#flushing ??= Promise.resolve().then(() => {
      this.#flushing = undefined;
      return this.#connection.nats.flush();
    });
    return this.#flushing;
  }

  #inTurn<T>(subject: string, task: () => Promise<T>): Promise<T> {
    return this.#queue.run([subject], () => this.#connection.call(task));
  }
}

function format({ session, token, note }: Claim): string {
  return `${session} ${token} ${note}`;
}

function parse(value: string): Claim | undefined {
  const [, session, token, note = ""] = /^(\w+) (\w{1,64}) (.*)$/s.exec(value) ?? [];
  return session && token ? { session, token, note } : undefined;
}
