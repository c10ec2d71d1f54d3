import { EventEmitter, once } from "node:events";
import { ReadStream } from "node:fs";
import { type Duplex, PassThrough, type Readable, type Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CancelledNotificationSchema, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import { readLines } from "./lines.ts";
import { type McpOptions, openMcpSession } from "./session.ts";

/** A call that was piped in just before the end of input still gets its answer, if that takes no longer than this. */
const lastAnswersMs = 3000;

/** Serves the tools on standard input and output. Resolves once the host has gone, and the agent is closed. */
export async function serveMcp(options: McpOptions): Promise<void> {
  const stopped = new Promise((resolve) => {
    process.stdout.on("error", resolve);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, resolve);
  });
  // After `fstatSync` of a pipe, Node 20 stops resolving symbolic links, and loads a linked package a second time.
  const isFile = process.stdin instanceof ReadStream;
  await serve({ input: process.stdin, output: process.stdout, isFile }, stopped, options);
}

/** Serves the tools of an agent that outlasts this client. Resolves once the client has gone. */
export async function serveMcpOn(socket: Duplex, options: McpOptions): Promise<void> {
  // The last answers come after the end of input, at which reading the socket itself would destroy it.
  socket.allowHalfOpen = true;
  const streams = { input: socket.pipe(new PassThrough()), output: socket, isFile: false };
  await serve(streams, new Promise((resolve) => socket.on("close", resolve)), { ...options, keepsAgent: true });
}

interface Streams {
  readonly input: Readable;
  readonly output: Writable;
  /** A file cannot wait for one answer before it makes its next call, as a host would. */
  readonly isFile: boolean;
}

async function serve(streams: Streams, stopped: Promise<unknown>, options: McpOptions): Promise<void> {
  const transport = new StdioTransport(streams, (request, isWritten) =>
    session[isWritten ? "written" : "lost"](request),
  );
  const session = await openMcpSession(transport, options);
  await Promise.race([transport.readToEnd(), stopped]).finally(() => session.close());
}

/** A line for each message, telling whether each response has really left. */
class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  readonly #streams: Streams;
  readonly #onResponse: (request: RequestId, isWritten: boolean) => void;
  readonly #unanswered = new Set<RequestId | undefined>();
  readonly #events = new EventEmitter<{ answered: [] }>();

  constructor(streams: Streams, onResponse: (request: RequestId, isWritten: boolean) => void) {
    this.#streams = streams;
    this.#onResponse = onResponse;
  }

  /** Reading begins with `readToEnd`, once there is a session to tell of responses. */
  async start(): Promise<void> {}

  async readToEnd(): Promise<void> {
    const { input, isFile } = this.#streams;
    for await (const line of readLines(input)) {
      if ("refusal" in line) await this.#write(line.refusal);
      else this.#receive(line.message);
      if (isFile) await this.#allAnswered();
    }
    await Promise.race([this.#allAnswered(), sleep(lastAnswersMs, undefined, { ref: false })]);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const isWritten = await this.#write(message);
    if ("method" in message || message.id === undefined) return;
    this.#onResponse(message.id, isWritten);
    this.#settle(message.id);
  }

  async close(): Promise<void> {
    this.#streams.input.destroy();
    this.onclose?.();
  }

  #receive(message: JSONRPCMessage): void {
    if ("method" in message && "id" in message) this.#unanswered.add(message.id);
    // A cancelled request gets no response.
    else this.#settle(CancelledNotificationSchema.safeParse(message).data?.params.requestId);
    this.onmessage?.(message);
  }

  #settle(request: RequestId | undefined): void {
    this.#unanswered.delete(request);
    this.#events.emit("answered");
  }

  async #allAnswered(): Promise<void> {
    while (this.#unanswered.size > 0) await once(this.#events, "answered");
  }

  #write(message: JSONRPCMessage): Promise<boolean> {
    return new Promise((resolve) =>
      this.#streams.output.write(`${JSON.stringify(message)}\n`, (error) => resolve(!error)),
    );
  }
}
