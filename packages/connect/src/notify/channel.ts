import { type Bridge, messageOf, type Need } from "@bridge-harness/core";
import { deliver } from "./deliver.ts";
import { notificationOf } from "./notification.ts";
import type { Target } from "./targets.ts";

const minuteMs = 60_000;
const mostPerMinute = 6;
const firstRetryMs = 5000;
const longestRetryMs = 10 * minuteMs;

/** Tells one target what it has not heard. What comes while it is busy, failing or past its pace goes in one later. */
export class Channel {
  /** Present while a notification is on its way. It never rejects. */
  sending: Promise<void> | undefined;
  readonly #bridge: Bridge;
  readonly #target: Target;
  readonly #env: NodeJS.ProcessEnv;
  #told = new Set<string>();
  #sentAt: number[] = [];
  #failures = 0;
  #retryAt = 0;

  constructor(bridge: Bridge, target: Target, env: NodeJS.ProcessEnv) {
    this.#bridge = bridge;
    this.#target = target;
    this.#env = env;
  }

  /** Call it with all present needs. It does not wait for the target. */
  offer(needs: readonly Need[]): void {
    const now = performance.now();
    this.#told = new Set(needs.map(({ id }) => id).filter((id) => this.#told.has(id)));
    this.#sentAt = this.#sentAt.filter((at) => now - at < minuteMs);
    const fresh = needs.filter(({ id }) => !this.#told.has(id));
    if (fresh.length === 0 || this.sending || now < this.#retryAt || this.#sentAt.length >= mostPerMinute) return;
    this.sending = this.#tell(fresh).finally(() => {
      this.sending = undefined;
    });
  }

  async #tell(needs: readonly Need[]): Promise<void> {
    try {
      if (!(await this.#bridge.ledger.tellOnce(this.#target.key, needs, (untold) => this.#send(untold)))) return;
      for (const { id } of needs) this.#told.add(id);
      this.#failures = 0;
    } catch (error) {
      log(messageOf(error));
      this.#retryAt = performance.now() + Math.min(firstRetryMs * 2 ** this.#failures++, longestRetryMs);
    }
  }

  async #send(needs: readonly Need[]): Promise<void> {
    const notification = notificationOf(needs, this.#target.text);
    const { target, problem, inDoubt } = await deliver(this.#target, notification, this.#env);
    if (problem && !inDoubt) throw new Error(`${target}: ${problem}`);
    if (problem) log(`${target}: ${problem}`);
    this.#sentAt.push(performance.now());
  }
}

/** The notifier's standard error is `notify.log`. */
export function log(text: string): void {
  console.error(`${new Date().toISOString()} ${text}`);
}
