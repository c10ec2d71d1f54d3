import { randomUUID } from "node:crypto";
import { type Link, patienceMs } from "./link.ts";
import type { Mirror } from "./mirror.ts";
import { topics } from "./topics.ts";

const beatMs = 2_000;
/** The server rounds it down by up to a second, and it must still outlast the holder's own patience. */
const expirySeconds = 8;

/** The monotonic clock stands still while a laptop sleeps, and the wall clock can be set back. */
const clocks = () => ({ monotonic: performance.now(), wall: Date.now() });

export interface Holder {
  readonly session: string;
  readonly connection: string;
}

/**
 * A connection is alive while its session's retained heartbeat names it. The will clears that at once; after a freeze,
 * a stall or a crash of the server it expires. The connection gives up before anyone else can think it dead.
 */
export class Heartbeat {
  readonly self: Holder;
  readonly #link: Link;
  readonly #mirror: Mirror;
  #confirmedAt = clocks();

  constructor(link: Link, mirror: Mirror, session: string) {
    this.self = { session, connection: randomUUID() };
    this.#link = link;
    this.#mirror = mirror;
  }

  async start(): Promise<void> {
    await this.#beat();
    const timer = setInterval(() => {
      this.#link.background(this.#beat());
      this.#mirror.dropIdle();
    }, beatMs);
    void this.#link.closed.then(() => clearInterval(timer));
  }

  stop(): Promise<void> {
    return this.#link.put(topics.alive(this.self.session), "");
  }

  /** The holders whose connections are alive. A connection that is found dead stays dead. */
  async living<T extends Holder>(holders: readonly T[]): Promise<Set<T>> {
    const others = holders.filter(({ connection }) => connection !== this.self.connection);
    const beats = await this.#mirror.read(others.map(({ session }) => topics.alive(session)));
    this.assertAlive();
    const living = new Set(holders);
    others.forEach((holder, index) => {
      const [beat] = beats[index]?.values() ?? [];
      // Expiry sends no message, so a copy runs out by our own clock. One with no expiry has reached its last second,
      // when its holder has given up: Mosquitto keeps it so for ever if it starts in that second.
      const left = beat ? beat.arrivedAt + (beat.secondsLeft ?? 0) * 1_000 - performance.now() : 0;
      if (beat?.payload !== holder.connection || left <= 0) living.delete(holder);
    });
    return living;
  }

  assertAlive(): void {
    const [now, then] = [clocks(), this.#confirmedAt];
    const elapsedMs = Math.max(now.monotonic - then.monotonic, now.wall - then.wall);
    if (elapsedMs > patienceMs) throw this.#link.lose("no heartbeat got through in time");
  }

  async #beat(): Promise<void> {
    this.assertAlive();
    const sentAt = clocks();
    const { session, connection } = this.self;
    // If the server discarded our latest message, only a later one shows the gap.
    this.#link.background(this.#link.barrier());
    await this.#link.put(topics.alive(session), connection, { seconds: expirySeconds, urgent: true });
    this.assertAlive();
    this.#confirmedAt = sentAt;
  }
}
