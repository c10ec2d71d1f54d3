import { BridgeError } from "@bridge-harness/core";
import type { WebSocket } from "ws";
import type * as z from "zod/mini";
import { FrameWriter } from "../frames.ts";
import { beatMs, type Call, missedBeats, parse, type Reply, replies, results } from "../protocol.ts";

/** Requests and replies over one WebSocket. */
export class Channel {
  readonly closed: Promise<Error>;
  readonly #socket: WebSocket;
  readonly #writer: FrameWriter;
  readonly #where: string;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #listeners = new Map<number, (event: unknown) => void>();
  readonly #beat: NodeJS.Timeout;
  #onClosed: (cause: Error) => void = () => {};
  #ended: BridgeError | undefined;
  #count = 0;
  #missed = 0;

  constructor(socket: WebSocket, where: string) {
    this.#socket = socket;
    this.#where = where;
    this.#writer = new FrameWriter(socket);
    this.closed = new Promise((resolve) => {
      this.#onClosed = resolve;
    });
    this.#beat = setInterval(() => ++this.#missed > missedBeats && this.#end("stopped answering"), beatMs);
    socket.on("ping", () => {
      this.#missed = 0;
    });
    socket.on("message", (data) => this.#receive(data.toString()));
    socket.on("error", (error) => this.#end(`failed: ${error.message}`));
    socket.on("close", (_code, reason) => this.#end(`closed the connection${reason.length > 0 ? `: ${reason}` : ""}`));
  }

  request<T>(call: Call, schema: z.ZodMiniType<T>): Promise<T> {
    if (this.#ended) return Promise.reject(this.#ended);
    const n = ++this.#count;
    this.#writer.write(JSON.stringify({ n, ...call }));
    return new Promise((resolve, reject) => {
      this.#waiting.set(n, ({ result, error }) => {
        if (error) return reject(new BridgeError(error.code, error.detail));
        const parsed = schema.safeParse(result);
        if (parsed.success) resolve(parsed.data);
        else reject(new BridgeError("BROKER_REFUSED", `${this.#where} gave a malformed answer to ${call.op}.`));
      });
    });
  }

  /** For a request whose events have the shape of its answer. Gives `onPart` each of them, and then the answer. */
  async stream<T>(call: Call, schema: z.ZodMiniType<T>, signal: AbortSignal, onPart: (part: T) => void): Promise<void> {
    const n = this.#count + 1;
    const cancel = (): void => this.#writer.write(JSON.stringify({ n: 0, op: "cancel", request: n }));
    this.#listeners.set(n, (event) => {
      const parsed = schema.safeParse(event);
      if (parsed.success) onPart(parsed.data);
      else this.#end(`gave a malformed answer to ${call.op}`);
    });
    signal.addEventListener("abort", cancel);
    try {
      onPart(await this.request(call, schema));
    } finally {
      signal.removeEventListener("abort", cancel);
      this.#listeners.delete(n);
    }
  }

  async subscribe(call: Call, onEvent: (event: unknown) => void): Promise<void> {
    this.#listeners.set(this.#count + 1, onEvent);
    await this.request(call, results.none);
  }

  /** Waits a moment for the daemon to agree, so that the claims are free when this resolves. */
  async close(): Promise<void> {
    const giveUp = setTimeout(() => this.#end("was disconnected"), 1000);
    this.#socket.close();
    await this.closed;
    clearTimeout(giveUp);
  }

  #receive(text: string): void {
    const frame = parse(replies, text);
    this.#missed = 0;
    if (!frame) this.#end("sent a malformed frame");
    for (const reply of frame ?? []) {
      if (reply.event !== undefined) this.#listeners.get(reply.n)?.(reply.event);
      else {
        this.#waiting.get(reply.n)?.(reply);
        this.#waiting.delete(reply.n);
      }
    }
  }

  #end(cause: string): void {
    if (this.#ended) return;
    this.#ended = new BridgeError("BROKER_UNREACHABLE", `${this.#where} ${cause}.`);
    clearInterval(this.#beat);
    this.#socket.terminate();
    for (const [n, settle] of this.#waiting) settle({ n, error: this.#ended });
    this.#waiting.clear();
    this.#onClosed(this.#ended);
  }
}
