import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";

/** A call that was piped in just before the end of input still gets its answer, if that takes no longer than this. */
const lastAnswersMs = 3000;

/** Standard input and output, telling when an answer has really left, and when the host has. */
export class ReceiptTransport extends StdioServerTransport {
  readonly hostGone: Promise<void>;
  readonly #receipts = new Map<RequestId, () => void>();
  readonly #open = new Set<RequestId>();
  #onDrained: (() => void) | undefined;

  constructor() {
    super();
    // The SDK keeps this handler, and calls it before its own.
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) this.#open.add(message.id);
    };
    this.hostGone = new Promise((resolve) => {
      process.stdout.on("error", () => resolve());
      for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => resolve());
      process.stdin.once("close", () => {
        if (this.#open.size === 0) resolve();
        this.#onDrained = resolve;
        setTimeout(resolve, lastAnswersMs).unref();
      });
    });
  }

  onceAnswered(request: RequestId, receipt: () => void): void {
    this.#receipts.set(request, receipt);
  }

  forget(request: RequestId): void {
    this.#receipts.delete(request);
  }

  override send(message: JSONRPCMessage): Promise<void> {
    const request = "method" in message ? undefined : message.id;
    return new Promise((resolve) => {
      process.stdout.write(`${JSON.stringify(message)}\n`, (error) => {
        if (request !== undefined) {
          if (!error) this.#receipts.get(request)?.();
          this.#receipts.delete(request);
          this.#open.delete(request);
          if (this.#open.size === 0) this.#onDrained?.();
        }
        resolve();
      });
    });
  }
}
