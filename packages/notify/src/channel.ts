import type { Bridge, Need } from "@bridge-harness/core";
import { Backoff, messageOf } from "@bridge-harness/system";
import { deliver } from "./deliver.ts";
import { notificationOf } from "./notification.ts";
import type { Target } from "./targets.ts";

const minuteMs = 60_000;
const mostPerMinute = 6;

/** By target: until when it has asked to be left alone, by whichever channel it was reached. */
const restsUntil = new Map<string, number>();

/** Tells one target what it has not heard. What comes while it is busy, failing or past its pace goes in one later. */
export class Channel {
  /** Present while a notification is on its way. It never rejects. */
  sending: Promise<void> | undefined;
  readonly #bridge: Bridge;
  readonly #target: Target;
  readonly #env: NodeJS.ProcessEnv;
  readonly #log: (text: string) => void;
  readonly #backoff = new Backoff(5000, minuteMs);
  #present: readonly Need[] = [];
  #told = new Set<string>();
  #sentAt: number[] = [];
  #retryAt = 0;

  constructor(bridge: Bridge, target: Target, env: NodeJS.ProcessEnv, log: (text: string) => void) {
    this.#bridge = bridge;
    this.#target = target;
    this.#env = env;
    this.#log = log;
  }

  get owes(): boolean {
    return this.#present.some(({ id }) => !this.#told.has(id));
  }

  /** Call it with all present needs. It does not wait for the target. */
  offer(needs: readonly Need[]): void {
    const now = performance.now();
    this.#present = needs;
    this.#told = new Set(needs.map(({ id }) => id).filter((id) => this.#told.has(id)));
    this.#sentAt = this.#sentAt.filter((at) => now - at < minuteMs);
    const fresh = needs.filter(({ id }) => !this.#told.has(id));
    const isResting = now < Math.max(this.#retryAt, restsUntil.get(this.#target.key) ?? 0);
    if (fresh.length === 0 || this.sending || isResting || this.#sentAt.length >= mostPerMinute) return;
    this.sending = this.#tell(fresh).finally(() => {
      this.sending = undefined;
    });
  }

  async #tell(needs: readonly Need[]): Promise<void> {
    try {
      if (!(await this.#bridge.ledger.tellOnce(this.#target.key, needs, (untold) => this.#send(untold)))) return;
      for (const { id } of needs) this.#told.add(id);
      this.#backoff.reset();
    } catch (error) {
      this.#log(messageOf(error));
      this.#retryAt = performance.now() + this.#backoff.next();
    }
  }

  async #send(needs: readonly Need[]): Promise<void> {
    const notification = notificationOf(needs, this.#target);
    const { target, problem, inDoubt, waitMs } = await deliver(this.#target, notification, this.#env);
    if (waitMs) restsUntil.set(this.#target.key, performance.now() + waitMs);
    if (problem && !inDoubt) throw new Error(`${target}: ${problem}`);
    if (problem) this.#log(`${target}: ${problem}`);
    this.#sentAt.push(performance.now());
  }
}
