import { setTimeout as sleep } from "node:timers/promises";
import { observe, personOf } from "@bridge-harness/connect/internal";
import type { Bridge, Need } from "@bridge-harness/core";
import { Notifier } from "@bridge-harness/notify";
import { Backoff, countdown, messageOf } from "@bridge-harness/system";
import { glanceAtBoards } from "@bridge-harness/tasks/holder-watch";
import type { Variables } from "../environment.ts";
import { log } from "../log.ts";
import { watchHolders } from "./holders.ts";

const busyRestMs = 1000;
const restWithWorkMs = 5000;
/** A slow survey is followed by a long rest, so that a large bridge is not kept busy. */
const restPerSurvey = 10;
const longestRestMs = 25_000;
/** How long it stays for a target once nothing more can happen. That covers a script's next command. */
const lingerMs = 90_000;
/** Needs are raised for this long, and again in half the time. So those of a keeper that died go by themselves. */
const raisedForMs = 10 * 60_000;

/** Watches one bridge for one set of targets, until nothing more can happen on it and the targets have heard all. */
export class Watch {
  /** How many agents and commands are connected to the keeper for this watch. */
  callers = 0;
  readonly #env: Variables;
  readonly #bridge: Bridge;
  readonly #person: string;
  readonly #notifier: Notifier;
  readonly #isNeeded: () => boolean;
  /** The longer nothing happens, the longer it rests. */
  readonly #calm = new Backoff(busyRestMs, longestRestMs);
  #linger = countdown(lingerMs);
  #hasTargets = true;
  #isActive = true;
  #watchesHolders = false;
  #isOver = false;
  #isFollowing = false;
  #hasNews = false;
  #onNews: (() => void) | undefined;
  #raised = { text: "", left: countdown(0) };
  /** Until when a need of the keeper's may be on show. */
  #shown = countdown(0);
  #problem: string | undefined;

  /** It does not end while `isNeeded`. */
  constructor(env: Variables, isNeeded: () => boolean) {
    this.#env = env;
    this.#bridge = observe({ env });
    this.#person = personOf(env).id;
    this.#notifier = new Notifier(this.#bridge, env, log);
    this.#isNeeded = isNeeded;
    // With nothing to watch, it must not start an embedded broker again that was just stopped.
    this.#bridge.onChange(() => this.#isOver || this.#bridge.connection.connected || this.#isWanted || this.#end());
    void this.#run();
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  /** Shows the person the keeper's own needs. */
  async raise(needs: readonly Need[]): Promise<void> {
    const text = JSON.stringify(needs);
    if (text === this.#raised.text && (needs.length === 0 || this.#raised.left() > 0)) return;
    const raised = { text, left: countdown(raisedForMs / 2) };
    this.#raised = raised;
    try {
      await this.#bridge.ledger.raise(this.#person, "keeper", needs, raisedForMs);
      this.#shown = countdown(needs.length > 0 ? raisedForMs : 0);
      this.lookSoon();
    } catch (error) {
      raised.text = "";
      this.#report(error);
    }
  }

  lookSoon(): void {
    this.#linger = countdown(lingerMs);
    this.#calm.reset();
    this.#hasNews = true;
    this.#onNews?.();
  }

  /** Lets a notification that is on its way arrive, so that the next keeper does not send it again. */
  async close(): Promise<void> {
    this.#isOver = true;
    await this.#notifier.settle();
    this.#end();
  }

  get #isWanted(): boolean {
    return (
      this.callers > 0 ||
      this.#isActive ||
      this.#watchesHolders ||
      this.#notifier.owes ||
      this.#shown() > 0 ||
      this.#isNeeded()
    );
  }

  async #run(): Promise<void> {
    while (!this.#isOver) {
      const started = performance.now();
      this.#hasNews = false;
      const restMs = await this.#look().catch((error: unknown) => {
        this.#report(error);
        // With its broker away, nothing is known to be going on. It stays for as long as it lingers.
        this.#isActive = false;
        return restWithWorkMs;
      });
      if (this.#isWanted) this.#linger = countdown(lingerMs);
      else if (this.#linger() <= 0 || !this.#hasTargets) break;
      await sleep(Math.min(busyRestMs + restPerSurvey * (performance.now() - started), longestRestMs));
      if (!this.#hasNews) await this.#restFor(Math.min(restMs, this.#calm.next()) - busyRestMs);
    }
    this.#end();
  }

  /** Resolves with how soon to look again, at the latest. */
  async #look(): Promise<number> {
    this.#hasTargets = this.#notifier.findTargets();
    const { hasWork, hasHolders } = await glanceAtBoards(this.#bridge);
    const quietMs = hasWork ? restWithWorkMs : longestRestMs;
    if (hasHolders) this.#seeToHolders();
    if (!this.#hasTargets) {
      this.#isActive = false;
      return quietMs;
    }
    if (!this.#isFollowing) await this.#bridge.follow(() => this.lookSoon());
    this.#isFollowing = true;
    const attention = await this.#bridge.attention(this.#person);
    this.#notifier.tell(attention);
    this.#isActive = attention.active;
    this.#problem = undefined;
    const isBusy = attention.agents.some(({ status }) => status === "busy" || status === "waiting");
    if (isBusy || this.#notifier.owes) this.#calm.reset();
    return quietMs;
  }

  #seeToHolders(): void {
    if (this.#watchesHolders) return;
    this.#watchesHolders = true;
    watchHolders(this.#env, () => this.#isOver)
      .catch((error: unknown) => this.#report(error))
      .finally(() => {
        this.#watchesHolders = false;
      });
  }

  /** News ends it early. */
  #restFor(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#onNews = () => resolve(clearTimeout(timer));
    });
  }

  #end(): void {
    this.#isOver = true;
    this.#onNews?.();
    this.#bridge.close().catch((error: unknown) => this.#report(error));
  }

  /** An outage is one line of the log. */
  #report(error: unknown): void {
    if (!this.#isOver && messageOf(error) !== this.#problem) log(messageOf(error));
    this.#problem = messageOf(error);
  }
}
