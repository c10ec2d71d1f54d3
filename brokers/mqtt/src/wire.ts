import type { Socket } from "node:net";
import {
  generate,
  type IConnackPacket,
  type IConnectPacket,
  type IPublishPacket,
  type ISubscribePacket,
  type IUnsubscribePacket,
  type Packet,
  parser,
  writeToStream,
} from "mqtt-packet";

export type Offers = NonNullable<IConnackPacket["properties"]>;
export type Outgoing = IPublishPacket | ISubscribePacket | IUnsubscribePacket;

export interface WireEvents {
  accepted(offers: Offers): void;
  published(packet: IPublishPacket): void;
  /** Something was read, and nothing is about to be written. */
  nothingToSay(): void;
  /** The connection is of no further use. May be told more than once. */
  failed(error: Error): void;
}

const mqtt5 = { protocolVersion: 5 } as const;
const keepAliveSeconds = 60;
const firstFailureCode = 128;
const tooLarge = 149;
const reasons: Record<number, string> = {
  132: "unsupported protocol version",
  133: "client identifier not valid",
  134: "bad user name or password",
  135: "not authorized",
  136: "server unavailable",
  137: "server busy",
  138: "banned",
  139: "server shutting down",
  142: "session taken over",
  [tooLarge]: "packet too large",
  151: "quota exceeded",
  154: "retain not supported",
  155: "QoS not supported",
  159: "connection rate exceeded",
};

/** The server's no, with its MQTT 5 reason code. */
class Refusal extends Error {
  readonly code: number;

  constructor(code: number, lead = "") {
    super(lead + (reasons[code] ?? `reason code ${code}`));
    this.code = code;
  }
}

/**
 * MQTT 5 packets on one socket, at QoS 0 and 1. A full client would also copy and keep each packet, for a reconnect
 * that we never make.
 */
export class Wire {
  readonly #socket: Socket;
  readonly #events: WireEvents;
  #unanswered = new Map<number, (refusal?: Error) => void>();
  readonly #unsent: Buffer[] = [];
  #answering = false;
  #lastId = 0;

  constructor(socket: Socket, hello: Omit<IConnectPacket, "cmd">, events: WireEvents) {
    this.#socket = socket;
    this.#events = events;
    // The cache is 65,536 buffers.
    writeToStream.cacheNumbers = false;
    const packets = parser(mqtt5)
      .on("packet", (packet) => socket.destroyed || this.#receive(packet))
      .on("error", (error: Error) => {
        // Mosquitto refuses a message over its size limit with a code that a PUBACK may not have. It answers in order.
        if (error.message === "Invalid puback reason code") this.#settle([...this.#unanswered.keys()][0], tooLarge);
        events.failed(error);
      });
    socket
      .on("error", events.failed)
      .on("close", () => events.failed(new Error("it closed the connection")))
      .on("data", (chunk: Buffer) => {
        this.#gatherAnswers();
        try {
          packets.parse(chunk);
        } catch (cause) {
          events.failed(new Error("it sent a malformed packet", { cause }));
        }
      });
    this.#write({ cmd: "connect", keepalive: keepAliveSeconds, ...mqtt5, ...hello });
  }

  /** Numbers the packet, and calls back with the server's answer; at QoS 0, which gets none, at once. */
  send(packet: Outgoing, answered: (refusal?: Error) => void = () => {}): void {
    if (packet.cmd === "publish" && packet.qos === 0) {
      this.#write(packet);
      answered();
      return;
    }
    do this.#lastId = (this.#lastId % 0xffff) + 1;
    while (this.#unanswered.has(this.#lastId));
    packet.messageId = this.#lastId;
    this.#unanswered.set(this.#lastId, answered);
    this.#write(packet);
  }

  #write(packet: Packet): void {
    if (this.#unsent.push(generate(packet, mqtt5)) === 1 && !this.#answering) process.nextTick(() => this.#flush());
  }

  #flush(): void {
    if (this.#unsent.length > 0) this.#socket.write(Buffer.concat(this.#unsent.splice(0)));
  }

  /** Everything written in answer to what one turn of the event loop read leaves in one system call. */
  #gatherAnswers(): void {
    if (this.#answering) return;
    this.#answering = true;
    setImmediate(() => {
      if (this.#unsent.length === 0) this.#events.nothingToSay();
      this.#answering = false;
      this.#flush();
    });
  }

  #receive(packet: Packet): void {
    switch (packet.cmd) {
      case "connack":
        return void this.#open(packet);
      case "publish":
        if (packet.qos > 0) this.#write({ cmd: "puback", messageId: packet.messageId, reasonCode: 0 });
        return void this.#events.published(packet);
      case "puback":
        return void this.#settle(packet.messageId, packet.reasonCode);
      case "suback":
      case "unsuback":
        return void this.#settle(packet.messageId, Math.max(...packet.granted.map(Number)));
      case "disconnect":
        return void this.#events.failed(new Refusal(packet.reasonCode ?? 0, "it disconnected us: "));
    }
  }

  #open({ reasonCode, properties = {} }: IConnackPacket): void {
    if (reasonCode) return void this.#events.failed(new Refusal(reasonCode));
    const pings = setInterval(
      () => this.#write({ cmd: "pingreq" }),
      (properties.serverKeepAlive || keepAliveSeconds) * 500,
    ).unref();
    this.#socket.once("close", () => clearInterval(pings));
    this.#events.accepted(properties);
  }

  #settle(id = 0, code = 0): void {
    const answered = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    // A new map lets the requests be collected young, as in `Link`.
    if (this.#unanswered.size === 0) this.#unanswered = new Map();
    answered?.(code >= firstFailureCode ? new Refusal(code) : undefined);
  }
}
