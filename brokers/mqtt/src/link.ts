import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import { BridgeError } from "@bridge-harness/core";
import type { IPublishPacket } from "mqtt-packet";
import { explainFailure, type Server } from "./server.ts";
import { topics, toWildcards } from "./topics.ts";
import { type Offers, type Outgoing, Wire } from "./wire.ts";

/** How long the server may leave us without an answer. */
export const patienceMs = 6_500;
const connectPatienceMs = 5_000;
/** Mosquitto discards answers too, once 1,000 packets wait for one client. */
const mostInFlight = 250;

export interface Message {
  /** Without the prefix. */
  readonly topic: string;
  /** Empty when a retained message was cleared. */
  readonly payload: string;
  /** Retained from before the subscription, as opposed to published since. */
  readonly replayed: boolean;
  readonly secondsLeft: number | undefined;
}

export interface LinkOptions {
  readonly clientId: string;
  /** How many messages the server may send ahead of our acknowledgements. */
  readonly receiveMaximum: number;
  /** A retained topic that the server clears when the connection ends. */
  readonly will?: string;
}

interface Call {
  resolve(): void;
  reject(error: Error): void;
}

interface Request extends Call {
  readonly packet: Outgoing;
}

/**
 * One MQTT connection, whose requests reach the server in the order of the calls. It adds two things that MQTT lacks:
 * a way to know that everything due has arrived, and a way to know that the server discarded something.
 */
export class Link {
  readonly #ending = new AbortController();
  /** Aborts with the cause when the connection ends. */
  readonly ended: AbortSignal = this.#ending.signal;
  readonly closed: Promise<Error> = once(this.ended, "abort").then(() => this.ended.reason);
  /** Called when messages for us were discarded, before any later one is handled. */
  onLoss: () => void = () => {};
  /** What the server said that it supports. */
  offers: Offers = {};

  readonly #server: Server;
  readonly #socket: Socket;
  readonly #wire: Wire;
  readonly #echoTopic = topics.echo(randomUUID());
  readonly #handlers = new Map<number, (message: Message) => void>();
  #queued = new Set<Request>();
  #sentAt = new Map<Request, number>();
  /** Each waits for the echo with this number, or a later one. */
  readonly #barriers = new Map<Call, number>();
  readonly #watchdog = setInterval(() => this.#watch(), 1_000);
  #cause: Error | undefined;
  #onAccepted: () => void = () => {};
  #flushing = false;
  #subscriptions = 0;
  #wantedEcho: 0 | 1 | undefined;
  #echo = { sent: 0, heard: 0, messagesSince: 0 };
  #lastHeardAt = 0;
  #lastPacketId = 0;
  #countsPackets = false;

  constructor(server: Server, { clientId, receiveMaximum, will }: LinkOptions) {
    this.#server = server;
    this.#socket = server.dial();
    setMaxListeners(0, this.ended);
    const hello = {
      clientId,
      username: server.username,
      password: server.password === undefined ? undefined : Buffer.from(server.password),
      properties: { receiveMaximum },
      will: will ? { topic: this.#absolute(will), payload: "", qos: 1 as const, retain: true } : undefined,
    };
    this.#wire = new Wire(this.#socket, hello, {
      accepted: (offers) => {
        this.offers = offers;
        this.#lastHeardAt = performance.now();
        this.#onAccepted();
      },
      published: (packet) => this.#receive(packet),
      nothingToSay: () => this.#nudge(),
      failed: (error) => this.#fail(error),
    });
  }

  connect(): Promise<void> {
    const timer = setTimeout(() => this.#fail(new Error("it timed out")), connectPatienceMs);
    return new Promise<void>((resolve, reject) => {
      this.#onAccepted = resolve;
      void this.closed.then(reject);
    }).finally(() => clearTimeout(timer));
  }

  /** Must come before any other request. */
  async calibrate(): Promise<void> {
    await Promise.all([this.subscribe([this.#echoTopic], false, (echo) => this.#hear(echo)), this.barrier()]);
    // Mosquitto numbers a message before it decides to discard it, so a gap in the numbers shows a loss.
    const first = this.#lastPacketId;
    await this.barrier();
    this.#countsPackets = this.#lastPacketId === first + 1;
  }

  /** Stores a retained message, or clears it with an empty payload. An urgent one overtakes the queue. */
  put(topic: string, payload: string, options: { seconds?: number; urgent?: boolean } = {}): Promise<void> {
    const properties = options.seconds ? { messageExpiryInterval: options.seconds } : undefined;
    return this.#request(this.#publication(topic, payload, 1, true, properties), options.urgent);
  }

  /** Resolves with the way to unsubscribe. A filter has one subscriber at a time. */
  async subscribe(filters: string[], replay: boolean, onMessage: (message: Message) => void): Promise<() => void> {
    const absolute = filters.map((filter) => this.#absolute(toWildcards(filter)));
    const id = (this.#subscriptions++ % 0xfffffff) + 1;
    const subscriptions = absolute.map((topic) => ({ topic, qos: 1 as const, rh: replay ? 0 : 2 }));
    this.#handlers.set(id, onMessage);
    await this.#request({ cmd: "subscribe", subscriptions, properties: { subscriptionIdentifier: id } });
    return () => {
      this.#handlers.delete(id);
      this.background(this.#request({ cmd: "unsubscribe", unsubscriptions: absolute }));
    };
  }

  /**
   * Resolves once everything that the server had for us after our earlier requests has arrived, or was reported lost.
   * At QoS 0 it takes half the packets, but a loss may be reported only later.
   */
  barrier(qos: 0 | 1 = 1): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#cause) return reject(this.#cause);
      if (this.#barriers.size === 0) this.#lastHeardAt = performance.now();
      this.#barriers.set({ resolve, reject }, this.#echo.sent + 1);
      this.#wantEcho(qos);
    });
  }

  /** For work that no caller waits for: its failure ends the connection. */
  background(work: Promise<unknown>): void {
    work.catch((error: Error) => this.end(error));
  }

  /** Ends the connection for a reason that a new one may not have. */
  lose(reason: string): Error {
    const detail = `lost the MQTT server at ${this.#server.address}: ${reason}. Check the server and the network.`;
    return this.end(new BridgeError("BROKER_UNREACHABLE", detail));
  }

  /** Returns the first cause. */
  end(cause: Error): Error {
    if (this.#cause) return this.#cause;
    this.#cause = cause;
    clearInterval(this.#watchdog);
    // With no DISCONNECT packet, the server carries out the will.
    this.#socket.destroy();
    for (const call of [...this.#sentAt.keys(), ...this.#queued, ...this.#barriers.keys()]) call.reject(cause);
    this.#queued.clear();
    this.#ending.abort(cause);
    return cause;
  }

  #absolute(topic: string): string {
    return `${this.#server.prefix}/${topic}`;
  }

  #publication(
    topic: string,
    payload: string,
    qos: 0 | 1,
    retain = false,
    properties?: IPublishPacket["properties"],
  ): IPublishPacket {
    return { cmd: "publish", topic: this.#absolute(topic), payload, qos, retain, properties, dup: false };
  }

  #fail(error: Error): void {
    if (this.#lastHeardAt) this.lose(error.message);
    else this.end(explainFailure(this.#server, this.#socket, error));
  }

  #request(packet: Outgoing, urgent = false): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#cause) return reject(this.#cause);
      const request = { packet, resolve, reject };
      if (urgent) return this.#send(request);
      this.#queued.add(request);
      this.#flushSoon();
    });
  }

  #flushSoon(): void {
    if (this.#flushing) return;
    this.#flushing = true;
    process.nextTick(() => {
      if (this.#wantedEcho !== undefined) this.#queueEcho(this.#wantedEcho);
      this.#flushing = false;
      // Some room is left for urgent requests.
      const window = Math.max(1, Math.min(this.offers.receiveMaximum ?? mostInFlight, mostInFlight) - 2);
      for (const request of this.#queued) {
        if (this.#sentAt.size >= window) break;
        this.#queued.delete(request);
        this.#send(request);
      }
    });
  }

  #send(request: Request): void {
    this.#sentAt.set(request, performance.now());
    this.#wire.send(request.packet, (refusal) => {
      if (refusal) request.reject(this.#refusal(refusal));
      else request.resolve();
      this.#sentAt.delete(request);
      if (this.#queued.size > 0) this.#flushSoon();
      // V8 links each outgrown table to the next, so old ones would carry every later request into the old generation.
      else if (this.#sentAt.size === 0) [this.#queued, this.#sentAt] = [new Set(), new Map()];
    });
  }

  #refusal(error: Error): Error {
    const { address, prefix } = this.#server;
    return new BridgeError(
      "BROKER_REFUSED",
      `the MQTT server at ${address} refused a request (${error.message}). Check its limits, and that this user may read and write ${prefix}/#.`,
    );
  }

  #wantEcho(qos: 0 | 1 = 1): void {
    this.#wantedEcho ||= qos;
    this.#flushSoon();
  }

  #queueEcho(qos: 0 | 1): void {
    this.#wantedEcho = undefined;
    this.#echo.messagesSince = 0;
    const number = String(++this.#echo.sent);
    this.background(this.#request(this.#publication(this.#echoTopic, number, qos)));
  }

  #hear({ payload }: Message): void {
    const number = Number(payload);
    if (!(number > this.#echo.heard && number <= this.#echo.sent)) return;
    if (number > this.#echo.heard + 1) this.onLoss();
    this.#echo.heard = number;
    for (const [barrier, awaited] of this.#barriers) {
      if (awaited > number) break;
      this.#barriers.delete(barrier);
      barrier.resolve();
    }
  }

  #receive({ topic, payload, retain, messageId, properties }: IPublishPacket): void {
    this.#lastHeardAt = performance.now();
    if (messageId) {
      if (this.#countsPackets && messageId !== (this.#lastPacketId % 0xffff) + 1) this.onLoss();
      this.#lastPacketId = messageId;
    }
    if (this.#cause) return;
    // An echo is discarded like any message when the queue is full, so more follow as the queue drains.
    if (this.#barriers.size > 0 && ++this.#echo.messagesSince >= 250) this.#wantEcho();
    const message = {
      topic: topic.slice(this.#server.prefix.length + 1),
      payload: payload.toString(),
      replayed: retain,
      secondsLeft: properties?.messageExpiryInterval,
    };
    for (const id of [properties?.subscriptionIdentifier ?? []].flat()) this.#handlers.get(id)?.(message);
  }

  /** A server with Nagle's algorithm holds its next answer for 40 ms, unless some packet acknowledges its last. */
  #nudge(): void {
    const waiting = this.#sentAt.size + this.#barriers.size > 0;
    if (waiting && !this.#cause) this.#wire.send(this.#publication(topics.nudge, "", 0));
  }

  #watch(): void {
    const now = performance.now();
    const [oldest = now] = this.#sentAt.values();
    const silence = this.#barriers.size > 0 && this.#queued.size === 0 ? now - this.#lastHeardAt : 0;
    if (now - oldest > patienceMs) this.lose("it stopped answering");
    else if (silence > patienceMs) this.lose(`it delivers nothing; may this user read ${this.#server.prefix}/#?`);
    else if (silence > 500) this.#wantEcho();
  }
}
