import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { BridgeError } from "@bridge-harness/core";
import { type IClientPublishOptions, type IConnackPacket, type IPublishPacket, MqttClient } from "mqtt";
import { explainFailure, type Server } from "./server.ts";
import { topics, toWildcards } from "./topics.ts";

/** How long the server may leave us without an answer. */
export const patienceMs = 6_500;
/** Within what a signed 32-bit number holds. */
export const longestExpirySeconds = 2_000_000_000;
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
  /** The length of its payload. */
  readonly size: number;
  send(answered: (error?: Error | null) => void): void;
}

/**
 * One MQTT connection, whose requests reach the server in the order of the calls. It adds two things that MQTT lacks.
 * To know that every live message due has arrived, it publishes a numbered *echo* to itself and waits for it. To know
 * that the server discarded something, it looks for gaps in the numbers of echoes and of packets.
 */
export class Link {
  readonly #ending = new AbortController();
  /** Aborts with the cause when the connection ends. */
  readonly ended: AbortSignal = this.#ending.signal;
  readonly closed: Promise<Error> = once(this.ended, "abort").then(() => this.ended.reason);
  /** Called when messages for us were discarded, before any later one is handled. */
  onLoss: () => void = () => {};
  /** What the server said that it supports. */
  offers: NonNullable<IConnackPacket["properties"]> = {};

  readonly #server: Server;
  readonly #socket: Socket;
  readonly #stream: Duplex;
  readonly #client: MqttClient;
  readonly #echoTopic = topics.echo(randomUUID());
  readonly #handlers = new Map<number, (message: Message) => void>();
  readonly #queued = new Set<Request>();
  readonly #sentAt = new Map<Request, number>();
  /** Each waits for the echo with this number, or a later one. */
  readonly #barriers = new Map<Call, number>();
  readonly #watchdog = setInterval(() => this.#watch(), 1_000);
  #cause: Error | undefined;
  #flushing = false;
  #subscriptions = 0;
  /** The QoS of the echo that is to follow the queued requests. */
  #wantedEcho: 0 | 1 | undefined;
  #echo = { sent: 0, heard: 0, messagesSince: 0 };
  #lastHeardAt = 0;
  #lastPacketId = 0;
  #numbering: "consecutive" | "irregular" | "watched" = "consecutive";
  #losses = 0;

  constructor(server: Server, { clientId, receiveMaximum, will }: LinkOptions) {
    this.#server = server;
    ({ socket: this.#socket, stream: this.#stream } = server.dial());
    setMaxListeners(0, this.ended);
    this.#client = new MqttClient(() => this.#stream, {
      protocolVersion: 5,
      clientId,
      username: server.username,
      password: server.password,
      properties: { receiveMaximum },
      will: will ? { topic: this.#absolute(will), payload: Buffer.alloc(0), qos: 1, retain: true } : undefined,
      connectTimeout: connectPatienceMs,
      reconnectPeriod: 0,
      resubscribe: false,
      // The cache is 65,536 buffers, in every agent's memory.
      writeCache: false,
    });
    this.#stream.on("error", (error) => this.#fail(error));
    this.#socket.prependListener("data", () => this.#gatherAnswers());
    this.#client
      .on("error", (error) => this.#fail(error))
      .on("close", () => this.#fail(new Error("it closed the connection")))
      .on("disconnect", ({ reasonCode }) => this.lose(`it disconnected us with reason code ${reasonCode}`))
      .on("message", (_topic, _payload, packet) => this.#receive(packet));
  }

  /** How many times the server was found to have discarded messages for us. */
  get losses(): number {
    return this.#losses;
  }

  connect(): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.closed.then(reject);
      this.#client.once("connect", ({ properties = {} }) => {
        this.offers = properties;
        this.#lastHeardAt = performance.now();
        resolve();
      });
    });
  }

  /** Must come before any other request. Resolves like {@link barrier}. */
  async startEchoes(): Promise<void> {
    await Promise.all([this.subscribe([this.#echoTopic], false, (echo) => this.#hear(echo)), this.barrier()]);
  }

  /**
   * Mosquitto numbers a message before it decides to discard it, so a gap in the numbers shows a loss. From this call
   * on that is relied on, unless the server has already shown that it numbers in some other way.
   */
  watchForGaps(): void {
    if (this.#numbering === "consecutive") this.#numbering = "watched";
  }

  /** Stores a retained message, or clears it with an empty payload. An urgent one overtakes the queue. */
  put(topic: string, payload: string, options: { seconds?: number; urgent?: boolean } = {}): Promise<void> {
    const properties = options.seconds ? { messageExpiryInterval: options.seconds } : undefined;
    return this.#publish(topic, payload, { qos: 1, retain: true, properties }, options.urgent);
  }

  /** Resolves with the way to unsubscribe. A filter has one subscriber at a time. */
  async subscribe(filters: string[], replay: boolean, onMessage: (message: Message) => void): Promise<() => void> {
    const absolute = filters.map((filter) => this.#absolute(toWildcards(filter)));
    const id = (this.#subscriptions++ % 0xfffffff) + 1;
    const options = { qos: 1, rh: replay ? 0 : 2, properties: { subscriptionIdentifier: id } } as const;
    this.#handlers.set(id, onMessage);
    await this.#request((answered) => this.#client.subscribe(absolute, options, answered));
    return () => {
      this.#handlers.delete(id);
      this.background(this.#request((answered) => this.#client.unsubscribe(absolute, answered)));
    };
  }

  /**
   * Resolves once every live message that the server had for us after our earlier requests has arrived, or was reported
   * lost. It says nothing of replays, which some servers send later. At QoS 0 it takes half the packets, but a loss may be reported only later.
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
    this.#stream.destroy();
    for (const call of [...this.#sentAt.keys(), ...this.#queued, ...this.#barriers.keys()]) call.reject(cause);
    this.#queued.clear();
    this.#ending.abort(cause);
    return cause;
  }

  #absolute(topic: string): string {
    return `${this.#server.prefix}/${topic}`;
  }

  #fail(error: Error): void {
    // Mosquitto 2.0.11 refuses a message over its size limit with a code that the client takes for a broken packet.
    if (error.message.includes("Invalid puback reason code")) {
      const [largest] = [...this.#sentAt.keys()].sort((a, b) => b.size - a.size);
      largest?.reject(this.#refusal(new Error("packet too large")));
    }
    if (this.#lastHeardAt) this.lose(error.message);
    else this.end(explainFailure(this.#server, this.#socket, error));
  }

  #publish(topic: string, payload: string, options: IClientPublishOptions, urgent = false): Promise<void> {
    const send: Request["send"] = (answered) => this.#client.publish(this.#absolute(topic), payload, options, answered);
    return this.#request(send, payload.length, urgent);
  }

  #request(send: Request["send"], size = 0, urgent = false): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#cause) return reject(this.#cause);
      const request = { send, size, resolve, reject };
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
    request.send((error) => {
      // An error with no reason code is the connection's. The client names its cause next, and that one should win.
      if (error && !("code" in error && typeof error.code === "number"))
        return process.nextTick(() => this.#fail(error));
      if (error) request.reject(this.#refusal(error));
      else request.resolve();
      this.#sentAt.delete(request);
      if (this.#queued.size > 0) this.#flushSoon();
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
    this.background(this.#publish(this.#echoTopic, number, { qos }));
  }

  #hear({ payload }: Message): void {
    const number = Number(payload);
    if (!(number > this.#echo.heard && number <= this.#echo.sent)) return;
    if (number > this.#echo.heard + 1) this.#reportLoss();
    this.#echo.heard = number;
    for (const [barrier, awaited] of this.#barriers) {
      if (awaited > number) break;
      this.#barriers.delete(barrier);
      barrier.resolve();
    }
  }

  #reportLoss(): void {
    this.#losses++;
    this.onLoss();
  }

  #receive({ topic, payload, retain, messageId, properties }: IPublishPacket): void {
    this.#lastHeardAt = performance.now();
    if (messageId) {
      const isGap = this.#lastPacketId > 0 && messageId !== (this.#lastPacketId % 0xffff) + 1;
      if (isGap && this.#numbering === "watched") this.#reportLoss();
      else if (isGap) this.#numbering = "irregular";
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

  /** Sends everything that answers one chunk from the server in one write. */
  #gatherAnswers(): void {
    this.#stream.cork();
    setImmediate(() => {
      // A server with Nagle's algorithm holds its next answer for 40 ms, unless some packet acknowledges its last.
      // Over WebSocket, Mosquitto 2.0.11 waits 100 ms after every 4 kB unless a packet arrives.
      const waiting = this.#sentAt.size + this.#barriers.size > 0;
      if (waiting && !this.#cause && this.#stream.writableLength === 0) {
        this.#client.publish(this.#absolute(topics.nudge), "");
      }
      this.#stream.uncork();
    });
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
