import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError } from "@bridge-harness/core";
import pLimit from "p-limit";
import { type Link, longestExpirySeconds, type Message } from "./link.ts";
import type { Server } from "./server.ts";
import { topics } from "./topics.ts";

/** How long a replay may lag behind live messages. */
const latestMs = 2_000;

/**
 * A *replay* is the retained messages that a new subscription brings. MQTT does not mark its end, and some servers send
 * it after later live messages. So we subscribe last to a retained *marker*: only once that has been replayed does a
 * missing message count as absent.
 */
export class Replays {
  readonly #link: Link;
  readonly #oneAtATime = pLimit(1);

  constructor(link: Link) {
    this.#link = link;
  }

  /** Stores the marker and reads it back, which shows that the server does what we rely on. */
  async probe({ address }: Server): Promise<void> {
    const [, marker] = await Promise.all([this.#store(), this.#marker()]);
    this.#link.watchForGaps();
    if (marker?.secondsLeft) return;
    const fault = marker
      ? "does not say when a retained message expires, so an ended agent cannot be told from a live one"
      : "does not replay retained messages to a wildcard subscription, so mail and agents cannot be listed";
    throw new BridgeError(
      "BROKER_REFUSED",
      `the MQTT server at ${address} ${fault}. Use one that does, such as Mosquitto.`,
    );
  }

  /** Whether the replays of all earlier subscriptions have arrived whole. */
  async complete(): Promise<boolean> {
    const { losses } = this.#link;
    const marker = await this.#oneAtATime(() => this.#marker());
    if (this.#link.losses !== losses) return false;
    // Another program may have cleared it.
    if (!marker) await this.#store();
    return marker !== undefined;
  }

  /** Like {@link complete}, but ends the connection if they have not. */
  async require(): Promise<void> {
    if (!(await this.complete())) throw this.#link.lose("it did not replay its retained messages");
  }

  #store(): Promise<void> {
    return this.#link.put(topics.marker, "1", { seconds: longestExpirySeconds });
  }

  async #marker(): Promise<Message | undefined> {
    const link = this.#link;
    const { losses } = link;
    let marker: Message | undefined;
    const [unsubscribe] = await Promise.all([
      link.subscribe([topics.markers], true, (message) => {
        if (message.replayed && message.topic === topics.marker) marker = message;
      }),
      link.barrier(),
    ]);
    for (let waitedMs = 0; !marker && link.losses === losses && waitedMs < latestMs; ) {
      const pauseMs = Math.ceil((waitedMs + 1) / 4);
      await sleep(pauseMs);
      link.ended.throwIfAborted();
      waitedMs += pauseMs;
    }
    unsubscribe();
    return marker;
  }
}

/** For a subscription with a replay. Drops a replayed message that a live one on the same topic has overtaken. */
export function newestOnly(onMessage: (message: Message) => void): (message: Message) => void {
  const live = new Set<string>();
  return (message) => {
    if (!message.replayed) live.add(message.topic);
    else if (live.has(message.topic)) return;
    onMessage(message);
  };
}
